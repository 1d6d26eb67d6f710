"""Decides whether what their code did in one call breaks a clause, and says what was expected."""

import inspect
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass

from crabcards import Stack
from crabcards.contracts import WHEN_BUILT, Clause, ensure, invariant, require
from crabcards.exercises.conformance.cases import Call, Case, source_of
from crabcards.exercises.conformance.reproduction import program_for
from crabcards.exercises.interface.clauses import Broken
from crabcards.exercises.interface.submission import OURS
from crabcards.reports.outcomes import Failed
from crabcards.running.boundary import Raised, as_raised, call_theirs
from crabcards.running.python.commands import python_command

NO_ERROR = "Raises nothing on valid input"
NO_SIDE_EFFECT = "Nothing else changes"


class NotRefused(Broken):
    """Their code accepts what a precondition forbids, where no error is specified for that."""


@invariant(
    lambda self: self.case[-1].is_forbidden or not self.is_unguarded,
    "Only a forbidden call lacks a guard",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Breach:
    """A broken clause, and the calls up to the one that broke it."""

    label: str
    case: Case
    got: str
    #: The stacks as they were before that call.
    stacks: Mapping[str, Stack]
    #: It accepted a forbidden call, which is a failure only in a strict check.
    is_unguarded: bool = False


@ensure(
    lambda guard, result: (result is None) == (guard.error is None),
    "An error if the specification states one, and only then",
)
def stated_error(guard: Clause, values: Mapping[str, object]) -> Exception | None:
    """Give the exception with which our own code refuses these values, if it is specified."""
    if guard.error is None:
        return None
    parameters = inspect.signature(guard.error).parameters
    error: Exception = guard.error(**{name: values[name] for name in parameters})
    return error


@ensure(
    lambda stated, raised, result: (
        isinstance(result, NotRefused) == (raised is None and stated is None)
    ),
    "It merely lacks a guard just if it accepts, and no error is specified",
)
@ensure(
    lambda stated, raised, result: stated is not None or raised is None or result is None,
    "Where no error is specified, any will do",
)
@ensure(
    lambda stated, raised, result: (
        result is not None or stated is None or isinstance(raised.error, type(stated))
    ),
    "An error of another type than the specified one is a breach",
)
@ensure(
    lambda label, result: result is None or result.label == label,
    "A breach is of the guard's own clause",
)
@ensure(lambda raised, result: raised is not None or result is not None, "Accepting is a breach")
def wrong_refusal(label: str, stated: Exception | None, raised: Raised | None) -> Broken | None:
    """Judge how their code answered a forbidden call. Without a stated error, any will do."""
    if raised is None:
        kind = NotRefused if stated is None else Broken
        return kind(label, "no exception")
    if stated is None:
        return None
    message = call_theirs(lambda: str(raised.error))
    is_as_stated = isinstance(raised.error, type(stated)) and message == str(stated)
    return None if is_as_stated else Broken(label, str(raised))


@ensure(lambda shown, result: result.startswith(shown), "The result comes first")
@ensure(
    lambda shown, stacks, result: stacks or result == shown, "Without a stack, nothing is added"
)
@ensure(
    lambda stacks, result: all(f"{name} = {stack!r}" in result for name, stack in stacks.items()),
    "Each stack stands after its variable",
)
def leaving(shown: str, stacks: Mapping[str, Stack]) -> str:
    """Add to the text of a result what each variable holds afterwards."""
    variables = ", ".join(f"{name} = {stack!r}" for name, stack in stacks.items())
    return f"{shown}, leaving {variables}" if variables else shown


@ensure(
    lambda breach, result: result.startswith("raises ") == breach.case[-1].is_forbidden,
    "We raise on a forbidden call, and on no other",
)
@require(lambda breach: not breach.is_unguarded, "Something is specified", enabled=True)
def _what_we_do(breach: Breach) -> str:
    stacks = {name: copy(stack) for name, stack in breach.stacks.items()}
    try:
        shown = repr(eval(breach.case[-1].expression, {**OURS, **stacks}))
    except AssertionError as refusal:
        shown = as_raised(refusal)
    return leaving(shown, stacks)


@ensure(
    lambda breach, name, result: (result.name, result.clause) == (name, breach.label),
    "Lays the broken clause on that name",
)
@ensure(lambda breach, result: result.got[:99] == breach.got[:99], "Shows what their code did")
@ensure(
    lambda breach, result: result.input.endswith(breach.case[-1].expression),
    "The input ends with the call that went wrong",
)
def failure_of(breach: Breach, name: str, prelude: str) -> Failed:
    """Describe a breach of the item or definition ``name``. ``prelude`` loads the file."""
    return Failed(
        name,
        breach.label,
        input=source_of(breach.case),
        got=breach.got,
        expected="any exception" if breach.is_unguarded else _what_we_do(breach),
        reproduce=python_command(program_for(prelude, breach.case)),
    )


@ensure(lambda calls, result: set(result) <= set(calls), "Only calls that were made")
@ensure(
    lambda calls, breaches, result: (
        {call for call in calls if not call.is_forbidden} - set(result)
        <= {breach.case[-1] for breach in breaches}
    ),
    "A valid call is left out only after a breach in it",
)
@ensure(lambda result: not any(call.is_forbidden for call in result), "Only valid calls")
def accepted(calls: Sequence[Call], breaches: Sequence[Breach]) -> list[Call]:
    """Give the valid calls that their code has not refused as if they were forbidden."""
    refused = [one.case[-1] for one in breaches if one.got.startswith("raises AssertionError")]
    return [call for call in calls if not call.is_forbidden and call not in refused]
