"""The few values that a constraint such as ``suit in ("C", "D")`` leaves."""

import inspect
from collections import abc
from collections.abc import Sequence
from enum import Enum
from functools import partial
from itertools import islice
from typing import Any

from crabcards.generation.calls.code import LITERALS
from crabcards.generation.preconditions import forms
from crabcards.generation.preconditions.constraints import Constraint
from crabcards.generation.targets.type_hints import Hint, class_of, is_union
from crabcards.generation.values.example import Example
from crabcards.generation.values.text import Character

_MAX_CHOICES = 1000
# Two arguments must not be the same list, so only these are passed on as they are.
_IMMUTABLE = *LITERALS, tuple, Enum


def _is_of_type(value: Any, hint: Hint) -> bool:
    cls = class_of(hint)
    if hint is Character:
        return isinstance(value, str) and len(value) == 1
    if hint is float:
        return isinstance(value, int | float)
    if cls is Any:
        return True
    if inspect.isclass(cls) and cls.__module__ == "collections.abc":
        return isinstance(value, cls)
    return cls in type(value).__mro__  # ``isinstance`` raises for a protocol or a typed dictionary.


def choices_for(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> list[Any]:
    """Return the values to choose from, or none if the constraints name no such values."""
    if not constraints or is_union(hint):
        return []
    pools = []
    for container in example.operands(constraints, *forms.ONE_OF):
        gives_bounds = isinstance(container, range) and abs(container.step) == 1
        if not gives_bounds:
            pools.append(example.peek(partial(_items_in, container)) or [])
    if hint is not int:  # For an integer, an equation gives bounds too.
        equals = example.operands(constraints, *forms.EQUAL)
        pools += [[value] for value in equals if isinstance(value, _IMMUTABLE)]
    for pool in pools:
        fitting = [item for item in pool if _is_of_type(item, hint)]
        allowed = example.allowed(constraints, fitting)
        if allowed:
            return allowed
    return []


def _items_in(container: Any) -> list[Any]:
    """Return values that are ``in`` a container, in an order that is the same on each run."""
    if isinstance(container, abc.Iterator):  # It would be used up.
        return []
    if isinstance(container, str):
        # ``suit in "CDHS"`` also lets "CD" and "" through, which is a fault worth finding.
        container = dict.fromkeys([*container, container[:2], container, ""])
    elif isinstance(container, set | frozenset):
        container = sorted(container, key=repr)
    return list(islice(container, _MAX_CHOICES))
