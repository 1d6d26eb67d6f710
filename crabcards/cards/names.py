"""The names and colours of the 52 cards, and the ways in which people spell them."""

import re

from icontract import ensure

from crabcards.errors import InputError, clipped

# Each rank and suit, with its other spellings in lower case.
RANKS = {
    "2": ("two",),
    "3": ("three",),
    "4": ("four",),
    "5": ("five",),
    "6": ("six",),
    "7": ("seven",),
    "8": ("eight",),
    "9": ("nine",),
    "10": ("ten", "t"),
    "J": ("jack",),
    "Q": ("queen",),
    "K": ("king",),
    "A": ("ace",),
}
SUITS = {
    "C": ("♣", "♧", "club", "clubs"),
    "D": ("♦", "♢", "diamond", "diamonds"),
    "H": ("♥", "♡", "heart", "hearts"),
    "S": ("♠", "♤", "spade", "spades"),
}

CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)
RED = frozenset(rank + suit for suit in "DH" for rank in RANKS)
BLACK = frozenset(rank + suit for suit in "CS" for rank in RANKS)
KNOWN = RED | BLACK

# Byte order marks and the selectors of emoji style show nothing, so they mean nothing.
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\ufe0e\ufe0f"))
_RANK_OF = {word: rank for rank, words in RANKS.items() for word in (rank.lower(), *words)}
_SUIT_OF = {word: suit for suit, words in SUITS.items() for word in (suit.lower(), *words)}


@ensure(
    lambda result: all(re.fullmatch(r"(?i)\S+( of \S+)?", phrase) for phrase in result),
    "Each phrase is one word, or two around 'of'",
)
@ensure(
    lambda text, result: (
        " ".join(result).split() == text.translate(INVISIBLE).replace(",", " ").split()
    ),
    "No word is skipped",
)
def phrases(text: str) -> list[str]:
    """Cut ``text`` into the phrases that should each name one card."""
    found = re.findall(r"(?i)[^\s,]+(?:\s+of\s+[^\s,]+)?", text.translate(INVISIBLE))
    return [" ".join(phrase.split()) for phrase in found]


def read_card(phrase: str) -> str:
    """Give the card that ``phrase`` names, or raise :class:`InputError`."""
    spelling = phrase.lower()
    rank, of, suit = spelling.partition(" of ")
    if not of:
        rank, suit = spelling[:-1], spelling[-1:]
    if rank not in _RANK_OF or suit not in _SUIT_OF:
        raise InputError(f"{clipped(phrase)!r} is not a card; write AS, 10h or Ace of Spades")
    return _RANK_OF[rank] + _SUIT_OF[suit]
