"""The ways in which people write a suit."""

from crabcards import Suit
from crabcards.contracts import ensure

#: Each suit in full, in the singular, as a letter, and as its symbols.
PLURALS = {suit: suit.value for suit in Suit}
SINGULARS = {suit: suit.value.removesuffix("s") for suit in Suit}
LETTERS = {suit: suit.value[0] for suit in Suit}
SYMBOLS = {Suit.CLUBS: "♣♧", Suit.DIAMONDS: "♦♢", Suit.HEARTS: "♥♡❤", Suit.SPADES: "♠♤"}

#: The spellings in which ``suit_of`` may give a suit, in any case.
SPELLINGS = PLURALS, SINGULARS, LETTERS


@ensure(
    lambda word, result: (
        (result is not None)
        == any(word.upper() in (suit.name, suit.name[:-1], suit.name[0]) for suit in Suit)
    ),
    "It knows each plural, singular and initial, and no other word",
)
@ensure(
    lambda word, result: result is None or result.name.startswith(word.upper()),
    "The word is the suit's name, or the start of it",
)
def suit_named(word: str) -> Suit | None:
    """Give the suit that a word such as "clubs", "Club" or "C" stands for."""
    for spelling in SPELLINGS:
        for suit, name in spelling.items():
            if name.upper() == word.upper():
                return suit
    return None
