"""Finds what a module offers to test."""

import inspect
from dataclasses import replace
from enum import Enum
from types import ModuleType
from typing import Any

from crabcards import contracts
from crabcards.contracts import ensure
from crabcards.generation.targets.classes import constructor_of, constructors_in, members_of
from crabcards.generation.targets.origins import is_handwritten, is_ours
from crabcards.generation.targets.target import Target, TargetKind, dispatched_to, has_clauses


@ensure(
    lambda result: all(
        member in result
        for cls in result
        for member in vars(cls).values()
        if inspect.isclass(member) and member.__module__ == cls.__module__
    ),
    "No nested class is left out",
)
def classes_of(module: ModuleType) -> list[type]:
    """Return the classes that the module defines, nested ones too."""
    found: list[type] = []
    spaces: list[Any] = [module]
    for space in spaces:  # This list grows by each class that is found.
        for value in vars(space).values():
            is_own_class = inspect.isclass(value) and value.__module__ == module.__name__
            if is_own_class and value not in found:
                found.append(value)
                spaces.append(value)
    return found


def _checks_assignments(cls: Any) -> bool:
    """Tell whether a class can be assigned to, and has invariants that are checked then."""
    is_frozen = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    is_checked = contracts.bare(cls.__setattr__) is not cls.__setattr__
    return (
        is_checked
        and bool(contracts.invariants(cls))
        and not is_frozen
        and not issubclass(cls, tuple)
    )


def _is_checked(target: Target) -> bool:
    """Tell whether a call is checked, by clauses of its own or by its class's invariants."""
    is_surrounded = contracts.bare(target.function) is not target.function
    if has_clauses(target.function) or (is_surrounded and target.kind is not TargetKind.FUNCTION):
        return True
    may_assign = target.kind in (
        TargetKind.METHOD,
        TargetKind.SETTER,
    ) and not target.attribute.startswith("_")
    return may_assign and _checks_assignments(target.owner)


def _is_tested_elsewhere(target: Target, cls: type) -> bool:
    """Tell whether ``cls`` inherits this target, and its test in the base class is enough."""
    if target.name == target.defining_name:
        return False
    member = inspect.getattr_static(cls, target.attribute, None)
    if target.kind is TargetKind.FUNCTION and isinstance(member, staticmethod):
        return target.attribute not in vars(cls)
    ours = [base for base in cls.__mro__ if is_ours(base)]
    if not (ours and is_handwritten(target.function) and is_ours(target.function)):
        return False
    # Our own methods are tested already, unless they must keep an invariant of the subclass.
    has_more = len(contracts.invariants(cls)) > len(contracts.invariants(ours[0]))
    return not (
        has_more and target.kind is TargetKind.METHOD and not target.attribute.startswith("_")
    )


def _targets_in(cls: type) -> list[Target]:
    """Return the constructors, methods and properties of a class that need a test."""
    if issubclass(cls, Enum):
        constructors = []  # Calling the class only looks up a member.
    else:
        constructors = [
            replace(
                constructor_of(cls), function=function, attribute=inspect.unwrap(function).__name__
            )
            for function in constructors_in(cls)
            if has_clauses(function)
        ]
        if contracts.invariants(cls) and constructor_of(cls) not in constructors:
            constructors.insert(0, constructor_of(cls))
    targets = [*constructors, *filter(_is_checked, members_of(cls))]
    return [target for target in targets if not _is_tested_elsewhere(target, cls)]


def targets_of(module: ModuleType) -> dict[str, Target]:
    """Return each target in a module whose calls a contract checks, by the id of its test."""
    targets = [
        Target(value, name)
        for name, value in vars(module).items()
        if is_handwritten(value)
        and not inspect.ismethod(value)
        and inspect.unwrap(value).__module__ == module.__name__
        and (has_clauses(value) or dispatched_to(value))
    ]
    dispatched = [found for target in targets for found in dispatched_to(target.function)]
    targets = [
        target for target in targets if target.attribute != "_" or target.function not in dispatched
    ]
    for cls in classes_of(module):
        targets += _targets_in(cls)
    # Of the names that one function goes by, its own counts.
    aliases = [target for target in targets if target.name != target.defining_name]
    named = {(target.owner, target.function) for target in targets if target not in aliases}
    found = {
        target.name: target
        for target in targets
        if target not in aliases or (target.owner, target.function) not in named
    }
    for target in aliases:
        # What is inherited or renamed keeps a test under the name of its ``def`` too.
        is_own = is_handwritten(target.function) and target.function.__module__ == module.__name__
        if is_own and target.kind is not TargetKind.CONSTRUCTOR:
            found.setdefault(target.defining_name, target)
    return found
