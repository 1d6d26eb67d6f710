"""The small mistakes that a body could make in a sequence, or between several sequences."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, product
from typing import Any, TypeAlias

from crabcards.samples.small import telling_places

Row: TypeAlias = tuple[Any, ...]
#: The sequences of one value: the two decks of a split, say, or just one list.
Rows: TypeAlias = tuple[Row, ...]


def slips_by_kind(rows: Rows, foreign: Sequence[Hashable] = ()) -> list[Iterator[Rows]]:
    """Return, for each kind of slip, the variants of ``rows`` that have one such slip.

    In a long row, items slip only near the ends and in the middle. A variant may come twice, or
    equal ``rows``.

    :param foreign: items to add, or to put in the place of another. Neighbours are always tried.
    """
    return [
        _lost(rows, count=1),
        _swapped(rows),
        _inserted(rows, foreign, replacing=0),
        _inserted(rows, foreign, replacing=1),
        _moved(rows),
        _lost(rows, count=2),
        _reversed_or_emptied(rows),
    ]


def with_row(rows: Rows, number: int, new: Sequence[Any]) -> Rows:
    """Return the rows with ``new`` in the place of the one at index ``number``."""
    return (*rows[:number], tuple(new), *rows[number + 1 :])


def _spliced(rows: Rows, number: int, place: int, count: int, new: Sequence[Any]) -> Rows:
    """Return the rows after ``rows[number][place : place + count] = new``."""
    row = rows[number]
    return with_row(rows, number, (*row[:place], *new, *row[place + count :]))


def _places(rows: Rows, *, with_end: bool = False) -> list[tuple[int, int]]:
    """Return where to slip, as the index of a row and an index in it, or just past its end."""
    places = []
    for number, row in enumerate(rows):
        size = len(row) + 1 if with_end else len(row)
        places += [(number, place) for place in telling_places(size)]
    return places


def _lost(rows: Rows, count: int) -> Iterator[Rows]:
    for number, place in _places(rows, with_end=True):
        yield _spliced(rows, number, place, count, [])


def _swapped(rows: Rows) -> Iterator[Rows]:
    for (number, place), (other_number, other_place) in combinations(_places(rows), 2):
        half_swapped = _spliced(rows, number, place, 1, [rows[other_number][other_place]])
        yield _spliced(half_swapped, other_number, other_place, 1, [rows[number][place]])


def _inserted(rows: Rows, foreign: Sequence[Hashable], replacing: int) -> Iterator[Rows]:
    for number, place in _places(rows, with_end=True):
        neighbours = rows[number][max(0, place - 1) : place + 1]
        for item in *foreign, *neighbours:
            yield _spliced(rows, number, place, replacing, [item])


def _moved(rows: Rows) -> Iterator[Rows]:
    moves = product(_places(rows), _places(rows, with_end=True))
    for (number, place), (new_number, new_place) in moves:
        without = _spliced(rows, number, place, 1, [])
        yield _spliced(without, new_number, new_place, 0, [rows[number][place]])


def _reversed_or_emptied(rows: Rows) -> Iterator[Rows]:
    for number, row in enumerate(rows):
        yield with_row(rows, number, row[::-1])
        yield with_row(rows, number, ())
