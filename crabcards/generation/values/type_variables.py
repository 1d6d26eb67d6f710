"""Sees through aliases and new types, and chooses a type for each free type variable."""

import sys
import typing
from collections import abc
from types import NoneType
from typing import TypeVar

from crabcards.generation.hypothesis_internals import is_registered
from crabcards.generation.targets.classes import fits_protocol
from crabcards.generation.targets.type_hints import Hint, class_of, filled_in, variables_of
from crabcards.generation.values.example import Example
from crabcards.generation.values.text import Character

# Both can be compared, hashed and added, which is what generic code mostly takes for granted.
_ORDINARY = int, str


def resolved(example: Example, hint: Hint) -> Hint:
    """Return the type that a hint stands for. A type variable is the same in the whole example."""
    if hint is None:
        return NoneType
    if isinstance(hint, typing.ForwardRef | str):  # Python leaves one where an alias names itself.
        name = hint if isinstance(hint, str) else hint.__forward_arg__
        return getattr(example.plan.options.module, name, hint)
    if class_of(hint) in (typing.Required, typing.NotRequired):
        return resolved(example, typing.get_args(hint)[0])
    if isinstance(hint, typing.NewType):
        has_own_values = hint is Character or is_registered(hint)
        return hint if has_own_values else resolved(example, hint.__supertype__)
    if type(class_of(hint)).__name__ == "TypeAliasType":  # Python 3.11 lacks this class.
        return resolved(example, filled_in(class_of(hint).__value__, variables_of(hint)))
    if isinstance(hint, TypeVar):
        if hint not in example.variables:
            example.variables[hint] = example.one_of(_types_for(hint))
        return resolved(example, example.variables[hint])
    return hint


def _types_for(variable: TypeVar) -> tuple[Hint, ...]:
    if variable.__constraints__:
        return variable.__constraints__
    bound = variable.__bound__
    if isinstance(bound, typing.ForwardRef):
        bound = getattr(sys.modules[variable.__module__], bound.__forward_arg__, bound)
    if bound is None or class_of(bound) is abc.Hashable:
        return _ORDINARY
    return tuple(cls for cls in _ORDINARY if fits_protocol(cls, class_of(bound))) or (bound,)
