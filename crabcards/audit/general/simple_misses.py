"""The near misses of a float, a text or a list, which need none of the user's code."""

import math
import string
from typing import Any, TypeVar

from crabcards.audit.values.slips import slips_by_kind
from crabcards.contracts import ensure
from crabcards.samples.small import telling_places

T = TypeVar("T")

#: A contract on a float must allow for rounding, so a near miss is further off than this.
TOLERANCE = 1e-3
_MOST_OF_A_KIND = 6


def other_floats(value: float) -> list[float]:
    """Return finite floats that are off by one, by their sign or by a factor."""
    others = [value + 1, value - 1, -value, 0.0, value * 2, value * 1.01]
    return [
        other
        for other in others
        if math.isfinite(other)
        and not math.isclose(other, value, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    ]


@ensure(
    lambda text, result: not text or len(text) in map(len, result),
    "Some near miss keeps the length",
)
def other_texts(text: str) -> list[str]:
    """Return texts with a character lost, moved, repeated, changed or added."""
    others = ["".join(characters) for characters in other_lists(list(text))]
    for place in telling_places(len(text)):
        character = chr(ord(text[place]) ^ 1)  # Its neighbour in Unicode keeps to most formats.
        others.append(text[:place] + character + text[place + 1 :])
    if text.isascii():
        others.append(text.swapcase())
    others += [text + "a", text + "0", text + " "]
    return [other for other in others if other != text]


def with_any_end(text: str) -> list[str]:
    """Return the texts with any other letter or digit at the start or at the end."""
    characters = string.ascii_letters + string.digits if text else ""
    others = [text[:-1] + character for character in characters]
    others += [character + text[1:] for character in characters]
    return [other for other in others if other != text]


@ensure(
    lambda items, result: not items or {len(items) - 1, len(items) + 1} <= set(map(len, result)),
    "Some near miss is an item shorter, and some an item longer",
)
def other_lists(items: list[Any]) -> list[list[Any]]:
    """Return a few lists for each kind of slip, such as an item that is lost or repeated."""
    indices = tuple(range(len(items)))  # Unlike the items, these can be hashed and compared.
    seen = {indices}
    others = []
    for slips in slips_by_kind((indices,)):
        rows = [row for (row,) in dict.fromkeys(slips) if row not in seen]
        seen.update(rows)
        for row in thinned(rows, _MOST_OF_A_KIND):
            others.append([items[index] for index in row])
    return others


def thinned(items: list[T], most: int) -> list[T]:
    """Return at most ``most`` items, taken evenly from the whole list."""
    if len(items) <= most:
        return items
    return [items[number * len(items) // most] for number in range(most)]
