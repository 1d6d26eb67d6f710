"""Looks into any value: its fields, its state, and how it is written."""

import inspect
import re
from collections import OrderedDict, deque
from collections.abc import Collection, Mapping
from contextlib import suppress
from enum import Enum
from functools import cached_property
from types import MemberDescriptorType
from typing import Any

from crabcards.contracts import ensure
from crabcards.generation.calls.code import LITERALS
from crabcards.generation.targets.origins import is_user_class

SEQUENCES = list, tuple, deque, bytearray
SETS = set, frozenset
# It is in the ``repr`` of an object whose class has not defined one, and differs from run to run.
_ADDRESS = re.compile(" at 0x[0-9a-fA-F]+>")


@ensure(
    lambda value, result: all(
        object.__getattribute__(value, name) is field for name, field in result.items()
    ),
    "What the object itself holds",
)
def fields_of(value: object) -> dict[str, Any]:
    """Give the attributes of an instance of a user's class, without those that are only cached."""
    cls = type(value)
    if isinstance(value, Enum | type) or not is_user_class(cls):
        return {}
    fields = dict(getattr(value, "__dict__", {}))
    for base in cls.__mro__:
        for name, slot in vars(base).items():
            if isinstance(slot, MemberDescriptorType) and hasattr(value, name):
                fields[name] = slot.__get__(value)
    return {
        name: field
        for name, field in fields.items()
        if not name.startswith("__")
        and not isinstance(inspect.getattr_static(cls, name, None), cached_property | property)
    }


@ensure(lambda result: isinstance(hash(result), int), "Nothing in it can change with the value")
def state_of(value: Any, around: tuple[int, ...] = ()) -> object:
    """Give a record of all that a value holds now. Two values that hold the same have one state.

    :param around: the ids of the values that hold this one, since it may hold them in turn.
    """

    def of_part(part: Any) -> object:
        if type(part) in LITERALS:
            return type(part), part if part == part else "nan"
        return state_of(part, (*around, id(value)))

    if type(value) in LITERALS:
        return of_part(value)
    if id(value) in around:
        return "cycle", around.index(id(value))
    contents: object = None
    if isinstance(value, dict):
        pairs = [(of_part(key), of_part(value[key])) for key in value]
        contents = tuple(pairs) if isinstance(value, OrderedDict) else frozenset(pairs)
    elif isinstance(value, SETS):
        contents = frozenset(map(of_part, value))
    elif isinstance(value, SEQUENCES):
        contents = tuple(map(of_part, value))
    elif isinstance(value, LITERALS):
        base: Any = next(base for base in LITERALS if isinstance(value, base))
        contents = base.__repr__(value)
    elif isinstance(value, Enum | type) or not is_user_class(type(value)):
        contents = repr(value)
    if type(value) in (*SEQUENCES, *SETS, dict):
        return type(value), contents
    fields = frozenset((name, of_part(field)) for name, field in fields_of(value).items())
    return type(value), contents, fields


@ensure(
    lambda states, values, result: all(
        (name in result) != (state == state_of(values[name])) for name, state in states.items()
    ),
    "Each value is either named or as it was",
)
def changed_since(states: Mapping[str, object], values: Mapping[str, Any]) -> list[str]:
    """Name the values that no longer hold what ``states_of`` recorded."""
    return [name for name, state in states.items() if state_of(values[name]) != state]


@ensure(lambda values, result: not changed_since(result, values), "Nothing has changed yet")
def states_of(values: Mapping[str, Any]) -> dict[str, object]:
    """Record the state of each value, by its name."""
    return {name: state_of(value) for name, value in values.items()}


@ensure(lambda miss, value, result: miss is not value or not result, "Nothing differs from itself")
def differs(miss: Any, value: Any) -> bool:
    """Tell whether two values are unequal, and hold something different too."""
    with suppress(Exception):  # Their `__eq__` may fail on a near miss.
        if miss == value:
            return False
    return state_of(miss) != state_of(value)


@ensure(lambda value, result: type(value) not in LITERALS or result == repr(value), "As a literal")
def shown(value: object, depth: int = 0) -> str:
    """Write a value. An object without a ``repr`` of its own is written with its fields."""
    try:
        text = repr(value)
    except Exception:  # Their `__repr__` may fail on a near miss.
        text = object.__repr__(value)
    if not _ADDRESS.search(text) or type(value) in LITERALS:
        return text
    if depth > 4:
        return "..."
    if isinstance(value, dict):
        pairs = (f"{shown(key, depth + 1)}: {shown(value[key], depth + 1)}" for key in value)
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, (*SEQUENCES, *SETS)):
        items = ", ".join(shown(item, depth + 1) for item in value)
        if type(value) is tuple:
            return f"({items},)" if len(value) == 1 else f"({items})"
        return f"[{items}]" if type(value) is list else f"{type(value).__qualname__}([{items}])"
    return with_fields(value, depth)


@ensure(lambda value, result: all(f"{name}=" in result for name in fields_of(value)), "Each field")
def with_fields(value: object, depth: int = 0) -> str:
    """Write an object by its fields, whatever its ``repr`` leaves out."""
    fields = [f" {name}={shown(field, depth + 1)}" for name, field in fields_of(value).items()]
    return f"<{type(value).__qualname__}{','.join(fields)}>"


@ensure(lambda values, result: result >= set(map(id, values)), "The values themselves too")
def ids_within(values: Collection[object]) -> set[int]:
    """Give the ids of some values, and of all that they hold at any depth."""
    found: set[int] = set()
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        if id(value) in found:
            continue
        found.add(id(value))
        if isinstance(value, dict):
            waiting += value.values()
        elif isinstance(value, (*SEQUENCES, *SETS)):
            waiting += value
        waiting += fields_of(value).values()
    return found
