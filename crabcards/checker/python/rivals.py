"""Wrong results to offer to a contract. A result is some heaps of cards, each a tuple."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations_with_replacement, pairwise, permutations, product

from icontract import ensure, require

Heaps = tuple[tuple[Hashable, ...], ...]


@ensure(lambda row, result: all(sum(heaps, ()) == row for heaps in result), "The row, in order")
def _cuts(row: tuple[Hashable, ...], heaps: int) -> list[Heaps]:
    ends = combinations_with_replacement(range(len(row) + 1), heaps - 1)
    return [tuple(row[low:high] for low, high in pairwise((0, *each, len(row)))) for each in ends]


@require(lambda heaps, most: heaps >= 1 and most >= 0, "Somewhere to lay cards", enabled=True)
def layouts(cards: Sequence[Hashable], heaps: int, most: int) -> Iterator[Heaps]:
    """Yield every way to lay up to ``most`` cards in heaps, with any lost or repeated."""
    for size in range(most + 1):
        for row in product(cards, repeat=size):
            yield from _cuts(row, heaps)


@require(lambda cards: len(set(cards)) == len(cards), "Distinct cards", enabled=True)
def arrangements(cards: Sequence[Hashable], heaps: int) -> Iterator[Heaps]:
    """Yield every way to lay all or some of the cards in heaps, each at most once."""
    for size in reversed(range(len(cards) + 1)):
        for row in permutations(cards, size):
            yield from _cuts(row, heaps)


@ensure(
    lambda size, result: set(result) <= set(range(size)) and len(result) >= min(size, 6), "Places"
)
def telling_places(size: int) -> list[int]:
    """Give all places of a short row, and of a long one those near an end or in the middle."""
    places = range(size)
    return sorted({*places[:3], *places[size // 2 :][:1], *places[-3:]})


@ensure(lambda heaps, heap, result: result[:heap] == heaps[:heap], "Other heaps stay")
def _spliced(heaps: Heaps, heap: int, place: int, width: int, new: Sequence[Hashable]) -> Heaps:
    cards = (*heaps[heap][:place], *new, *heaps[heap][place + width :])
    return (*heaps[:heap], cards, *heaps[heap + 1 :])


@require(lambda others: len(others) > 0, "A card to slip in", enabled=True)
def near_misses(right: Heaps, others: Sequence[Hashable]) -> Iterator[Heaps]:
    """Yield the results that are one slip from the right one. ``others`` are cards to slip in."""
    spots, gaps = (
        [(heap, at) for heap, cards in enumerate(right) for at in telling_places(len(cards) + more)]
        for more in (0, 1)
    )
    for heap, place in spots:
        card, without = right[heap][place], _spliced(right, heap, place, 1, ())
        yield from (_spliced(without, *gap, 0, [card]) for gap in gaps)
        for to, at in (spot for spot in spots if spot > (heap, place)):
            yield _spliced(_spliced(right, heap, place, 1, [right[to][at]]), to, at, 1, [card])
    for heap, place in gaps:
        beside = right[heap][max(0, place - 1) : place + 1]
        yield from (_spliced(right, heap, place, lost, ()) for lost in (1, 2))
        for card, lost in product([*others, *beside], [0, 1]):
            yield _spliced(right, heap, place, lost, [card])
    for heap, cards in enumerate(right):
        by_pairs = [card for top in range(0, len(cards), 2)[::-1] for card in cards[top : top + 2]]
        for whole in cards[::-1], sorted(cards, key=str), by_pairs, (), *right:
            yield _spliced(right, heap, 0, len(cards), whole)
    yield from permutations(right)
