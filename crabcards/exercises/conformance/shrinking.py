"""Makes the example of a fault small, and sees that it shows in a file that was just loaded."""

import time
from collections.abc import Sequence
from dataclasses import replace

from crabcards import Stack
from crabcards.exercises.conformance.cases import Call, Case, is_well_formed, source_of
from crabcards.exercises.conformance.counterexamples import Counterexample
from crabcards.exercises.conformance.runner import CaseRunner
from crabcards.exercises.examples.example import value_of
from crabcards.exercises.interface.clauses import first_broken
from crabcards.exercises.table import DEFINITIONS
from crabcards.samples.minimise import minimise

# An example with more earlier cases than this helps nobody.
_MOST_EARLIER_CASES = 100


def smallest(
    runner: CaseRunner, counterexample: Counterexample, *, was_generated: bool
) -> Counterexample:
    """Shrink the counterexample that the runner's last case has shown."""
    earlier = runner.history[:-1]
    if runner.loads_quickly:
        runner.reload()
    if not _again(runner, counterexample, counterexample.case):
        return (
            _with_earlier_cases(runner, counterexample, earlier)
            if runner.loads_quickly
            else counterexample
        )
    smaller = _with_smaller_values(runner, counterexample) if was_generated else counterexample
    smaller = _without_idle_calls(runner, smaller)
    if smaller.case == counterexample.case:
        return counterexample
    if runner.loads_quickly:
        runner.reload()
    return smaller if _again(runner, counterexample, smaller.case) else counterexample


def _again(runner: CaseRunner, like: Counterexample, case: Case) -> Counterexample | None:
    """Run a case, and return its counterexample of the same item or name."""
    subject = runner.subject_of(like.case[-1])
    for counterexample in runner.counterexamples(case):
        if runner.subject_of(counterexample.case[-1]) == subject:
            return counterexample
    return None


def _with_smaller_values(runner: CaseRunner, counterexample: Counterexample) -> Counterexample:
    # Only now, since a worker that grades is handed its cases and mostly does without Hypothesis.
    from crabcards.exercises.conformance.generated import shrink

    found = [counterexample]

    def fails(case: Case) -> bool:
        again = _again(runner, counterexample, case)
        if again:
            found.append(again)
        return again is not None

    definition = DEFINITIONS[counterexample.case[-1].operation.name]
    shrink(definition, runner.settings.seed, fails, runner.settings.timeout / 10)
    # Of two that are as long, Hypothesis holds the later to be the simpler.
    return min(reversed(found), key=lambda again: len(source_of(again.case)))


def _without_idle_calls(runner: CaseRunner, counterexample: Counterexample) -> Counterexample:
    *earlier, last = counterexample.case
    found = [counterexample]

    def suffice(calls: list[Call]) -> bool:
        case = (*calls, last)
        again = _again(runner, counterexample, case) if can_stand_alone(case) else None
        if again is None or again.label != counterexample.label:
            return False
        found.append(again)
        return True

    minimise(earlier, suffice)
    return found[-1]


def can_stand_alone(case: Case) -> bool:
    """Tell whether each call is still allowed or forbidden as before, with others left out."""
    if not is_well_formed(case):
        return False
    stacks: dict[str, Stack] = {}
    for call in case:
        operation = call.operation
        arguments = [value_of(argument, stacks) for argument in call.arguments]
        guard = first_broken(operation.preconditions, operation.named(arguments))
        if call.is_forbidden != (guard is not None):
            return False
        if call.results:
            result = (Stack if operation.is_constructor else operation.function)(*arguments)
            parts = result if isinstance(result, tuple) else [result]
            stacks.update(zip(call.results, parts, strict=True))
    return True


def _with_earlier_cases(
    runner: CaseRunner, counterexample: Counterexample, earlier: Sequence[Case]
) -> Counterexample:
    """Find the earlier cases without which a fault does not show."""
    deadline = time.monotonic() + runner.settings.timeout / 4
    found: list[Counterexample] = []

    def suffice(cases: Sequence[Case]) -> bool:
        if found and time.monotonic() > deadline:
            return False
        runner.reload()
        for case in cases:
            runner.counterexamples(case)
        again = _again(runner, counterexample, counterexample.case)
        if again:
            found.append(again)
        return again is not None

    if suffice(earlier):
        needed = minimise(earlier, suffice)
        if found[-1].case == counterexample.case and len(needed) <= _MOST_EARLIER_CASES:
            calls = [call for case in needed for call in case]
            return replace(found[-1], case=(*calls, *counterexample.case))
    return replace(
        counterexample, got=f"{counterexample.got}, but only after many other calls, or by chance"
    )
