"""Makes the example of a fault small, and sees that it shows in a file that was just loaded."""

import time
from collections.abc import Sequence
from dataclasses import replace

from crabcards import Stack
from crabcards.contracts import ensure
from crabcards.exercises.conformance.breaches import Breach
from crabcards.exercises.conformance.cases import Call, Case, is_well_formed, source_of
from crabcards.exercises.conformance.examples import value_of
from crabcards.exercises.conformance.runner import Runner
from crabcards.exercises.interface.clauses import first_broken
from crabcards.exercises.table import DEFINITIONS
from crabcards.samples.minimise import minimise

# An example with more earlier cases than this helps nobody.
_MOST_EARLIER_CASES = 100


@ensure(
    lambda runner, breach, result: (
        runner.subject_of(result.case[-1]) == runner.subject_of(breach.case[-1])
    ),
    "It counts for the same item or name",
)
def smallest(runner: Runner, breach: Breach, *, was_generated: bool) -> Breach:
    """Shrink the breach that the runner's last case has shown."""
    earlier = runner.history[:-1]
    if runner.loads_quickly:
        runner.reload()
    if not _again(runner, breach, breach.case):
        return _with_earlier_cases(runner, breach, earlier) if runner.loads_quickly else breach
    smaller = _with_smaller_values(runner, breach) if was_generated else breach
    smaller = _without_idle_calls(runner, smaller)
    if smaller.case == breach.case:
        return breach
    if runner.loads_quickly:
        runner.reload()
    return smaller if _again(runner, breach, smaller.case) else breach


@ensure(
    lambda runner, like, result: (
        result is None or runner.subject_of(result.case[-1]) == runner.subject_of(like.case[-1])
    ),
    "A breach of another item is no repeat",
)
def _again(runner: Runner, like: Breach, case: Case) -> Breach | None:
    """Run a case, and give its breach of the same item or name."""
    subject = runner.subject_of(like.case[-1])
    for breach in runner.breaches(case):
        if runner.subject_of(breach.case[-1]) == subject:
            return breach
    return None


@ensure(
    lambda breach, result: len(source_of(result.case)) <= len(source_of(breach.case)), "No longer"
)
def _with_smaller_values(runner: Runner, breach: Breach) -> Breach:
    # Only now, since a worker that grades is handed its cases and mostly does without Hypothesis.
    from crabcards.exercises.conformance.generated import shrink

    found = [breach]

    def fails(case: Case) -> bool:
        again = _again(runner, breach, case)
        if again:
            found.append(again)
        return again is not None

    definition = DEFINITIONS[breach.case[-1].operation.name]
    shrink(definition, runner.settings.seed, fails, runner.settings.timeout / 10)
    # Of two that are as long, Hypothesis holds the later to be the simpler.
    return min(reversed(found), key=lambda again: len(source_of(again.case)))


@ensure(
    lambda breach, result: set(result.case) <= set(breach.case) and result.label == breach.label,
    "Some of its calls, which break the same clause",
)
def _without_idle_calls(runner: Runner, breach: Breach) -> Breach:
    *earlier, last = breach.case
    found = [breach]

    def suffice(calls: list[Call]) -> bool:
        case = (*calls, last)
        again = _again(runner, breach, case) if can_stand_alone(case) else None
        if again is None or again.label != breach.label:
            return False
        found.append(again)
        return True

    minimise(earlier, suffice)
    return found[-1]


@ensure(lambda case, result: not result or is_well_formed(case), "Each variable is assigned first")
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


@ensure(lambda breach, result: result.case[-1] is breach.case[-1], "It ends with the same call")
def _with_earlier_cases(runner: Runner, breach: Breach, earlier: Sequence[Case]) -> Breach:
    """Find the earlier cases without which a fault does not show."""
    deadline = time.monotonic() + runner.settings.timeout / 4
    found: list[Breach] = []

    def suffice(cases: Sequence[Case]) -> bool:
        if found and time.monotonic() > deadline:
            return False
        runner.reload()
        for case in cases:
            runner.breaches(case)
        again = _again(runner, breach, breach.case)
        if again:
            found.append(again)
        return again is not None

    if suffice(earlier):
        needed = minimise(earlier, suffice)
        if found[-1].case == breach.case and len(needed) <= _MOST_EARLIER_CASES:
            calls = [call for case in needed for call in case]
            return replace(found[-1], case=(*calls, *breach.case))
    return replace(breach, got=f"{breach.got}, but only after many other calls, or by chance")
