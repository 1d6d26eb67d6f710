"""Decides which functions of a module get which audit."""

import inspect
import sys
from types import ModuleType

from icontract import ensure

from crabcards import Deck, InputError
from crabcards.checker.interface.operations import Operation
from crabcards.contracts import Function
from crabcards.generation.discovery import targets_of
from crabcards.generation.targets import Target, has_clauses, is_handwritten

# What else a deck may be annotated as.
_DECKS = "list[int]", "List[int]", "Sequence[int]", "deque[int]", "tuple[int, ...]"


@ensure(
    lambda module, result: result.keys() <= targets_of(module).keys(), "Those that tests call too"
)
@ensure(
    lambda result: all(is_handwritten(target.function) for target in result.values()),
    "No generated constructor, which has nowhere to put a postcondition",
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
    for parameter, ours in zip(parameters, operation.parameters.values(), strict=False):
        names = [ours.__name__, "Any", "Self", *(_DECKS if ours is Deck else ())]
        is_open = parameter.annotation is parameter.empty
        if not is_open and not any(name in str(parameter.annotation) for name in names):
            return False
    return True
