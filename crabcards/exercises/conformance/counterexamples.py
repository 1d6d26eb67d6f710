"""A case on which their code breaks a clause, and how it is reported."""

import inspect
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass

from crabcards import Stack
from crabcards.contracts import WHEN_BUILT, Clause, ensure, invariant
from crabcards.exercises.conformance.cases import Case, source_of
from crabcards.exercises.conformance.reproduction import program_for
from crabcards.exercises.interface.clauses import Violation
from crabcards.exercises.interface.submission import OURS
from crabcards.reports.outcomes import Failed
from crabcards.running.boundary import Raised, as_raised, call_theirs
from crabcards.running.python.commands import python_command

NO_ERROR = "Raises nothing on valid input"
NO_SIDE_EFFECT = "Nothing else changes"


class NotRefused(Violation):
    """Their code accepts what a precondition forbids, where no error is specified for that."""


@invariant(
    lambda self: self.case[-1].is_forbidden or not self.is_unguarded,
    "Only a forbidden call can be unguarded",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Counterexample:
    """A broken clause, and the calls up to the one that broke it."""

    label: str
    case: Case
    got: str
    #: The stacks as they were before that call.
    stacks: Mapping[str, Stack]
    #: It accepted a forbidden call, which is a failure only in a strict check.
    is_unguarded: bool = False
    #: The exception of theirs that breaks the clause, if it is one that does.
    error: BaseException | None = None


def stated_error(guard: Clause, values: Mapping[str, object]) -> Exception | None:
    """Return the exception with which our own code refuses these values, if it is specified."""
    if guard.error is None:
        return None
    parameters = inspect.signature(guard.error).parameters
    error: Exception = guard.error(**{name: values[name] for name in parameters})
    return error


def wrong_refusal(label: str, stated: Exception | None, raised: Raised | None) -> Violation | None:
    """Return what is wrong with their answer to a forbidden call, or None if it is right.

    :param stated: the error that the specification asks for. If it is None, any will do.
    :param raised: what their code raised, or None if it accepted the call.
    """
    if raised is None:
        kind = NotRefused if stated is None else Violation
        return kind(label, "no exception")
    if stated is None:
        return None
    message = call_theirs(lambda: str(raised.error))
    is_as_stated = isinstance(raised.error, type(stated)) and message == str(stated)
    return None if is_as_stated else Violation(label, str(raised), raised.error)


def leaving(shown: str, stacks: Mapping[str, Stack]) -> str:
    """Return a result with the stacks after it, as in ``0, leaving a = Stack([])``."""
    variables = ", ".join(f"{name} = {stack!r}" for name, stack in stacks.items())
    return f"{shown}, leaving {variables}" if variables else shown


@ensure(
    lambda counterexample, result: (
        result.startswith("raises ") == counterexample.case[-1].is_forbidden
    ),
    "The library raises on a forbidden call, and on no other",
)
def _expected(counterexample: Counterexample) -> str:
    """Return, in words, what the library does in the last call."""
    stacks = {name: copy(stack) for name, stack in counterexample.stacks.items()}
    try:
        shown = repr(eval(counterexample.case[-1].expression, {**OURS, **stacks}))
    except AssertionError as refusal:
        shown = as_raised(refusal)
    return leaving(shown, stacks)


def failure_of(counterexample: Counterexample, name: str, prelude: str) -> Failed:
    """Return the failure of the item or function ``name``. ``prelude`` loads the file."""
    return Failed(
        name,
        counterexample.label,
        input=source_of(counterexample.case),
        got=counterexample.got,
        expected="any exception" if counterexample.is_unguarded else _expected(counterexample),
        reproduce=python_command(program_for(prelude, counterexample.case)),
    )
