"""Records what any value holds, so that a change to it shows without its own ``__eq__``."""

import sys
from collections import OrderedDict, deque
from collections.abc import Collection, Mapping
from enum import Enum
from functools import cached_property
from inspect import getattr_static
from types import MemberDescriptorType
from typing import Any

from crabcards.generation.calls.code import LITERALS
from crabcards.generation.targets.origins import is_user_class

SEQUENCES = list, tuple, deque, bytearray
SETS = set, frozenset
_PROPERTIES = cached_property, property


def is_numpy(value: Any) -> bool:
    """Tell whether this is an array or a scalar of NumPy, with numbers or truth values in it."""
    numpy: Any = sys.modules.get("numpy")
    if numpy is None or not isinstance(value, numpy.ndarray | numpy.generic):
        return False
    return value.dtype.kind in "biufc"


def fields_of(value: object) -> dict[str, Any]:
    """Return the attributes of an instance of a user's class, without the cached ones."""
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
        and not isinstance(getattr_static(cls, name, None), _PROPERTIES)
    }


def state_of(value: Any, around: tuple[int, ...] = (), *, only_public: bool = False) -> object:
    """Return a record of all that a value holds now. Equal contents give equal records.

    :param around: the ids of the values that hold this one, since it may hold them in turn.
    :param only_public: leave out the fields that start with an underscore, at any depth.
    """

    def of_part(part: Any) -> object:
        if type(part) in LITERALS:
            return type(part), part if part == part else "nan"
        return state_of(part, (*around, id(value)), only_public=only_public)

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
    elif is_numpy(value):  # Its ``repr`` may leave out elements.
        contents = value.shape, value.dtype.str, value.tobytes()
    elif isinstance(value, LITERALS):
        base: Any = next(base for base in LITERALS if isinstance(value, base))
        contents = base.__repr__(value)
    elif isinstance(value, Enum | type) or not is_user_class(type(value)):
        contents = repr(value)
    if type(value) in (*SEQUENCES, *SETS, dict):
        return type(value), contents, frozenset()
    fields = frozenset(
        (name, of_part(field))
        for name, field in fields_of(value).items()
        if not (only_public and name.startswith("_"))
    )
    return type(value), contents, fields


def is_only_filled(old: Any, new: Any) -> bool:
    """Tell from two states of a value whether it still holds all that it held.

    A dict or a list may have grown, and a field may be new or have been None.
    """
    if old in (new, state_of(None)):
        return True
    # The state of a literal has only two parts, and one that differs was replaced.
    match old, new:
        case (cls, old_contents, old_fields), (new_cls, contents, fields) if cls is new_cls:
            by_name = dict(fields)
            return _keeps(cls, old_contents, contents) and all(
                is_only_filled(state, by_name.get(name)) for name, state in old_fields
            )
    return False


def _keeps(cls: type, old_contents: Any, contents: Any) -> bool:
    if issubclass(cls, dict):
        return set(old_contents) <= set(contents)
    if issubclass(cls, list):
        contents = contents[: len(old_contents)]
    return bool(contents == old_contents)


def changed_since(states: Mapping[str, object], values: Mapping[str, Any]) -> list[str]:
    """Return the names of the values that no longer hold what ``states_of`` recorded."""
    return [name for name, state in states.items() if state_of(values[name]) != state]


def states_of(values: Mapping[str, Any]) -> dict[str, object]:
    """Return the state of each value, by its name."""
    return {name: state_of(value) for name, value in values.items()}


def differs(miss: Any, value: Any) -> bool:
    """Tell whether two values are unequal, and hold something different too."""
    try:
        is_equal = bool(miss == value)
    except Exception:  # Their `__eq__` may fail on a near miss.
        is_equal = False
    return not is_equal and state_of(miss) != state_of(value)


def values_within(values: Collection[object]) -> dict[int, object]:
    """Return some values, and all that they hold at any depth, by their ids."""
    found: dict[int, object] = {}
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        if id(value) in found:
            continue
        found[id(value)] = value
        if isinstance(value, dict):
            waiting += value.values()
        elif isinstance(value, (*SEQUENCES, *SETS)):
            waiting += value
        waiting += fields_of(value).values()
    return found
