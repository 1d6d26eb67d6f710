"""The slips that a body could make in a number, a text or a row of items."""

import math
import string
from itertools import pairwise
from typing import Any, TypeVar

from crabcards.contracts import ensure, require

T = TypeVar("T")

# A contract on a float must allow for rounding, so a near miss is further off than this.
_TOLERANCE = 1e-3


@ensure(
    lambda value, result: not any(math.isclose(other, value, rel_tol=1e-6) for other in result),
    "None could be a matter of rounding",
)
@ensure(lambda result: len(result) > 0 and all(map(math.isfinite, result)), "Some, and all finite")
def other_floats(value: float) -> list[float]:
    """Give floats that are off by one, by their sign or by a factor."""
    others = [value + 1, value - 1, -value, 0.0, value * 2, value * 1.01]
    return [
        other
        for other in others
        if math.isfinite(other)
        and not math.isclose(other, value, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
    ]


@ensure(
    lambda text, result: not text or any(len(other) == len(text) for other in result),
    "Some keep the length",
)
@ensure(lambda text, result: text not in result and len(result) > 0, "Other texts, and some")
def other_texts(text: str) -> list[str]:
    """Give texts with a character lost, moved, repeated, changed or added."""
    others = ["".join(characters) for characters in with_an_item_slipped(list(text))]
    for place in places_in(len(text)):
        # A neighbouring character, or another of the text, keeps to most formats.
        for character in chr(ord(text[place]) ^ 1), text[place - 1]:
            others.append(text[:place] + character + text[place + 1 :])
    if text.isascii():
        others.append(text.swapcase())
    others += [text + "a", text + "0", text + " "]
    return [other for other in others if other != text]


@ensure(
    lambda text, result: all(other[1:-1] == text[1:-1] and other != text for other in result),
    "Only an end differs",
)
def with_any_end(text: str) -> list[str]:
    """Give the texts with any other letter or digit at the start or at the end."""
    characters = string.ascii_letters + string.digits if text else ""
    others = [text[:-1] + character for character in characters]
    others += [character + text[1:] for character in characters]
    return [other for other in others if other != text]


@ensure(
    lambda size, result: size == 0 or (result[0], result[-1]) == (0, size - 1),
    "From end to end",
)
@ensure(lambda size, result: size > 5 or result == list(range(size)), "All, of a short row")
@ensure(lambda result: result == sorted(set(result)), "Each once, in order")
@require(lambda size: size >= 0, "A size", enabled=True)
def places_in(size: int) -> list[int]:
    """Give the places at which to make a slip: at the start, in the middle and at the end."""
    places = {0, 1, 2, size // 2, size - 2, size - 1}
    return sorted(place for place in places if 0 <= place < size)


@ensure(
    lambda items, result: all(set(map(id, other)) <= set(map(id, items)) for other in result),
    "No item is new",
)
@ensure(
    lambda items, result: not items or {len(items) - 1, len(items) + 1} <= set(map(len, result)),
    "Some are an item short, and some have one too many",
)
def with_an_item_slipped(items: list[Any]) -> list[list[Any]]:
    """Give the lists with one item lost, moved or repeated, and then the reversed and the empty."""
    places = places_in(len(items))
    others = [items[:place] + items[place + 1 :] for place in places]
    for first, second in pairwise(places):
        swapped = list(items)
        swapped[first], swapped[second] = items[second], items[first]
        others.append(swapped)
    others += [items[: place + 1] + items[place:] for place in places]
    if len(items) > 2:
        others += [items[1:] + items[:1], items[::-1]]
    if len(items) > 1:
        others.append([])
    return others


@ensure(lambda items, most, result: len(result) == min(len(items), most), "As many as may be")
@ensure(lambda items, result: not items or result[0] is items[0], "The plainest is kept")
@require(lambda most: most > 0, "Room for one", enabled=True)
def thinned(items: list[T], most: int) -> list[T]:
    """Give at most so many items, taken evenly from the whole list."""
    if len(items) <= most:
        return items
    return [items[number * len(items) // most] for number in range(most)]
