"""Small inputs that both the checks and the audits are built from."""

from itertools import product

from crabcards import Split
from crabcards.cards.names import CARDS, RED
from crabcards.combat import engine
from crabcards.combat.games import MAX_ROUNDS
from crabcards.combat.meter import Meter
from crabcards.combat.words import pool, position
from crabcards.contracts import ensure, require

#: Cards for a deck: out of order, with 0, and with more than one digit.
CARD_VALUES = [1, 2, 0, 10, 7, 1000]
#: Cards for a stack. The tens catch code that takes the second character for the suit.
RED_CARDS = ["2D", "10H", "AD", "3H", "10D", "KH"]
BLACK_CARDS = ["2C", "10S", "AC", "3S", "10C", "KS"]


@ensure(
    lambda size, result: all(
        len(cards) == len(set(cards) & set(CARDS)) == size for cards in result
    ),
    "Each stack has that many different cards",
)
@ensure(
    lambda size, result: (
        len({tuple(card in RED for card in cards) for cards in result}) == 2**size == len(result)
    ),
    "Every pattern of colours, once",
)
@require(
    lambda size: 0 <= size <= len(RED_CARDS),
    "The size is from 0 to the number of red sample cards",
    enabled=True,
)
def colour_patterns(size: int) -> list[tuple[str, ...]]:
    """Return the cards of a stack for each way to colour ``size`` cards red or black."""
    return [
        tuple(cards[place] for place, cards in enumerate(colours))
        for colours in product([RED_CARDS, BLACK_CARDS], repeat=size)
    ]


@ensure(
    lambda size, result: size > 6 or result == list(range(size)),
    "Up to a size of six, every index is there",
)
def telling_places(size: int) -> list[int]:
    """Return the indices at which a slip is likely: three at each end, and the middle.

    For a size of 10 they are ``[0, 1, 2, 5, 7, 8, 9]``.
    """
    places = range(size)
    middle = places[size // 2 : size // 2 + 1]
    return sorted({*places[:3], *middle, *places[-3:]})


@ensure(
    lambda split, result: result or len(pool(split)) >= 5,
    "Every deal of fewer than five cards ends",
)
def ends(split: Split) -> bool:
    """Tell whether Crab Combat on ``split`` ever ends."""
    _, _, period = engine.finish(position(split), False, Meter(MAX_ROUNDS))
    return period == 0
