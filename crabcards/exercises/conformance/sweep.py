"""Tries thousands of forbidden calls of a constructor, too many to write a case for each."""

from collections.abc import Collection
from functools import partial

from crabcards.exercises.conformance.cases import Call, Case
from crabcards.exercises.conformance.runner import CaseRunner
from crabcards.exercises.interface.operations import Operation
from crabcards.running.boundary import Raised, call_theirs
from crabcards.running.workers.journal import Activity, Replay

# A step has its own time limit, so each holds only so many calls.
_CALLS_IN_A_STEP = 500


def unrefused(runner: CaseRunner, operation: Operation, settled: Collection[str]) -> list[Case]:
    """Return a case for the first forbidden list that is accepted, or refused in another way.

    Each refusal is compared with that of the first list, which is also a fixed example and so has
    been judged in full. The result is empty if all are alike.
    """
    if operation.examples is None or operation.examples.sweep is None:
        return []
    subject = runner.subject_of(Call(operation, ([],), is_forbidden=True))
    if subject in settled:
        return []
    their_class = runner.submission.names[operation.name]
    runner.journal.begin_case(Replay(runner.prelude))
    usual = None
    for place, cards in enumerate(operation.examples.sweep()):
        if place % _CALLS_IN_A_STEP == 0:
            runner.journal.begin_step(Activity.CALL, subject)
        ended = call_theirs(partial(their_class, list(cards)), also=(SystemExit,))
        refusal = None
        if isinstance(ended, Raised):
            refusal = type(ended.error), call_theirs(ended.error.__str__)
        usual = usual or refusal
        if refusal is None or refusal != usual:
            return [(Call(operation, (cards,), is_forbidden=True),)]
    return []
