"""Wrong results to offer to a contract. Each is some piles of cards, as a split is."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations_with_replacement, pairwise, permutations, product
from math import comb
from typing import TypeAlias

from crabcards.contracts import ensure, require
from crabcards.samples.small import telling_places

Cards: TypeAlias = tuple[Hashable, ...]
Piles: TypeAlias = tuple[Cards, ...]


@ensure(lambda count, result: set(map(len, result)) == {count}, "That many piles")
@ensure(
    lambda row, count, result: (
        len(set(result)) == len(result) == comb(len(row) + count - 1, count - 1)
    ),
    "Every way, once",
)
@ensure(lambda row, result: all(sum(piles, ()) == row for piles in result), "The row, in order")
@require(lambda count: 1 <= count <= 4, "As many piles as a call has", enabled=True)
def _cuts(row: Cards, count: int) -> list[Piles]:
    """Give every way to cut a row into ``count`` piles, which may be empty."""
    return [
        tuple(row[start:stop] for start, stop in pairwise((0, *places, len(row))))
        for places in combinations_with_replacement(range(len(row) + 1), count - 1)
    ]


@require(
    lambda cards, most: len(cards) ** most <= 10**4, "Few enough to try them all", enabled=True
)
def layouts(cards: Sequence[Hashable], count: int, most: int) -> Iterator[Piles]:
    """Yield every way to lay up to ``most`` cards in ``count`` piles, with any lost or repeated."""
    for size in range(most + 1):
        for row in product(cards, repeat=size):
            yield from _cuts(row, count)


@require(lambda cards: len(set(cards)) == len(cards), "Distinct cards", enabled=True)
def arrangements(cards: Sequence[Hashable], count: int) -> Iterator[Piles]:
    """Yield every way to lay all or some of the cards in ``count`` piles, each at most once."""
    for size in reversed(range(len(cards) + 1)):
        for row in permutations(cards, size):
            yield from _cuts(row, count)


@ensure(
    lambda piles, pile, place, new, result: (
        result[pile][: place + len(new)] == (*piles[pile][:place], *new)
    ),
    "The new cards follow those before the place",
)
@ensure(
    lambda piles, pile, result: (
        result[:pile] + result[pile + 1 :] == piles[:pile] + piles[pile + 1 :]
    ),
    "The other piles stay",
)
def _replaced(piles: Piles, pile: int, place: int, lost: int, new: Sequence[Hashable]) -> Piles:
    """Take ``lost`` cards out of one pile at ``place``, and put the ``new`` ones there."""
    cards = (*piles[pile][:place], *new, *piles[pile][place + lost :])
    return (*piles[:pile], cards, *piles[pile + 1 :])


@require(lambda others: len(others) > 0, "A card to slip in", enabled=True)
def near_misses(right: Piles, others: Sequence[Hashable]) -> Iterator[Piles]:
    """Yield the results that are one slip from the right one. ``others`` are cards to slip in."""
    # Each of these is a pile and a place in it: of a card, or of a gap between two.
    spots: list[tuple[int, int]] = []
    gaps: list[tuple[int, int]] = []
    for pile, cards in enumerate(right):
        spots += [(pile, place) for place in telling_places(len(cards))]
        gaps += [(pile, place) for place in telling_places(len(cards) + 1)]

    # One card is moved, or two change places.
    for number, (pile, place) in enumerate(spots):
        card = right[pile][place]
        without = _replaced(right, pile, place, 1, [])
        for other_pile, gap in gaps:
            yield _replaced(without, other_pile, gap, 0, [card])
        for other_pile, other_place in spots[number + 1 :]:
            half_swapped = _replaced(right, pile, place, 1, [right[other_pile][other_place]])
            yield _replaced(half_swapped, other_pile, other_place, 1, [card])

    # Cards are lost, or one is added or replaced.
    for pile, gap in gaps:
        for lost in 1, 2:
            yield _replaced(right, pile, gap, lost, [])
        neighbours = right[pile][max(0, gap - 1) : gap + 1]
        for card, lost in product([*others, *neighbours], [0, 1]):
            yield _replaced(right, pile, gap, lost, [card])

    # A whole pile is in another order, empty, or a copy of another.
    for pile, cards in enumerate(right):
        pairs = [cards[top : top + 2] for top in range(0, len(cards), 2)]
        reversed_by_pairs = sum(reversed(pairs), ())
        for wrong in cards[::-1], sorted(cards, key=str), reversed_by_pairs, (), *right:
            yield _replaced(right, pile, 0, len(cards), wrong)
    yield from permutations(right)
