"""Decides which functions of a module get which audit."""

import inspect
import re
import sys
from collections.abc import Collection
from types import ModuleType

from crabcards import Deck, InputError
from crabcards.contracts import Function, ensure
from crabcards.exercises.interface.operations import Operation
from crabcards.generation.targets.discovery import targets_of
from crabcards.generation.targets.origins import is_handwritten, is_user_code
from crabcards.generation.targets.target import Target, TargetKind, has_clauses

# What else a deck may be annotated as.
_DECKS = "list[int]", "List[int]", "Sequence[int]", "deque[int]", "tuple[int, ...]"


@ensure(
    lambda module, result: all(
        name in result or target.kind is TargetKind.CONSTRUCTOR or not has_clauses(target.function)
        for name, target in targets_of(module).items()
        if is_user_code(target.function)
    ),
    "Of the user's functions with clauses, only a generated constructor is left out",
)
def contracted_in(module: ModuleType) -> dict[str, Target]:
    """Give the functions of a module that have clauses, or that its invariants are checked on."""
    targets = targets_of(module)
    return {name: target for name, target in targets.items() if is_handwritten(target.function)}


@ensure(
    lambda function, result: vars(result).keys() >= inspect.unwrap(function).__globals__.keys(),
    "It has the names that the function sees",
)
def module_of(function: Function) -> ModuleType:
    """Give the module of a function, or a stand-in if it was never imported."""
    names = inspect.unwrap(function).__globals__
    module = sys.modules.get(function.__module__)
    if module is None or vars(module) is not names:
        module = ModuleType(str(function.__module__))
        vars(module).update(names)
    return module


@ensure(
    lambda function, result: [target.function for target in result.values()] == [function],
    "Just that function",
)
def targets_for(function: Function, module: ModuleType) -> dict[str, Target]:
    """Give the one target of a function or a method, by its name.

    :raises InputError: if it has no contract, or is a method of a class that its module lacks.
    """
    for name, target in contracted_in(module).items():
        if target.function is function and name == target.defining_name:
            return {name: target}
    is_method = "." in function.__qualname__.rpartition("<locals>.")[2]
    if is_method or not has_clauses(function):
        raise InputError(
            f"{function.__qualname__} has no contract, or its class is defined inside a function"
        )
    return {function.__name__: Target(function, function.__name__)}


@ensure(lambda operation, function, result: result or function is not operation.function, "Ours is")
def is_the_exercise(operation: Operation, function: Function) -> bool:
    """Tell whether a function has the exercise's parameters, and does not just share its name."""
    parameters = list(inspect.signature(function).parameters.values())
    required = [parameter for parameter in parameters if parameter.default is parameter.empty]
    if not len(required) <= len(operation.parameters) <= len(parameters):
        return False
    in_scope = getattr(inspect.unwrap(function), "__globals__", {})
    return all(
        _may_take(parameter, ours, in_scope)
        for parameter, ours in zip(parameters, operation.parameters.values(), strict=False)
    )


@ensure(
    lambda parameter, ours, result: result or parameter.annotation is not ours,
    "It takes what it is annotated with",
)
def _may_take(parameter: inspect.Parameter, ours: type, in_scope: Collection[str]) -> bool:
    """Tell whether a parameter seems meant for our class, or for the user's class of that name."""
    annotation = inspect.formatannotation(parameter.annotation)
    annotation = re.sub(r"[\w<>]+\.|['\"]", "", annotation)  # Without modules and quotes.
    if parameter.annotation is parameter.empty or annotation in ("Any", "Self"):
        is_so_named = parameter.name in (ours.__name__.lower(), "self")
        return ours is int or is_so_named or ours.__name__ in in_scope
    return not {ours.__name__, *(_DECKS if ours is Deck else ())}.isdisjoint(
        annotation.split(" | ")
    )
