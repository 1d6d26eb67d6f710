"""Edge values, which a draw from a whole range would seldom hit.

They are the constants of the code with their neighbours, the edges of the calendar, and the values
that this example has drawn already.
"""

import calendar
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from crabcards.generation.calls.code import assigned
from crabcards.generation.preconditions.constraints import Constraint
from crabcards.generation.targets.constants import SCALARS
from crabcards.generation.targets.type_hints import Hint, class_of
from crabcards.generation.values.containers import MAPPINGS, SEQUENCES, SETS
from crabcards.generation.values.example import Example
from crabcards.generation.values.numbers import bounds_of

_NUMBERS = int, float, Decimal, Fraction
_SIMPLE: dict[type, list[Any]] = {str: ["a", "b", "c", "d", ""], bytes: [b"a", b"b", b""]}
# A leap year, a common one, and a century of each kind.
_YEARS = 2024, 2023, 2000, 1900
_MONTHS = 1, 2, 3, 12
_STEPS: dict[type, Any] = {
    int: 1,
    Decimal: Decimal("0.01"),
    Fraction: Fraction(1, 100),
    date: timedelta(days=1),
    datetime: timedelta(seconds=1),
}


def note_drawn(example: Example, hint: Hint, value: Any) -> None:
    """Keep a number or a text, or a whole argument, so that it can be used again."""
    if hint in SCALARS or example.depth == 0:
        example.earlier.append((hint, value))


def could_have_edges(example: Example) -> bool:
    """Tell whether this example has drawn a value that an edge value could replace."""
    hints = [hint for hint, _ in example.earlier]
    has_lengths = any(class_of(hint) in (*SEQUENCES, *SETS, *MAPPINGS) for hint in hints)
    return has_lengths or any(hint in SCALARS or hints.count(hint) > 1 for hint in hints)


def edge_values(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> list[Any]:
    """Draw one group of edge values that the constraints allow. It is empty if there is none."""
    if example.plan.constants is None or hint not in SCALARS:
        return []
    ends = [bound.operand for bound in bounds_of(example, constraints, SCALARS)]
    constants = list(_converted([*example.plan.constants, *ends], hint))
    groups = [
        _SIMPLE.get(hint) or list(_converted([0, 1, -1, 2, 3], hint)),
        [value for kind, value in example.earlier if kind is hint],
        constants,
        [other for value in constants for other in _neighbours(value)],
    ]
    if hint in (date, datetime):
        groups += _calendar(hint, example.plan.constants)
    if hint is datetime:
        # Comparing a time that has a zone with one that has none raises.
        zone = next((end.tzinfo for end in ends if type(end) is datetime), None)
        groups = [[moment.replace(tzinfo=zone) for moment in group] for group in groups]
    groups = [group for group in groups if group]
    first = example.one_of(range(len(groups)))
    for group in [*groups[first:], *groups[:first]]:
        if allowed := example.allowed(constraints, list(dict.fromkeys(group))):
            return allowed
    return []


def _converted(values: Sequence[Any], kind: type) -> Iterator[Any]:
    """Yield those values that are of this type, or mean one: ``5`` may mean ``Decimal(5)``."""
    for value in values:
        if type(value) is kind and value == value:
            yield value
        elif kind in _NUMBERS and type(value) in (*_NUMBERS, str):
            with suppress(ValueError, ArithmeticError):
                is_exact = kind in (Decimal, Fraction)
                number = kind(str(value) if is_exact else value)
                if math.isfinite(number):
                    yield number
        elif kind is datetime and type(value) is date:
            yield datetime.combine(value, time())
        elif kind in (str, bytes) and type(value) is int and 0 < value <= 1000:  # A length.
            yield _SIMPLE[kind][0] * value


def _neighbours(value: Any) -> list[Any]:
    """Return the values just below and above. A text loses or gains a letter, or comes twice."""
    if isinstance(value, float):
        return [math.nextafter(value, -math.inf), math.nextafter(value, math.inf)]
    if isinstance(value, str | bytes):
        letter = _SIMPLE[type(value)][0]
        repeated = [value * 2, letter + value + letter + value + letter]
        return [value[:-1], value + letter, letter + value, value.swapcase(), *repeated]
    try:
        return [value - _STEPS[type(value)], value + _STEPS[type(value)]]
    except ArithmeticError:  # It is the first or the last date.
        return []


def _calendar(kind: type, constants: Sequence[Any]) -> list[list[Any]]:
    """Return the 29ths of February, the first days of some months, and their last days."""
    named = [value.year if isinstance(value, date) else value for value in constants]
    years = [*_YEARS, *(year for year in named if type(year) is int and 1000 < year < 9000)]
    leap_years = [year + ahead for year in years for ahead in range(4)]
    leap_days = [date(year, 2, 29) for year in leap_years if calendar.isleap(year)]
    months = [(year, month) for year in years for month in _MONTHS]
    firsts = [date(year, month, 1) for year, month in months]
    lasts = [date(year, month, calendar.monthrange(year, month)[1]) for year, month in months]
    if kind is date:
        return [leap_days, firsts, lasts]
    return [
        [datetime.combine(day, clock) for day in days for clock in (time.min, time.max)]
        for days in (leap_days, firsts, lasts)
    ]


def same_object(example: Example, hint: Hint) -> list[Any]:
    """Now and then, return a list of one earlier argument of this type, to be passed again."""
    if example.plan.constants is None or example.depth > 0 or hint in SCALARS:
        return []
    writer = example.writer
    earlier = [value for kind, value in example.earlier if kind == hint]
    # One that is written by its name, such as ``None``, is the same object anyway.
    earlier = [value for value in earlier if not writer.is_constant(value)]
    earlier = [value for value in earlier if not isinstance(value, Iterator)]
    if not earlier or example.one_time_in(2):
        return []
    value = example.one_of(earlier)
    code = writer.code_of(value)
    if not code.expression.isidentifier():
        writer.remember(value, assigned(writer.new_variable("same"), code))
    return [value]
