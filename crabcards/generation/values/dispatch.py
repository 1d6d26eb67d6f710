"""Picks the code that draws a type, and draws again if a constraint refuses the value."""

import inspect
import sys
import typing
from collections import abc
from collections.abc import Sequence
from enum import Enum
from functools import partial
from random import Random
from types import NoneType
from typing import Any, get_args

from hypothesis import strategies as st

from crabcards.generation.errors import CannotBuild, Rejected
from crabcards.generation.hypothesis_internals import has_own_strategy, is_registered
from crabcards.generation.preconditions import expressions
from crabcards.generation.preconditions.constraints import VALUE, Constraint, split_up
from crabcards.generation.targets.classes import constructor_of
from crabcards.generation.targets.origins import is_ours, is_user_class
from crabcards.generation.targets.type_hints import Hint, class_of, is_union
from crabcards.generation.values import containers, edges, numbers
from crabcards.generation.values.annotated import draw_annotated, is_from_pydantic
from crabcards.generation.values.callables import draw_callable, draw_random
from crabcards.generation.values.choices import choices_for
from crabcards.generation.values.example import Example
from crabcards.generation.values.from_strategies import adopt, draw_by_hypothesis
from crabcards.generation.values.objects import draw_object
from crabcards.generation.values.paths import PATHS, draw_path
from crabcards.generation.values.text import Character, draw_character, draw_text
from crabcards.generation.values.type_variables import resolved

_TRIES = 6
# What is drawn for ``Any`` and ``object``. All of it can be hashed and equals itself.
_ANYTHING = int, str, NoneType, bool, tuple[int, ...]
_SIMPLEST_FIRST = NoneType, bool, int, float, str, bytes


def draw_value(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw a value that the constraints do not refuse, or else the last of a few tries.

    :raises Rejected: if not even an object's constructor could be satisfied.
    :raises CannotBuild: if there is no way to draw a value of that type.
    """
    tries_left = _TRIES
    while True:
        tries_left -= 1
        try:
            value = _draw_once(example, hint, _with_one_alternative(example, constraints))
        except Rejected:
            if tries_left == 0 or not example.may_retry():
                raise
            continue
        if not example.refuses(constraints, value) or tries_left == 0 or not example.may_retry():
            return value


def _with_one_alternative(example: Example, constraints: Sequence[Constraint]) -> list[Constraint]:
    """Return the constraints with each ``a or b`` replaced by one side, which is drawn."""
    found = []
    for constraint in constraints:
        sides = [
            Constraint(side, constraint.scope)
            for side in expressions.alternatives(constraint.source)
        ]
        if len(sides) == 1:
            found.append(constraint)
            continue
        # A side that is false whatever is drawn, as a known ``size == 0`` may be, is no aim.
        open_sides = [
            side
            for side in sides
            if VALUE in expressions.names_in(side.source) or not example.refuses([side], None)
        ]
        chosen = example.one_of(open_sides or sides)
        found += _with_one_alternative(example, split_up([chosen]))
    return found


def _draw_once(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw one value: an earlier object, one of a few choices, or else any of its type."""
    hint = resolved(example, hint)
    if class_of(hint) is typing.Annotated:
        return draw_annotated(example, hint, constraints)
    if same := edges.same_object(example, hint):
        return same[0]
    choices = choices_for(example, hint, constraints)
    choices = choices or edges.edge_values(example, hint, constraints)
    if choices:
        value = example.one_of(choices)
        adopt(example, value)
    else:
        value = _draw_by_type(example, hint, constraints)
    edges.note_drawn(example, hint, value)
    return value


def _draw_by_type(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw one value with the module for its type."""
    cls = class_of(hint)
    if hint is NoneType:
        return None
    if hint is bool:
        return example.draw(st.booleans())
    if hint is int:
        return numbers.draw_integer(example, constraints)
    if hint in numbers.REALS:
        return numbers.draw_real(example, hint, constraints)
    if hint in numbers.TIMES:
        return numbers.draw_time(example, hint, constraints)
    if hint in (str, bytes):
        return draw_text(example, hint, constraints)
    if hint is Character:
        return draw_character(example, constraints)
    if hint is Any or hint is object or is_union(hint):
        return example.from_one_of(
            _members(hint), partial(_draw_once, example, constraints=constraints)
        )
    if cls in containers.SEQUENCES:
        return containers.draw_sequence(example, hint, constraints)
    if cls in containers.SETS:
        return containers.draw_set(example, hint, constraints)
    if cls in containers.MAPPINGS:
        return containers.draw_mapping(example, hint, constraints)
    if typing.is_typeddict(cls) and not is_registered(cls):
        return containers.draw_typed_dict(example, hint, constraints)
    if cls is abc.Callable:
        return draw_callable(example, hint)
    if hint is Random and not has_own_strategy(Random):
        return draw_random(example)
    if cls in PATHS and not has_own_strategy(cls):
        return draw_path(example)
    if cls is typing.Literal:
        return example.one_of(get_args(hint))
    if cls is abc.Iterator:
        return containers.draw_iterator(example, hint, constraints)
    if "numpy" in sys.modules and cls is sys.modules["numpy"].ndarray:
        from crabcards.generation.values.arrays import draw_array

        if not has_own_strategy(cls):
            return draw_array(example, hint, constraints)
    if is_from_pydantic(cls) and not is_registered(cls):  # Most are markers, as ``PastDate`` is.
        raise CannotBuild(
            f"we do not know the values of pydantic's {cls.__name__}. Pass a strategy for the"
            f" parameter, or call st.register_type_strategy({cls.__name__}, ...)"
        )
    if _is_built_by_constructor(example, cls):
        return draw_object(example, hint, constraints)
    return draw_by_hypothesis(example, hint)


def _members(hint: Hint) -> list[Hint]:
    """Return the types of a union, with those first that cannot lead back to it."""
    members = get_args(hint) or _ANYTHING
    simple = [member for member in members if member in _SIMPLEST_FIRST]
    containing = [member for member in members if get_args(member)]
    return list(dict.fromkeys([*simple, *containing, *members]))


def _is_built_by_constructor(example: Example, cls: Any) -> bool:
    """Tell whether this is a class of the user's that Hypothesis has not been told about."""
    if not inspect.isclass(cls) or issubclass(cls, Enum):
        return False
    if is_ours(cls) and is_registered(cls):
        return False
    if constructor_of(cls).name in example.plan.options.strategies:
        return True
    return is_user_class(cls) and not is_registered(cls, example.plan.options.module)
