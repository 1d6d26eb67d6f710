"""Draws only from types and constraints whose values can all be listed, and misses none of them."""

import inspect
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from enum import Enum, Flag
from types import NoneType
from typing import Annotated, Any, Literal, TypeVar, get_args

from crabcards.generation.cache import cached
from crabcards.generation.errors import Rejected, TooMany
from crabcards.generation.hypothesis_internals import is_registered
from crabcards.generation.preconditions import forms
from crabcards.generation.preconditions.bounds import interval_of
from crabcards.generation.preconditions.constraints import Constraint
from crabcards.generation.targets.classes import constructor_of
from crabcards.generation.targets.origins import is_handwritten
from crabcards.generation.targets.type_hints import Hint, class_of, is_union
from crabcards.generation.values.annotated import draw_annotated
from crabcards.generation.values.containers import draw_items, has_any_length
from crabcards.generation.values.example import DEEP, Example
from crabcards.generation.values.numbers import finite_bounds
from crabcards.generation.values.objects import construct
from crabcards.generation.values.sizes import HARMLESS_NUMBER, MAX_DISTANCE, size_for
from crabcards.generation.values.type_variables import resolved

# Only of these do we know that ``in`` means one of the items that they yield.
_COLLECTIONS = tuple, list, set, frozenset, dict
_WIDEST = 10**5


def draw_finite(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw a value. Each one that meets the constraints comes from some sequence of choices.

    The constraints on a tuple's items or an object's fields narrow nothing, since we only guess at
    them. The real preconditions filter those.

    :raises TooMany: if they cannot be listed.
    """
    if isinstance(hint, TypeVar) or example.depth >= DEEP:
        raise TooMany
    hint = resolved(example, hint)
    cls = class_of(hint)
    if cls is Annotated:
        return draw_annotated(example, hint, constraints)
    if is_union(hint):
        return example.value(example.one_of(get_args(hint)), constraints)
    if cls is tuple and not has_any_length(hint):
        return tuple(draw_items(example, get_args(hint), [], {}))
    if _is_only_its_fields(cls) and not is_registered(cls, example.plan.options.module):
        return construct(example, hint, [])
    values = _values_of(example, hint, constraints)
    if not values:
        raise Rejected("no value was left", "")
    value = example.one_of(values)
    if hint is int:
        example.note_size(size_for(abs(value), MAX_DISTANCE))
        if abs(value) > HARMLESS_NUMBER:
            example.limit.run_in_child_first()
    return value


def _is_only_its_fields(cls: Any) -> bool:
    """Tell whether this is a frozen dataclass whose instances differ only by their arguments."""
    if not (inspect.isclass(cls) and is_dataclass(cls)) or hasattr(cls, "__post_init__"):
        return False
    if type.__subclasses__(cls) or is_handwritten(constructor_of(cls).function):
        return False
    return cls.__dataclass_params__.frozen and all(field.init for field in fields(cls))  # type: ignore[attr-defined]


def _values_of(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Sequence[Any]:
    """Return all values of a simple type that may meet the constraints, the simplest first."""
    if hint is NoneType:
        return [None]
    if hint is bool:
        return [False, True]
    if class_of(hint) is Literal:
        return get_args(hint)
    is_enum = inspect.isclass(hint) and issubclass(hint, Enum) and not issubclass(hint, Flag)
    if is_enum and len(hint) > 0 and not is_registered(hint):
        return list(hint)
    if hint not in (int, str, bytes):
        raise TooMany
    equals = [[value] for value in example.operands(constraints, *forms.EQUAL)]
    for pool in [*equals, *example.operands(constraints, *forms.ONE_OF)]:
        if type(pool) in _COLLECTIONS and all(type(item) is hint for item in pool):
            return sorted(set(pool))
        if type(pool) is str and hint is str and len(pool) < 100:  # Any part of it is ``in`` it.
            places = range(len(pool) + 1)
            return sorted({pool[start:end] for start in places for end in places})
    interval = interval_of(finite_bounds(example, constraints))
    if hint is not int or interval.high >= interval.low + _WIDEST:
        raise TooMany
    return _nearest_to_zero_first(int(interval.low), int(interval.high))


@cached
def _nearest_to_zero_first(low: int, high: int) -> Sequence[int]:
    if low >= 0:
        return range(low, high + 1)
    return sorted(range(high, low - 1, -1), key=abs)
