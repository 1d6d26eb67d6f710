"""Decides which functions get which audit."""

import inspect
import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import crabcards
from crabcards import Deck, InputError
from crabcards.audit.specified.auditor import Specified
from crabcards.audit.specified.plans import PLANS
from crabcards.contracts import Function
from crabcards.exercises.interface.operations import Operation
from crabcards.exercises.interface.submission import OURS, Submission
from crabcards.generation.targets.discovery import targets_of
from crabcards.generation.targets.origins import is_handwritten
from crabcards.generation.targets.target import Target, has_clauses
from crabcards.generation.targets.untestable import untestable_in
from crabcards.reports.outcomes import OUR_PACKAGE, NotJudged

# What else a deck may be annotated as.
_DECKS = "list[int]", "List[int]", "Sequence[int]", "deque[int]", "tuple[int, ...]"


@dataclass(frozen=True)
class Selection:
    """The functions to audit in one module."""

    module: ModuleType
    #: By name, in the order of the report. A ``Target`` is for the general audit, and
    #: ``NotJudged`` stands for a contract in the source that no call can reach.
    functions: dict[str, Specified | Target | NotJudged]


def select(subject: ModuleType | Function, *, all_functions: bool) -> Selection:
    """Return the functions of a module, or the one function, each with the audit that it gets.

    :raises InputError: if a single function can get no audit.
    """
    module = subject if isinstance(subject, ModuleType) else _module_of(subject)
    # Our package itself imports some names only on demand.
    submission = Submission([OURS if module is crabcards else vars(module)])
    if isinstance(subject, ModuleType):
        targets = contracted_in(module)
        by_specified_name = _specified_in(module, submission)
    elif all_functions:
        name, target = _target_for(subject, module)
        targets = {name: target}
        by_specified_name = {name: subject} if name in PLANS else {}
    else:
        targets = {}
        by_specified_name = {_specified_name(subject, submission): subject}

    functions: dict[str, Specified | Target | NotJudged] = {}
    for name, function in by_specified_name.items():
        # Among all functions, `play` may well be about something else.
        if not all_functions or is_the_exercise(PLANS[name].operation, function):
            functions[name] = Specified(PLANS[name], function, submission)
    for name, target in targets.items():
        functions.setdefault(name, target)
    if all_functions and subject is module:
        for name, cause in untestable_in(module, targets_of(module).values()).items():
            functions.setdefault(name, NotJudged(cause))
    return Selection(module, functions)


def contracted_in(module: ModuleType) -> dict[str, Target]:
    """Return, by name, the functions of a module that have clauses or must keep an invariant."""
    targets = targets_of(module)
    return {name: target for name, target in targets.items() if is_handwritten(target.function)}


def is_our_file(path: Path) -> bool:
    """Tell whether a file is part of crabcards."""
    return path.resolve().is_relative_to(OUR_PACKAGE)


def _module_of(function: Function) -> ModuleType:
    """Return the module of a function, or a stand-in if it was never imported."""
    names = inspect.unwrap(function).__globals__
    module = sys.modules.get(function.__module__)
    if module is None or vars(module) is not names:
        module = ModuleType(str(function.__module__))
        vars(module).update(names)
    return module


def _specified_in(module: ModuleType, submission: Submission) -> dict[str, Function]:
    """Return the specified functions that a module has, without those that it imports from us."""
    file = getattr(module, "__file__", None)
    is_ours = file is not None and is_our_file(Path(file))
    found = {}
    for name, plan in PLANS.items():
        function = _look_up(name, submission)
        if function and (is_ours or function is not plan.function):
            found[name] = function
    return found


def _look_up(name: str, submission: Submission) -> Function | None:
    """Return the function with a name such as ``play`` or ``Stack.draw``, if there is one."""
    owner, _, method = name.partition(".")
    found = submission.names.get(owner)
    if method:
        found = getattr(found, method, None)
    return found if callable(found) else None


def _specified_name(function: Function, submission: Submission) -> str:
    """Return which of the seven a function is, by its name alone, or raise ``InputError``."""
    own_name = function.__qualname__
    has_self = "self" in inspect.signature(function).parameters
    for name in PLANS:
        if not f".{own_name}".endswith(f".{name}"):
            continue
        is_method = "." in name
        if is_method and _look_up(name, submission) is not function:
            raise InputError(f"{own_name} is not of its module's own class Stack")
        if is_method or not has_self:  # A method `Player.play` is not the function `play`.
            return name
    raise InputError(
        f"{own_name} is none of {', '.join(PLANS)}."
        " To audit it by running its body, pass all_functions=True"
    )


def _target_for(function: Function, module: ModuleType) -> tuple[str, Target]:
    """Return the name and the target of a function or a method, or raise ``InputError``."""
    for name, target in contracted_in(module).items():
        if target.function is function and name == target.defining_name:
            return name, target
    is_method = "." in function.__qualname__.rpartition("<locals>.")[2]
    if is_method or not has_clauses(function):
        raise InputError(
            f"{function.__qualname__} has no contract, or its class is defined inside a function"
        )
    return function.__name__, Target(function, function.__name__)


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
