"""Makes sense of what a worker has left behind, and decides who is to blame for an early end."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.exercises.conformance.cases import source_of
from crabcards.exercises.conformance.reproduction import reproduction
from crabcards.reports.outcomes import CheckOutcome, NotJudged
from crabcards.reports.verdicts import Failure, Finding, Trouble, Verdict
from crabcards.running.workers.journal import Activity, LastStep
from crabcards.running.workers.messages import (
    Audited,
    Ended,
    Found,
    Judged,
    Message,
    NotAudited,
    Note,
    Unavailable,
    Unguarded,
)


@invariant(
    lambda self: self.activity is not Activity.OUR_OWN_WORK,
    "Their code was running",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class StoppedByTheirCode:
    """Their code has ended a worker early: it hung, crashed, exited or could not be loaded."""

    activity: Activity
    verdict: Verdict
    failure: Failure


@invariant(
    lambda self: len(set(self.notes)) == len(self.notes), "No note twice", check_on=WHEN_BUILT
)
@dataclass(frozen=True)
class Work:
    """All that one worker has found."""

    #: For each name or item, its outcome, or None if the worker did not get that far.
    outcomes: dict[str, CheckOutcome | None] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    #: The preconditions that are not enforced, as "name: label".
    unguarded: list[str] = field(default_factory=list)
    #: The remarks, and the causes of what was not judged.
    notes: list[str] = field(default_factory=list)
    #: Why it ended early, if it did.
    early_end: StoppedByTheirCode | NotJudged | None = None
    #: The names that stay undefined for want of a module, each with that module.
    unavailable: dict[str, str] = field(default_factory=dict)
    #: The contracted functions that an audit left out.
    not_audited: tuple[str, ...] = ()


@ensure(
    lambda messages, step, result: (
        not isinstance(result, NotJudged)
        or step.activity is Activity.OUR_OWN_WORK
        or Ended(result) in messages
    ),
    "While their code runs, only what the worker reports excuses it",
)
@ensure(
    lambda step, result: (
        not isinstance(result, StoppedByTheirCode)
        or (result.activity, result.failure.name) == (step.activity, step.name)
    ),
    "The blame is on the step that was running",
)
@ensure(
    lambda messages, trouble, result: (
        not isinstance(result, StoppedByTheirCode)
        or any(isinstance(message, Ended) for message in messages)
        or result.verdict is (trouble.verdict if trouble else Verdict.EXIT)
    ),
    "Without a last word from the worker, the verdict is what the parent saw",
)
@ensure(
    lambda messages, result: (result is None) == (Ended() in messages),
    "Only a worker that says so is done",
)
@ensure(
    lambda step, result: (
        step.activity is not Activity.OUR_OWN_WORK or not isinstance(result, StoppedByTheirCode)
    ),
    "Nobody is blamed for what happens during our own work",
)
def early_end_of(
    messages: Sequence[Message], step: LastStep, trouble: Trouble | None
) -> StoppedByTheirCode | NotJudged | None:
    """Tell why a worker ended early. ``trouble`` is what the parent saw of its process."""
    if Ended() in messages:
        return None
    last_words = [message.cause for message in messages if isinstance(message, Ended)]
    cause = last_words[0] if last_words else trouble
    if isinstance(cause, NotJudged):
        return cause
    cause = cause or Trouble(Verdict.EXIT, "ends the process")
    if step.activity is Activity.OUR_OWN_WORK:
        return NotJudged(
            f"It is not judged, since crabcards stopped during its own work: {cause.cause}",
            is_our_fault=True,
        )
    command = reproduction(step.prelude, step.calls) if step.prelude else ""
    return StoppedByTheirCode(
        step.activity, cause.verdict, cause.at(step.name, source_of(step.calls), command)
    )


@ensure(
    lambda messages, result: (
        {name for name, outcome in result.outcomes.items() if outcome is None}
        == {message.name for message in messages if isinstance(message, Found)}
        - {message.subject for message in messages if isinstance(message, Judged)}
    ),
    "Unfinished is just what was found and never judged",
)
@ensure(
    lambda messages, result: all(
        message.text in result.notes for message in messages if isinstance(message, Note)
    ),
    "Every remark is among the notes",
)
@ensure(
    lambda messages, result: (
        {subject: outcome for subject, outcome in result.outcomes.items() if outcome}
        == {message.subject: message.outcome for message in messages if isinstance(message, Judged)}
    ),
    "Each subject has the last outcome that was sent for it, and no other has one",
)
@ensure(
    lambda messages, result: (
        result.findings == [message.finding for message in messages if isinstance(message, Audited)]
    ),
    "Every finding, in order",
)
@ensure(lambda early_end, result: result.early_end is early_end, "It keeps the early end")
@ensure(
    lambda result: all(
        outcome.cause in result.notes
        for outcome in [*result.outcomes.values(), result.early_end]
        if isinstance(outcome, NotJudged)
    ),
    "Whatever is not judged has its cause among the notes",
)
def work_of(messages: Sequence[Message], early_end: StoppedByTheirCode | NotJudged | None) -> Work:
    """Sort a worker's messages by what they say."""
    outcomes: dict[str, CheckOutcome | None] = {}
    findings = []
    unguarded = []
    notes = []
    unavailable = {}
    not_audited: tuple[str, ...] = ()
    for message in messages:
        match message:
            case Found(name):
                outcomes.setdefault(name, None)
            case Judged(subject, outcome):
                outcomes[subject] = outcome
                if isinstance(outcome, NotJudged):
                    notes.append(outcome.cause)
            case Audited(finding):
                findings.append(finding)
            case NotAudited(names):
                not_audited = names
            case Unguarded(name, label):
                unguarded.append(f"{name}: {label}")
            case Note(text):
                notes.append(text)
            case Unavailable(name, module):
                unavailable[name] = module
    if isinstance(early_end, NotJudged):
        notes.append(early_end.cause)
    unguarded = list(dict.fromkeys(unguarded))
    notes = list(dict.fromkeys(notes))
    return Work(outcomes, findings, unguarded, notes, early_end, unavailable, not_audited)
