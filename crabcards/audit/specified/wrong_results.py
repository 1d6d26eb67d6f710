"""The three kinds of wrong result that a bound names: all results, arrangements and near misses.

Each result is some piles of cards, as a split is.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations_with_replacement, pairwise, permutations, product
from math import comb
from typing import TypeAlias

from crabcards.audit.values.slips import slips_by_kind, with_row
from crabcards.contracts import ensure

Cards: TypeAlias = tuple[Hashable, ...]
Piles: TypeAlias = tuple[Cards, ...]


@ensure(
    lambda row, count, result: (
        len(set(result)) == len(result) == comb(len(row) + count - 1, count - 1)
    ),
    "Each way to cut comes exactly once",
)
@ensure(
    lambda row, result: all(sum(piles, ()) == row for piles in result),
    "The piles join up to the row",
)
def _cuts(row: Cards, count: int) -> list[Piles]:
    """Return every way to cut a row into ``count`` piles, which may be empty."""
    return [
        tuple(row[start:stop] for start, stop in pairwise((0, *places, len(row))))
        for places in combinations_with_replacement(range(len(row) + 1), count - 1)
    ]


def all_results(cards: Sequence[Hashable], count: int, most: int) -> Iterator[Piles]:
    """Yield every way to lay up to ``most`` cards in ``count`` piles, with any lost or repeated."""
    for size in range(most + 1):
        for row in product(cards, repeat=size):
            yield from _cuts(row, count)


def arrangements(cards: Sequence[Hashable], count: int) -> Iterator[Piles]:
    """Yield every way to lay all or some of the cards in ``count`` piles, each at most once."""
    for size in reversed(range(len(cards) + 1)):
        for row in permutations(cards, size):
            yield from _cuts(row, count)


def near_misses(right: Piles, foreign: Cards) -> Iterator[Piles]:
    """Yield the results that are one slip from the right one. ``foreign`` are cards to slip in."""
    for slips in slips_by_kind(right, foreign):
        yield from slips
    # A whole pile is sorted, dealt from the wrong end, or a copy of another.
    for number, cards in enumerate(right):
        pairs = [cards[top : top + 2] for top in range(0, len(cards), 2)]
        reversed_by_pairs = sum(reversed(pairs), ())
        for wrong in sorted(cards, key=str), reversed_by_pairs, *right:
            yield with_row(right, number, wrong)
    yield from permutations(right)
