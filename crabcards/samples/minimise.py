"""Delta debugging: finds the few items of a long list that something depends on."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from crabcards.contracts import ensure

Element = TypeVar("Element")
#: The indexes of the items that are kept.
Kept = tuple[int, ...]


def halvings(count: int) -> list[int]:
    """Return half of ``count``, half of that, and so on down to 1. Halves are rounded up."""
    sizes = []
    while count > 2:
        count = (count + 1) // 2
        sizes.append(count)
    return [*sizes, 1] if count > 0 else []


@ensure(
    lambda suffices, result: (
        not any(suffices(result[:place] + result[place + 1 :]) for place in range(len(result)))
    ),
    "No single item can be left out",
)
@ensure(
    lambda count, suffices, result: len(result) == count or suffices(result),
    "What is left still suffices",
)
def fewest(count: int, suffices: Callable[[Kept], bool]) -> Kept:
    """Leave ever shorter runs out of ``range(count)``, for as long as the rest suffices."""
    kept = tuple(range(count))
    sizes = halvings(count)
    while sizes:
        size = sizes.pop(0)
        count_before = len(kept)
        for start in reversed(range(0, len(kept), size)):
            fewer = kept[:start] + kept[start + size :]
            if suffices(fewer):
                kept = fewer
        # An item that was needed a moment ago may not be needed any more.
        if size == 1 and len(kept) < count_before:
            sizes.append(1)
    return kept


@ensure(
    lambda items, result: all(item in rest for rest in [iter(items)] for item in result),
    "A subsequence of the items",
)
def minimise(items: Sequence[Element], suffices: Callable[[list[Element]], bool]) -> list[Element]:
    """Return a part of ``items`` that suffices, in their order, of which none can be left out.

    All of them are taken to suffice. No part is asked about twice, so asking may be slow or flaky.
    """
    asked_once = cache(lambda kept: suffices([items[place] for place in kept]))
    return [items[place] for place in fewest(len(items), asked_once)]
