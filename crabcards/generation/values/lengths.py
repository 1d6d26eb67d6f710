"""How long a container or a text is."""

import math
from collections.abc import Sequence

from crabcards.contracts import ensure
from crabcards.generation.preconditions.bounds import Bound, Interval, interval_of
from crabcards.generation.preconditions.constraints import VALUE, Constraint, about
from crabcards.generation.values.example import DEEP, FEW, Example
from crabcards.generation.values.numbers import SEARCHED, finite_bounds, integer_in
from crabcards.generation.values.sizes import EXTRA_ITEMS, HARMLESS_LENGTH, Size, size_for

# Hypothesis cannot draw a longer container.
_LONGEST = 2000
_LONGEST_EDGE = 128


@ensure(
    lambda at_least, result: at_least <= result.low <= result.high < math.inf,
    "At least one length is left, and there is a longest",
)
def lengths_for(example: Example, constraints: Sequence[Constraint], at_least: int = 0) -> Interval:
    """Return the lengths that the constraints, the depth and the example's size allow."""
    if any(constraint.source == VALUE for constraint in constraints):
        at_least = max(at_least, 1)
    interval = interval_of(
        [Bound(">=", at_least), *finite_bounds(example, about_length(constraints))]
    )
    if interval.low > min(interval.high, _LONGEST):
        return Interval(at_least, at_least)  # None will do, and the precondition will say which.
    if example.depth >= DEEP:
        return interval.within(0)
    if example.depth > 0:
        return interval.within(EXTRA_ITEMS[Size.SMALL] // example.depth)
    if example.size() is Size.LARGE and interval.high < interval.low + FEW:
        return interval
    return interval.within(EXTRA_ITEMS[example.size()])


def about_length(constraints: Sequence[Constraint]) -> list[Constraint]:
    """Return the constraints that mention the value's length, as constraints on that number."""
    return about(f"len({VALUE})", constraints, {})


def draw_length(example: Example, lengths: Interval, constraints: Sequence[Constraint]) -> int:
    """Draw one of these lengths, or a greater one if the constraints refuse them all."""
    constraints = about_length(constraints)
    length = integer_in(example, _edge_or_any(example, lengths), constraints)
    if example.refuses(constraints, length):
        length = integer_in(example, Interval(lengths.low, lengths.low + SEARCHED), constraints)
    note_length(example, length, lengths)
    return length


def _edge_or_any(example: Example, lengths: Interval) -> Interval:
    """In a run on edge values, now and then return the lengths around a constant of the code."""
    if example.plan.largest < Size.LARGE or example.depth > 0:
        return lengths
    numbers = [value for value in example.plan.constants or () if type(value) is int]
    beyond = [number for number in numbers if lengths.high <= number <= _LONGEST_EDGE]
    if not beyond or example.integer(0, 3) < 3:
        return lengths
    number = example.one_of(beyond)
    return Interval(max(lengths.low, number - 1), number + 1)


def note_length(example: Example, length: int, lengths: Interval) -> None:
    """Note the size of a container or a text."""
    example.note_size(size_for(length - lengths.low, EXTRA_ITEMS))
    if length > HARMLESS_LENGTH:
        example.limit.run_in_child_first()
