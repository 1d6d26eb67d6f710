"""Numbers, dates and times, between the bounds that the constraints give."""

import datetime
import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from crabcards.generation.calls.code import Code
from crabcards.generation.preconditions import forms
from crabcards.generation.preconditions.bounds import MIRRORED, Bound, Interval, interval_of
from crabcards.generation.preconditions.constraints import VALUE, Constraint, about
from crabcards.generation.values.example import FEW, Example
from crabcards.generation.values.from_strategies import inferred
from crabcards.generation.values.sizes import (
    HARMLESS_NUMBER,
    MAX_DISTANCE,
    size_for,
)

REALS = float, Fraction, Decimal
TIMES = datetime.date, datetime.datetime, datetime.time, datetime.timedelta

# If a constraint refuses an integer, those within this distance of the simplest are searched.
SEARCHED = 100


def bounds_of(
    example: Example, constraints: Sequence[Constraint], kinds: tuple[type, ...]
) -> list[Bound]:
    """Return the bounds in the constraints whose operands are of these kinds."""
    if not constraints:
        return []
    found = []
    for template, operators in forms.BOUNDS.items():
        for operand in example.operands(constraints, template):
            found += [Bound(operator, operand) for operator in operators]
    for operand in example.operands(constraints, *forms.ONE_OF):
        if isinstance(operand, range) and operand:
            ends = operand[0], operand[-1]
            found += [Bound(">=", min(ends)), Bound("<=", max(ends))]
    for template, operator in forms.MAGNITUDES.items():
        for operand in example.operands(constraints, template):
            if isinstance(operand, int | float | Fraction | Decimal):
                found += [Bound(operator, operand), Bound(MIRRORED[operator], -operand)]
    return [bound for bound in found if isinstance(bound.operand, kinds)]


def finite_bounds(example: Example, constraints: Sequence[Constraint]) -> list[Bound]:
    """Return the bounds that the constraints put on a number."""
    bounds = bounds_of(example, constraints, (int, *REALS))
    return [
        bound for bound in bounds if isinstance(bound.operand, int) or _is_finite(bound.operand)
    ]


def _is_finite(number: float | Fraction | Decimal) -> bool:
    if isinstance(number, Decimal):
        return number.is_finite()
    return isinstance(number, Fraction) or math.isfinite(number)


def integer_in(example: Example, interval: Interval, constraints: Sequence[Constraint]) -> int:
    """Draw from an interval, and search it for what else is asked, such as an even number."""
    low, high = (end if isinstance(end, int) else None for end in (interval.low, interval.high))
    number = example.integer(low, high)
    if abs(number) > HARMLESS_NUMBER:
        example.limit.run_in_child_first()
    if not example.refuses(constraints, number):
        return number
    # First its neighbours, so that a large number stays large.
    neighbours = [other for other in range(number + 1, number + 5) if other <= interval.high]
    allowed = example.allowed(constraints, neighbours)
    if allowed:
        return allowed[0]
    example.limit.run_in_child_first()  # The search meets numbers that are not harmless.
    near = interval.within(SEARCHED)
    simplest = sorted(range(int(near.low), int(near.high) + 1), key=abs)
    allowed = example.allowed(constraints, simplest)
    return example.one_of(allowed) if allowed else number


def draw_integer(example: Example, constraints: Sequence[Constraint]) -> int:
    """Draw an integer that is no larger than the example's size allows."""
    interval = interval_of(finite_bounds(example, constraints))
    if interval.low > interval.high:
        return 0  # None will do, and the precondition will say which.
    window = interval.within(MAX_DISTANCE.get(example.plan.largest))
    if interval.high >= interval.low + FEW:
        # Many faults lie at an end, which a draw from so many numbers would miss.
        ends = [end for end in (interval.low, interval.high) if _is_far_end(end, window)]
        if ends and example.integer(0, 7) == 7:
            end = example.one_of(ends)
            window = Interval(end, end)
        else:
            window = interval.within(MAX_DISTANCE.get(example.size()))
    number = integer_in(example, window, constraints)
    example.note_size(size_for(abs(number - interval.simplest), MAX_DISTANCE))
    return number


def _is_far_end(end: int | float, window: Interval) -> bool:
    return isinstance(end, int) and end != window.simplest and window.low <= end <= window.high


def draw_real(example: Example, kind: type, constraints: Sequence[Constraint]) -> Any:
    """Draw a float, a fraction or a decimal. Only a large example has infinities and NaN."""
    bounds = finite_bounds(example, constraints)
    simplest = interval_of(bounds).simplest
    radius = MAX_DISTANCE.get(example.size())
    if radius is not None:
        bounds += [Bound(">=", simplest - radius), Bound("<=", simplest + radius)]
    if kind is Decimal and bounds:
        # Comparing a decimal NaN raises. icontract-hypothesis would, to keep a strict bound.
        bounds = [Bound(f"{bound.operator[0]}=", bound.operand) for bound in bounds]
        number = example.draw(_between(kind, bounds).filter(lambda found: not found.is_nan()))
    else:
        number = example.draw(_between(kind, bounds))
    example.writer.remember(number, Code(repr(number)))
    distance = abs(Fraction(number) - simplest) if _is_finite(number) else math.inf
    example.note_size(size_for(distance, MAX_DISTANCE))
    if distance + abs(simplest) > HARMLESS_NUMBER:
        example.limit.run_in_child_first()
    return number


def draw_time(example: Example, kind: type, constraints: Sequence[Constraint]) -> Any:
    """Draw a date, a time, both together, or a duration. It has a time zone only if it must."""
    bounds = bounds_of(example, constraints, (kind,))
    years = interval_of(finite_bounds(example, about(f"{VALUE}.year", constraints, {})))
    if issubclass(kind, datetime.date) and not bounds:
        if datetime.MINYEAR <= years.low <= datetime.MAXYEAR:
            bounds.append(Bound(">=", kind(int(years.low), 1, 1)))
        if datetime.MINYEAR <= years.high < datetime.MAXYEAR:
            bounds.append(Bound("<", kind(int(years.high) + 1, 1, 1)))
    zones = [bound.operand.tzinfo for bound in bounds if getattr(bound.operand, "tzinfo", None)]
    if zones:  # Hypothesis takes only bounds without one.
        bounds = [Bound(bound.operator, bound.operand.replace(tzinfo=None)) for bound in bounds]
    moment = example.draw(_between(kind, bounds))
    if hasattr(moment, "tzinfo") and (zones or example.refuses(constraints, moment)):
        with_zone = moment.replace(tzinfo=zones[0] if zones else datetime.UTC)
        if zones or not example.refuses(constraints, with_zone):
            moment = with_zone
    example.writer.remember(moment, Code(repr(moment)))
    return moment


def _between(kind: type, bounds: Sequence[Bound]) -> st.SearchStrategy[Any]:
    """Return a strategy for the values of a kind that meet the bounds."""
    conditions = tuple(f"value {bound.operator} {{}}" for bound in bounds)
    strategy = inferred(kind, conditions, *(bound.operand for bound in bounds))
    # If no value meets the bounds, any will do, and the precondition will say which.
    return st.from_type(kind) if strategy is None else strategy
