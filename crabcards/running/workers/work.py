"""What a worker has left behind, and who is to blame if it ended early."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.reports.outcomes import NotJudged
from crabcards.running.workers.journal import Activity, LastStep

Message = TypeVar("Message")


@dataclass(frozen=True)
class Ended:
    """A worker's last message: their code has stopped it, or it cannot judge, or it is done."""

    cause: EarlyEnd | NotJudged | None = None


@invariant(
    lambda self: (
        self.last_step.activity is not Activity.OUR_OWN_WORK
        or not isinstance(self.early_end, EarlyEnd)
    ),
    "A worker that ends during our own work is not the user's fault",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Work:
    """The messages of one worker, and how it ended."""

    messages: Sequence[object]
    last_step: LastStep = field(default_factory=LastStep)
    #: An ``EarlyEnd`` is the fault of their code. None means that the job is done.
    early_end: EarlyEnd | NotJudged | None = None

    def messages_of(self, kind: type[Message]) -> list[Message]:
        """Return the messages of one class, in the order in which they were written."""
        return [message for message in self.messages if isinstance(message, kind)]


def work_of(messages: Sequence[object], step: LastStep, seen: EarlyEnd | None) -> Work:
    """Decide how a worker ended. ``seen`` is what the parent saw of its process."""
    causes = [message.cause for message in messages if isinstance(message, Ended)]
    if None in causes:
        return Work(messages, step)
    early_end = causes[0] if causes else seen or EarlyEnd(Reason.EXIT, "ends the process")
    if isinstance(early_end, EarlyEnd) and step.activity is Activity.OUR_OWN_WORK:
        cause = f"It is not judged, since crabcards stopped during its own work: {early_end.cause}"
        early_end = NotJudged(cause, is_our_fault=True)
    return Work(messages, step, early_end)
