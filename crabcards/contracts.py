"""Reads a function's clauses back from icontract. All use of its private parts is here."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from types import SimpleNamespace
from typing import Any, TypeAlias

from icontract._checkers import find_checker
from icontract._types import Contract

Clause: TypeAlias = Contract
Function: TypeAlias = Callable[..., Any]


def preconditions(function: Function) -> list[Clause]:
    """Give the preconditions, in the order in which they are checked."""
    groups = getattr(find_checker(function), "__preconditions__", [])
    return [clause for group in groups for clause in group]


def postconditions(function: Function) -> list[Clause]:
    """Give icontract's own list of the postconditions that are enabled."""
    return getattr(find_checker(function), "__postconditions__", [])


def invariants(cls: type) -> list[Clause]:
    """Give the invariants of a class."""
    return list(vars(cls).get("__invariants__", []))


def apply(condition: Function, values: Mapping[str, Any]) -> Any:
    """Call a lambda of a contract with those of ``values`` that it names."""
    names = condition.__code__.co_varnames[: condition.__code__.co_argcount]
    return condition(**{name: values[name] for name in names})


def old_values(
    function: Function, values: Mapping[str, Any], call: Function = apply
) -> SimpleNamespace:
    """Take the snapshots that the postconditions know as ``OLD``."""
    snapshots = getattr(find_checker(function), "__postcondition_snapshots__", [])
    return SimpleNamespace(**{each.name: call(each.capture, values) for each in snapshots})


def named(function: Function, arguments: Iterable[object]) -> dict[str, Any]:
    """Give ``arguments`` their parameters' names. A constructor's do not include ``self``."""
    parameters = _parameters(function)[function.__name__ == "__init__" :]
    given = dict(zip((each.name for each in parameters), arguments, strict=False))
    return {each.name: each.default for each in parameters} | given


@cache
def _parameters(function: Function) -> list[inspect.Parameter]:
    return list(inspect.signature(function).parameters.values())


def first_broken(clauses: Iterable[Clause], values: Mapping[str, Any]) -> Clause | None:
    """Give the first clause that does not hold, if there is one."""
    return next((clause for clause in clauses if not apply(clause.condition, values)), None)


def stated_error(clause: Clause, values: Mapping[str, Any]) -> Exception | None:
    """Give the error that the clause raises in place of icontract's, if it names one."""
    return apply(clause.error, values) if inspect.isfunction(clause.error) else None
