"""Runs one case on their code, and applies the library's own clauses to each call."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from crabcards import Deck, Split, Stack
from crabcards.exercises.conformance.cases import Call, Case
from crabcards.exercises.conformance.counterexamples import (
    NO_ERROR,
    NO_SIDE_EFFECT,
    Counterexample,
    NotRefused,
    leaving,
    stated_error,
    wrong_refusal,
)
from crabcards.exercises.examples.example import Variable, value_of
from crabcards.exercises.interface.clauses import Violation, first_broken
from crabcards.exercises.interface.kinds import KINDS, STACK, Conventions
from crabcards.running.boundary import Raised, TheirError, call_theirs, result_of

_PYTHONS_OWN = {int, float, bool, str, type(None)}
# Outside the boundary, since a slip in the source is ours. The same few calls come again and again.
_compiled = lru_cache(1024)(lambda source: compile(source, "<string>", "eval"))


def run_case(
    case: Case, conventions: Conventions, may_run: Callable[[int], bool] = lambda count: True
) -> list[Counterexample]:
    """Run a case on the classes and functions of ``conventions``, and return what goes wrong.

    It stops at the first broken clause, unless that is only the wrong answer to a query.
    ``may_run`` is asked before each call, with the number of calls up to and including that.
    """
    run = _CaseInProgress(conventions)
    counterexamples = []
    for count, call in enumerate(case, start=1):
        if not may_run(count):
            if call.operation.is_query or call.is_forbidden:
                continue  # No later call depends on it.
            break
        before = dict(run.stacks)
        try:
            if call.operation.is_query:
                run.ask(call)
            else:
                run.make(call)
            continue
        except Violation as raised:
            violation = raised
        except TheirError as their:
            violation = Violation(NO_ERROR, str(their.raised), their.raised.error)
        counterexamples.append(
            Counterexample(
                violation.label,
                case[:count],
                violation.got,
                before,
                is_unguarded=isinstance(violation, NotRefused),
                error=violation.error,
            )
        )
        if not call.operation.is_query or violation.label == NO_SIDE_EFFECT:
            break
    return counterexamples


class _CaseInProgress:
    """The variables of a running case, and for each a stack of ours with the right cards."""

    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        self.variables: dict[str, Any] = dict(conventions.names)
        self.stacks: dict[str, Stack] = {}

    def make(self, call: Call) -> None:
        """Make a call.

        :raises Violation: if it breaks a clause.
        :raises TheirError: if their code raises where it should not.
        """
        # The arguments are built from their source, so what runs is what the report shows.
        building = _compiled(f"[{', '.join(call.sources)}]")
        arguments = result_of(lambda: eval(building, self.variables))
        placeholders = {f"_{place}": argument for place, argument in enumerate(arguments)}
        calling = _compiled(call.operation.source.format(*placeholders))
        values = self._our_arguments(call)
        got: object
        if call.is_forbidden:
            got = _refusal(call, values, lambda: eval(calling, self.variables, placeholders))
        else:
            returned = result_of(lambda: eval(calling, self.variables, placeholders))
            got = self._judge_result(call, values, returned)
        self._check_stacks(got)
        for ours, theirs in zip(values.values(), arguments, strict=False):
            if isinstance(ours, Deck | Split):
                now = KINDS[type(ours)].read(theirs, self.conventions)
                if now != ours:
                    raise Violation(
                        NO_SIDE_EFFECT, f"{_shown(got)}, and an argument became {now!r}"
                    )

    def ask(self, query: Call) -> None:
        """Make a call that is a query. It raises as ``make`` does."""
        asking = _compiled(query.expression)
        answer = result_of(lambda: eval(asking, self.variables))
        stacks = [self.stacks[source] for source in query.sources]
        ours = query.operation.body(*stacks)
        # Most calls are queries, and the library's own answer needs no judging.
        if type(answer) is not type(ours) or answer != ours:
            answer = self._judge_result(query, self._our_arguments(query), answer)
        self._check_stacks(answer)

    def _our_arguments(self, call: Call) -> dict[str, Any]:
        return call.operation.named(value_of(argument, self.stacks) for argument in call.arguments)

    def _judge_result(self, call: Call, values: dict[str, Any], returned: Any) -> object:
        """Hold what a valid call returned to the postconditions, and return it as our value."""
        operation = call.operation
        old = {snapshot.label: snapshot.evaluate(values) for snapshot in operation.snapshots}
        result: Any = operation.returns.read(returned, self.conventions)
        their_parts = returned if isinstance(result, tuple) else [returned]
        our_parts = self._with_same_aliasing(call, their_parts, result)
        result = tuple(our_parts) if isinstance(result, tuple) else our_parts[0]
        if operation.snapshots:  # The operands may have changed.
            values = self._our_arguments(call)
        name_of_result = "self" if operation.is_constructor else "result"
        values = values | {"OLD": SimpleNamespace(**old), name_of_result: result}
        if _holds_their_objects(result):
            broken = result_of(lambda: first_broken(operation.postconditions, values))
        else:
            broken = first_broken(operation.postconditions, values)
        if broken:
            raise Violation(broken.label, leaving(_shown(result), self.stacks))

        for name, theirs, ours in zip(call.results, their_parts, our_parts, strict=False):
            self.variables[name] = theirs
            self.stacks[name] = ours
        return result

    def _with_same_aliasing(
        self, call: Call, their_parts: Sequence[Any], as_ours: Any
    ) -> list[Any]:
        """Return the parts of a result as our objects, and read the changed operands again.

        Each object of theirs gets one of ours, so that a clause can tell a new stack from an old.
        """
        our_parts = as_ours if isinstance(as_ours, tuple) else [as_ours]
        ours_by_id = dict(zip(map(id, their_parts), our_parts, strict=True))
        for argument in call.arguments:
            if call.operation.snapshots and isinstance(argument, Variable):
                theirs = self.variables[argument.name]
                now = STACK.read(theirs, self.conventions)
                self.stacks[argument.name] = ours_by_id.setdefault(id(theirs), now)
        return [ours_by_id[id(part)] for part in their_parts]

    def _check_stacks(self, got: object) -> None:
        """Raise ``Violation`` if a stack of theirs does not hold what it should."""
        for name, ours in self.stacks.items():
            if self.conventions.cards_in(self.variables[name]) != list(ours._cards):
                now = {
                    key: STACK.read(self.variables[key], self.conventions) for key in self.stacks
                }
                raise Violation(NO_SIDE_EFFECT, leaving(_shown(got), now))


def _refusal(call: Call, values: Mapping[str, Any], their_call: Callable[[], Any]) -> Raised:
    """Make a forbidden call, and return the exception with which it is rightly refused."""
    guard = first_broken(call.operation.preconditions, values)
    assert guard is not None, "the case is out of step with our own stacks"
    outcome = call_theirs(their_call, also=(SystemExit,))
    raised = outcome if isinstance(outcome, Raised) else None
    if violation := wrong_refusal(guard.label, stated_error(guard, values), raised):
        raise violation
    assert raised is not None
    return raised


def _holds_their_objects(value: object) -> bool:
    """Tell whether using a result would run their code, such as an ``__eq__``."""
    if isinstance(value, tuple):
        return any(map(_holds_their_objects, value))
    if isinstance(value, list):
        return type(value) is not list or not _PYTHONS_OWN.issuperset(map(type, value))
    return False


def _shown(got: object) -> str:
    if isinstance(got, Raised):
        return str(got)
    # Python refuses to write a huge integer, and that is their result's doing too.
    is_theirs = _holds_their_objects(got) or isinstance(got, int | list | tuple)
    return result_of(lambda: repr(got)) if is_theirs else repr(got)
