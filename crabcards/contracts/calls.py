"""What icontract makes of one call: which precondition refuses it, and which clause it broke."""

import inspect
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from crabcards.contracts.clauses import (
    WHEN_BUILT,
    WRAPPERS,
    Clause,
    Function,
    clause_of,
    invariants,
    listed,
    preconditions,
)
from crabcards.contracts.decorators import ensure, invariant, require
from crabcards.contracts.private import Contract, checkers, find_checker
from crabcards.contracts.rehearsal import values_of

# The functions of icontract that call a postcondition or an invariant, which may raise.
_CHECKS = [
    checkers._assert_postconditions.__code__,
    checkers._assert_postconditions_async.__code__,
    checkers._assert_invariant.__code__,
]


@ensure(
    lambda function, result: (
        result is None or result.condition in [guard.condition for guard in preconditions(function)]
    ),
    "One of its preconditions",
)
def refusing_clause(
    function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Clause | None:
    """Give the precondition that would refuse this call, without making it or writing a message.

    A constructor's clause that names ``self`` is left out, since there is no instance yet.
    """
    if inspect.ismethod(function):
        args = [function.__self__, *args]
        function = function.__func__
    checker = find_checker(function)
    if checker is None:
        return None
    values = values_of(checker, args, kwargs)
    refusal = None
    for group in listed(function, "preconditions"):
        if checker.__name__ == "__init__":
            group = [contract for contract in group if "self" not in contract.condition_args]
        refusal = None
        for contract in group:
            answer = contract.condition(**checkers.select_condition_kwargs(contract, values))
            if inspect.iscoroutine(answer):
                answer = import_module("asyncio").run(answer)  # It is slow to import.
            if not answer:
                refusal = clause_of(contract)
                break
        if refusal is None:  # A call needs to meet only one group.
            break
    return refusal


@invariant(
    lambda self: any(
        self.clause.condition is clause.condition
        for cls in type(self.instance).__mro__
        for clause in invariants(cls)
    ),
    "An invariant of that instance",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True, eq=False)
class BrokenInvariant:
    """An invariant, and the instance on which it was false."""

    clause: Clause
    instance: Any


@ensure(
    lambda error, result: (
        not result or "icontract" in "".join(traceback.format_tb(error.__traceback__))
    ),
    "Only if icontract was at work",
)
def is_from_postcondition_or_invariant(error: BaseException) -> bool:
    """Tell whether ``error`` came from a postcondition or an invariant, whatever its type."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if frames and frames[-1].f_code in WRAPPERS and "result" in frames[-1].f_locals:
        return True
    return any(frame.f_code in _CHECKS for frame in frames)


@ensure(
    lambda error, result: result is None or is_from_postcondition_or_invariant(error),
    "Only of a contract's error",
)
def broken_invariant(error: BaseException) -> BrokenInvariant | None:
    """Tell which invariant was false, if that caused ``error``. One that raised was not false."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code is checkers._assert_invariant.__code__ and "check" in frame.f_locals:
            names = frame.f_locals
            return BrokenInvariant(clause_of(names["contract"]), names["instance"])
    return None


@require(lambda function: find_checker(function) is not None, "It has contracts", enabled=True)
@contextmanager
def noting_checks(function: Function) -> Iterator[list[str]]:
    """Give a list of what icontract does with the calls of ``function``.

    It gets "called" for each call, "asked" before the postconditions, and "held" after them.
    """
    events: list[str] = []
    called = Contract(lambda: events.append("called") is None)  # type: ignore[func-returns-value]
    asked = Contract(lambda: events.append("asked") is None)  # type: ignore[func-returns-value]
    held = Contract(lambda: events.append("held") is None)  # type: ignore[func-returns-value]
    groups = listed(function, "preconditions")
    clauses = listed(function, "postconditions")
    usual_groups, usual_clauses = list(groups), list(clauses)
    groups[:] = [[called, *group] for group in usual_groups or [[]]]
    clauses[:] = [asked, *usual_clauses, held] if usual_clauses else []
    try:
        yield events
    finally:
        groups[:] = usual_groups
        clauses[:] = usual_clauses
