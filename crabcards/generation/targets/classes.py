"""What a class offers to call: its constructor, its methods, and its subclasses."""

import inspect
import typing
from functools import cached_property
from typing import Any

from crabcards import contracts
from crabcards.contracts import Function, ensure, require
from crabcards.generation.cache import cached
from crabcards.generation.targets.origins import (
    from_a_value,
    from_nothing,
    is_handwritten,
    is_user_code,
)
from crabcards.generation.targets.target import (
    VARIADIC,
    Target,
    TargetKind,
    has_clauses,
    parameters_of,
    signature_of,
)

# A subclass of one of these that has no constructor is built from one such value.
_BUILT_FROM_A_VALUE = int, float, str, bytes, list, tuple, set, frozenset, dict
# From Python 3.14, the last two compute a class's annotations.
_NO_MEMBERS = "__init__", "__new__", "__annotate__", "__annotate_func__"


def _constructor_named(name: str, cls: type) -> Function | None:
    """Return the user's ``__init__`` or ``__new__``, past any that only passes arguments on."""
    found = [getattr(base, name) for base in cls.__mro__ if name in vars(base)]
    found = list(filter(is_user_code, found))
    for function in found:
        _, *parameters = signature_of(function).parameters.values()
        if not parameters or not all(
            parameter.kind in VARIADIC and parameter.annotation in (parameter.empty, Any, "Any")
            for parameter in parameters
        ):
            return typing.cast(Function, function)
    return None


def mend_inherited_annotations(annotated: Any) -> None:
    """Make the annotations of a class and its bases readable. Anything else is left as it is."""
    for base in getattr(annotated, "__mro__", ()):
        contracts.mend_annotations(base)


def constructors_in(cls: type) -> list[Function]:
    """Return the ``__init__`` and the ``__new__`` that a call of the class runs, if it has them."""
    mend_inherited_annotations(cls)  # A dataclass's signature is made of them.
    found = _constructor_named("__init__", cls), _constructor_named("__new__", cls)
    return [function for function in found if function is not None]


@cached
def constructor_of(cls: type) -> Target:
    """Return the target that builds an instance."""
    for function in constructors_in(cls):
        return Target(function, inspect.unwrap(function).__name__, TargetKind.CONSTRUCTOR, cls)
    stand_in = from_a_value if issubclass(cls, _BUILT_FROM_A_VALUE) else from_nothing
    return Target(stand_in, "__init__", TargetKind.CONSTRUCTOR, cls)


@cached
def built_from(target: Target) -> type | None:
    """Return ``int`` for the constructor that a subclass inherits from ``int``, and so on.

    Return None for any other target.
    """
    if target.owner is None or target.function is not from_a_value:
        return None
    return next(base for base in _BUILT_FROM_A_VALUE if issubclass(target.owner, base))


@cached
def guards_of(target: Target) -> list[Function]:
    """Return the functions whose preconditions a call must meet. A class may have two."""
    if target.kind is TargetKind.CONSTRUCTOR and target.owner is not None:
        return list(dict.fromkeys([target.function, *constructors_in(target.owner)]))
    return [target.function]


@require(lambda name: name not in ("__init__", "__new__"), "No constructor", enabled=True)
def targets_named(name: str, owner: type) -> list[Target]:
    """Return the targets behind one attribute of a class. A property has up to three."""
    member = inspect.getattr_static(owner, name, None)
    sides: dict[TargetKind, Any]
    if isinstance(member, property):
        sides = {
            TargetKind.GETTER: member.fget,
            TargetKind.SETTER: member.fset,
            TargetKind.DELETER: member.fdel,
        }
    elif isinstance(member, cached_property):
        sides = {TargetKind.GETTER: member.func}
    elif isinstance(member, staticmethod | classmethod):
        sides = {TargetKind.FUNCTION: member.__get__(None, owner)}
    else:
        sides = {TargetKind.METHOD: member}
    return [Target(side, name, kind, owner) for kind, side in sides.items() if is_handwritten(side)]


def overridden_by(target: Target) -> list[Target]:
    """Return the methods of the same name in the base classes, the nearest first."""
    if target.owner is None or target.kind is TargetKind.CONSTRUCTOR:
        return []
    bases = target.owner.__mro__[1:]
    named = (found for base in bases for found in targets_named(target.attribute, base))
    return [found for found in named if found.kind is target.kind]


@cached
def members_of(cls: type) -> list[Target]:
    """Return the handwritten methods and properties of a class, its own before inherited ones."""
    names = dict.fromkeys(name for base in cls.__mro__ for name in vars(base))
    names = {name: None for name in names if name not in _NO_MEMBERS}
    return [target for name in names for target in targets_named(name, cls)]


@cached
def is_contracted(cls: type) -> bool:
    """Tell whether a class has a contract of any kind."""
    functions = [*constructors_in(cls), *(member.function for member in members_of(cls))]
    return bool(contracts.invariants(cls)) or any(map(has_clauses, functions))


def is_only_a_base(cls: type) -> bool:
    """Tell whether a class is abstract, or has subclasses and nothing to build it from."""
    has_subclasses = bool(type.__subclasses__(cls))
    if inspect.isabstract(cls):
        # A ``__new__`` that hands back its argument works in an abstract class too.
        return has_subclasses or _constructor_named("__new__", cls) is None
    if getattr(cls, "_is_protocol", False):
        return True
    constructor = constructor_of(cls)
    return (
        has_subclasses and constructor.function is from_nothing and not parameters_of(constructor)
    )


@ensure(
    lambda cls, result: all(cls in found.__mro__ and not is_only_a_base(found) for found in result),
    "Subclasses that can be built",
)
def concrete_classes(cls: type) -> list[type]:
    """Return ``[cls]``, or its subclasses that can be built if it is only a base."""
    if not is_only_a_base(cls):
        return [cls]
    below = map(concrete_classes, type.__subclasses__(cls))
    return list(dict.fromkeys(found for classes in below for found in classes))


def fits_protocol(cls: type, protocol: type) -> bool:
    """Tell whether a class has the methods, properties and annotated fields of a protocol."""
    if not getattr(protocol, "_is_protocol", False):
        return False
    parameters = parameters_of(constructor_of(cls))
    wanted = {member.attribute for member in members_of(protocol)}
    wanted |= set(inspect.get_annotations(protocol))
    offered = {*dir(cls), *inspect.get_annotations(cls), *parameters}
    return wanted <= offered
