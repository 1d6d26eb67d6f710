"""The ways in which people write a suit."""

from crabcards import Suit

#: Each suit in full, in the singular, as a letter, and as its symbols.
PLURALS = {suit: suit.value for suit in Suit}
SINGULARS = {suit: suit.value.removesuffix("s") for suit in Suit}
LETTERS = {suit: suit.value[0] for suit in Suit}
SYMBOLS = {Suit.CLUBS: "♣♧", Suit.DIAMONDS: "♦♢", Suit.HEARTS: "♥♡❤", Suit.SPADES: "♠♤"}

#: The spellings in which ``suit_of`` may give a suit, in any case.
SPELLINGS = PLURALS, SINGULARS, LETTERS


def suit_named(word: str) -> Suit | None:
    """Return the suit that a word such as "clubs", "Club" or "C" stands for."""
    for spelling in SPELLINGS:
        for suit, name in spelling.items():
            if name.upper() == word.upper():
                return suit
    return None
