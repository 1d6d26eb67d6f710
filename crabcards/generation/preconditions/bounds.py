"""Bounds on a value, and the integers that lie between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

#: For each ordering, the one that says the same with the sides swapped.
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


@dataclass(frozen=True)
class Bound:
    """One bound on a value: ``value < 5`` has the operator ``<`` and the operand 5."""

    operator: str
    operand: Any


@dataclass(frozen=True)
class Interval:
    """The integers from ``low`` to ``high``. Either may be infinite."""

    low: int | float = -math.inf
    high: int | float = math.inf

    @property
    def simplest(self) -> int:
        """The integer in it that is nearest to 0."""
        return int(max(self.low, min(0, self.high)))

    def within(self, distance: int | None) -> "Interval":
        """Return the part within ``distance`` of the simplest integer, or all of it for None."""
        if distance is None:
            return self
        return Interval(
            max(self.low, self.simplest - distance), min(self.high, self.simplest + distance)
        )


def interval_of(bounds: Sequence[Bound]) -> Interval:
    """Return the integers that meet all of these finite bounds.

    >>> interval_of([Bound(">", 0), Bound("<=", 1e3)])
    Interval(low=1, high=1000)
    """
    low: int | float = -math.inf
    high: int | float = math.inf
    for bound in bounds:
        match bound.operator:
            case ">":
                low = max(low, math.floor(bound.operand) + 1)
            case ">=":
                low = max(low, math.ceil(bound.operand))
            case "<":
                high = min(high, math.ceil(bound.operand) - 1)
            case "<=":
                high = min(high, math.floor(bound.operand))
    return Interval(low, high)
