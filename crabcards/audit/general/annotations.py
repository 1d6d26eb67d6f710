"""What an annotation says about the values that could stand in a result's place."""

from contextlib import suppress
from enum import Enum
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_type_hints

from crabcards.generation.targets.classes import mend_inherited_annotations
from crabcards.generation.targets.type_hints import Hint, class_of, is_union

# Calling one of these gives its simplest value.
_BUILT_IN = bool, int, float, str, bytes, NoneType, list, set, frozenset, dict


def _unwrapped(hint: Hint) -> Hint:
    """Return the type behind ``Annotated``, ``NewType`` or a ``type`` statement."""
    if class_of(hint) is Annotated:
        return _unwrapped(get_args(hint)[0])
    if type(hint).__name__ == "TypeAliasType":
        return _unwrapped(hint.__value__)
    return _unwrapped(hint.__supertype__) if hasattr(hint, "__supertype__") else hint


def alternatives(hint: Hint) -> list[Hint]:
    """Return the members of a union, or else the one type."""
    hint = _unwrapped(hint)
    if not is_union(hint):
        return [hint]
    return [found for member in get_args(hint) for found in alternatives(member)]


def alternative_for(value: object, hint: Hint) -> Hint:
    """Return the member of a union that a value belongs to, or ``Any`` if that cannot be told."""
    members = alternatives(hint)
    if len(members) == 1:
        return members[0]
    for member in members:
        if class_of(member) is Literal and value in get_args(member):
            return member
        with suppress(TypeError):  # A protocol or a type variable is no class to ask.
            if isinstance(value, class_of(member)):
                return member
    return Any


def simplest_values(hint: Hint) -> list[Any]:
    """Return plain values of a type, such as ``[0, None]`` for ``int | None``.

    A class of the user's gets none, unless it is an enum.
    """
    values: list[Any] = []
    for member in alternatives(hint):
        cls = class_of(member)
        if cls is Literal:
            values += get_args(member)
        elif cls is tuple and get_args(member) and ... not in get_args(member):
            parts = [simplest_values(part) for part in get_args(member)]
            values += [tuple(part[0] for part in parts)] if all(parts) else []
        elif isinstance(cls, type) and issubclass(cls, Enum):
            values += list(cls)[:1]
        elif cls in _BUILT_IN:
            values.append(cls())
    return values


def hints_in(annotated: Any) -> dict[str, Hint]:
    """Return the annotations of a class or a function, or none if some cannot be resolved."""
    mend_inherited_annotations(annotated)
    try:
        return get_type_hints(annotated)
    except (NameError, AttributeError, TypeError, SyntaxError):
        return {}
