"""What is really called for a target: an override, a registered function, or one overload."""

import inspect
from dataclasses import replace
from typing import get_overloads

from crabcards import contracts
from crabcards.generation.cache import cached
from crabcards.generation.errors import CannotBuild
from crabcards.generation.targets.classes import concrete_classes, constructor_of, targets_named
from crabcards.generation.targets.target import Target, TargetKind, dispatched_to, has_clauses


@cached
def overloads_of(target: Target) -> list[Target]:
    """Return the target once for each ``@overload``, or as it is if it has none."""
    overloads = get_overloads(target.function) if inspect.isfunction(target.function) else []
    found = [replace(target, overload=stub) for stub in filter(inspect.isfunction, overloads)]
    return found or [target]


def implementations_of(target: Target) -> list[Target]:
    """Return what to call for a target. An abstract one is tested through the subclasses."""
    owner = target.owner
    if owner is None:
        registered = [replace(target, function=found) for found in dispatched_to(target.function)]
        if registered and not has_clauses(target.function):
            return registered
        return [target, *registered]
    # A second call of ``__post_init__`` is none that a dataclass must expect.
    is_construction = target.kind is TargetKind.CONSTRUCTOR and inspect.isabstract(owner)
    if is_construction or target.attribute == "__post_init__":
        found = [constructor_of(cls) for cls in concrete_classes(owner)]
    elif getattr(target.function, "__isabstractmethod__", False):
        overrides = [
            override
            for cls in concrete_classes(owner)
            for override in targets_named(target.attribute, cls)
            if override.kind is target.kind
            and not getattr(override.function, "__isabstractmethod__", False)
        ]
        found = [override for override in overrides if _keeps_clauses(override, target)]
        if overrides and not found:
            raise CannotBuild(
                f"{target.name} is abstract, and no subclass inherits its contracts."
                f" Derive {owner.__qualname__} from icontract.DBC"
            )
    else:
        return [target]
    if not found:
        raise CannotBuild(
            f"{owner.__qualname__} is abstract, and no subclass of it has been imported."
            f" Import one in the test file, or leave this out: skip=[{target.name!r}]"
        )
    return found


def _keeps_clauses(override: Target, abstract: Target) -> bool:
    """Tell whether an override inherits the clauses of an abstract method."""
    return _conditions(abstract) <= _conditions(override)


def _conditions(target: Target) -> set[contracts.Function]:
    clauses = contracts.preconditions(target.function) + contracts.postconditions(target.function)
    return {clause.condition for clause in clauses}
