"""What a worker that checks or grades tells the parent."""

from dataclasses import dataclass

from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.reports.outcomes import CheckOutcome, Failed, NotJudged
from crabcards.running.workers.work import Work


@invariant(
    lambda self: not isinstance(self.outcome, Failed) or self.outcome.name == self.name,
    "A failure carries the name that was judged",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Judged:
    """The outcome of an item or a function so far. A later message replaces it."""

    name: str
    #: None says that the file defines the name, and that an outcome is still to come.
    outcome: CheckOutcome | None


@dataclass(frozen=True)
class Unguarded:
    """Their function or class accepts a call that the precondition with this label forbids."""

    name: str
    label: str


@dataclass(frozen=True)
class Note:
    """A remark for the report, on which no outcome depends."""

    text: str


def outcomes_in(work: Work) -> dict[str, CheckOutcome | None]:
    """Return the last outcome of each name, or None if the worker did not get that far."""
    return {message.name: message.outcome for message in work.messages_of(Judged)}


def notes_in(work: Work) -> list[str]:
    """Return the remarks, and the causes of what was not judged, each once."""
    notes = []
    for message in work.messages:
        match message:
            case Note(text) | Judged(outcome=NotJudged(cause=text)):
                notes.append(text)
    if isinstance(work.early_end, NotJudged):
        notes.append(work.early_end.cause)
    return list(dict.fromkeys(notes))
