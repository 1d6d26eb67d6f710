"""Decides a student's marks, from what one worker after another has found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.display import clipped
from crabcards.exercises.messages import notes_in, outcomes_in
from crabcards.reports.early_ends import EarlyEnd
from crabcards.reports.outcomes import CheckOutcome, Failed, NotJudged, Passed
from crabcards.running.workers.journal import Activity
from crabcards.running.workers.work import Work


class Missing(Failed):
    """The failure of an item of which nothing was found."""


MISSING = Missing("", "Is defined", got="it is missing")
_MARKS = {Passed: 1, Failed: 0, Missing: 0, NotJudged: None}
# Each statement that hangs costs a whole time limit.
_MAX_SKIPPED_STATEMENTS = 4
_MAX_NOTES = 10
_MAX_NOTE_LENGTH = 300


@invariant(
    lambda self: (
        self.error is not None
        or [failure.name for failure in self.failures]
        == [item for item, mark in self.items.items() if mark == 0]
    ),
    "Each lost point has its example, unless nothing could be read",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: (
        (self.total, self.out_of - self.total)
        == (list(self.items.values()).count(1), list(self.items.values()).count(0))
    ),
    "The total counts the passed items, out of the judged ones",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Grade:
    """One student's marks. The fields are its JSON keys."""

    student: str
    #: For each item 1 or 0, or None if it was not judged.
    items: dict[str, int | None]
    total: int
    out_of: int
    failures: list[Failed]
    notes: list[str]
    #: Why the submission could not be read.
    error: str | None = None
    #: What a platform knows the student by, and that platform.
    id: str | None = None
    platform: str | None = None


@dataclass(frozen=True)
class Skipped:
    """The steps in which a worker hung or crashed. The next worker leaves them out."""

    items: frozenset[str] = frozenset()
    #: Statements at the top level, each by its file and line.
    statements: frozenset[str] = frozenset()
    #: Whether to leave out running the files as a script.
    script: bool = False

    def count(self) -> int:
        """Return the number of steps."""
        return len(self.items) + len(self.statements) + int(self.script)


@dataclass(frozen=True)
class MarkSheet:
    """What is known of one submission so far."""

    items: tuple[str, ...]
    notes: tuple[str, ...] = ()
    outcomes: Mapping[str, CheckOutcome] = field(default_factory=dict)
    #: The outcome of each item that ends up without one of its own.
    default_outcome: Failed | NotJudged = MISSING
    skipped: Skipped = Skipped()
    #: Whether another worker would find nothing more.
    is_final: bool = False


@ensure(
    lambda sheet, work, result: all(
        outcome in (sheet.outcomes.get(item), outcomes_in(work).get(item))
        or (isinstance(outcome, Failed) and item in result.skipped.items)
        for item, outcome in result.outcomes.items()
        if not isinstance(outcome, NotJudged)
    ),
    "An item passes or fails only as some worker found, or for stopping one",
)
@ensure(
    lambda sheet, result: result.is_final or result.skipped.count() > sheet.skipped.count(),
    "The next worker has one more step to skip, so that grading ends",
)
def updated_sheet(sheet: MarkSheet, work: Work) -> MarkSheet:
    """Enter what a worker has found. A hang or a crash costs only the step in which it came."""
    found = outcomes_in(work)
    outcomes = dict(sheet.outcomes)
    for item in sheet.items:
        if outcome := found.get(item):
            outcomes[item] = outcome
    sheet = replace(sheet, outcomes=outcomes, notes=(*sheet.notes, *notes_in(work)))
    if isinstance(work.early_end, EarlyEnd):
        failure = work.last_step.blamed_for(work.early_end)
        return _after_stop(sheet, failure, work.last_step.activity)
    if isinstance(work.early_end, NotJudged):
        return replace(sheet, default_outcome=work.early_end, is_final=True)
    return replace(sheet, is_final=True)


def _after_stop(sheet: MarkSheet, failure: Failed, activity: Activity) -> MarkSheet:
    """Enter the hang or crash that has ended a worker, and decide whether another is to start."""
    step = failure.name
    before = sheet.skipped
    if step in sheet.items:
        outcomes = dict(sheet.outcomes)
        # If the worker stopped while it shrank a counterexample, that one says more.
        outcomes.setdefault(step, failure)
        sheet = replace(sheet, outcomes=outcomes)
        skipped = replace(before, items=before.items | {step})
    elif activity is Activity.STATEMENT and len(before.statements) < _MAX_SKIPPED_STATEMENTS:
        sheet = replace(sheet, notes=(*sheet.notes, f"{step} was skipped: {failure.got}"))
        skipped = replace(before, statements=before.statements | {step})
    elif activity is Activity.SCRIPT:
        # A file that fails as a script may still define what is asked for.
        sheet = replace(sheet, default_outcome=failure)
        skipped = replace(before, script=True)
    else:
        return replace(sheet, default_outcome=failure, is_final=True)
    # With nothing new to skip, another worker would stop in the same step.
    return replace(sheet, skipped=skipped, is_final=skipped == before)


@ensure(
    lambda result: None not in result.items.values() or len(result.notes) > 0,
    "A missing mark comes with a note",
)
def grade_of(student: str, sheet: MarkSheet, folder: str) -> Grade:
    """Return the marks. ``folder`` held the copy that was graded, and is left out of messages."""
    marks = {}
    failures = []
    causes = []
    for item in sheet.items:
        outcome = sheet.outcomes.get(item, sheet.default_outcome)
        marks[item] = _MARKS[type(outcome)]
        if isinstance(outcome, NotJudged):
            causes.append(outcome.cause)
        if isinstance(outcome, Failed):
            got = outcome.got.replace(f"{folder}/", "")
            # The copy is gone, so no line could run the example on it.
            failures.append(replace(outcome, name=item, got=got, reproduce=""))
    judged = [mark for mark in marks.values() if mark is not None]
    # The causes come on top of the limit, so that no other notes crowd them out.
    kept = [*list(dict.fromkeys(sheet.notes))[:_MAX_NOTES], *causes]
    notes = [clipped(note, _MAX_NOTE_LENGTH) for note in dict.fromkeys(kept)]
    return Grade(student, marks, sum(judged), len(judged), failures, notes)


def unreadable(student: str, items: Sequence[str], cause: str) -> Grade:
    """Return the marks of a submission in which there is nothing that could be run."""
    return Grade(student, dict.fromkeys(items, 0), 0, len(set(items)), [], [], cause)


def not_judged_grade(student: str, items: Sequence[str], outcome: NotJudged) -> Grade:
    """Return a row without marks, which has the cause as its note."""
    return Grade(student, dict.fromkeys(items), 0, 0, [], [outcome.cause])


def missing_in(grade: Grade) -> list[str]:
    """Return the items of which nothing was found."""
    return [failure.name for failure in grade.failures if isinstance(failure, Missing)]


def common_grade(grades: Mapping[str, Grade]) -> Grade:
    """Return the marks on which all choices of files agree, or else a row that is not judged.

    :param grades: the marks of each choice, under the names of its files.
    """
    first, *others = grades.values()
    if not others:
        return first
    if all(other.items == first.items for other in others):
        note = f"{' and '.join(grades)} could each be meant, and get the same marks."
        return replace(first, notes=[note, *first.notes])
    totals = [f"{name} gets {grade.total} of {grade.out_of}" for name, grade in grades.items()]
    cause = (
        f"Several files could be meant, and their marks differ: {', '.join(totals)}."
        " Keep only the one that counts, and grade again."
    )
    return not_judged_grade(first.student, list(first.items), NotJudged(cause))
