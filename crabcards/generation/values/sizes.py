"""How large the values of an example are."""

import re
from enum import IntEnum
from fractions import Fraction


class Size(IntEnum):
    """Small values meet preconditions and each other more often, and cannot take long."""

    SMALL = 0
    MEDIUM = 1
    LARGE = 2


#: How far a number may be from the allowed one that is nearest to 0. A large one may be anywhere.
MAX_DISTANCE = {Size.SMALL: 10, Size.MEDIUM: 1000}
#: How many items a container may have beyond those that it must have.
EXTRA_ITEMS = {Size.SMALL: 4, Size.MEDIUM: 10, Size.LARGE: 30}
#: How many methods are called on an object, unless a precondition needs more.
STEPS = {Size.SMALL: 4, Size.MEDIUM: 8, Size.LARGE: 16}
#: Up to here, even a loop over ``range(2**n)`` or over all permutations comes to an end.
HARMLESS_NUMBER = 24
HARMLESS_LENGTH = 10
# Of a value that we did not put together, only its text is known.
_CHARACTERS = {Size.SMALL: 60, Size.MEDIUM: 200}

DESCRIPTIONS = {
    size: f"numbers up to {distance:,} and up to {EXTRA_ITEMS[size]} items"
    for size, distance in MAX_DISTANCE.items()
}


def size_for(amount: float | Fraction, limits: dict[Size, int]) -> Size:
    """Return the smallest size whose limit is not passed."""
    for size, limit in limits.items():
        if amount <= limit:
            return size
    return Size.LARGE


def size_of_text(text: str) -> Size:
    """Return the size of a value, by the length of its code and the numbers in that."""
    numbers = [
        float(number) for number in re.findall(r"(?a)(?<![.\w])\d+(?:\.\d+)?(?:e[+-]\d+)?\b", text)
    ]
    return max(size_for(len(text), _CHARACTERS), size_for(max(numbers, default=0), MAX_DISTANCE))
