"""The items of each assignment, and a student's marks for them."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from icontract import ensure, invariant, require

from crabcards import InputError
from crabcards.checker.grading.students import Student, find_students, prepare
from crabcards.checker.process import Limits
from crabcards.checker.python import scripts
from crabcards.checker.python.children import import_path, in_parallel, work_on
from crabcards.checker.python.examiner import cases_for
from crabcards.checker.python.journal import SCRIPT, Event, Job, Task
from crabcards.checker.reports import Failure
from crabcards.contracts import WHEN_BUILT
from crabcards.display import clipped

_COMBAT = "Deck", "Split", "play_a_round", "play", "compute_score", "parse_lines"
_STACK = (
    "constructor",
    "constructor_refusals",
    "len",
    "str",
    "repr",
    "draw",
    "draw_refusal",
    "deal",
    "deal_refusal",
    "add",
)
#: For each assignment, the names that it asks for and its items.
ASSIGNMENTS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "stack": (("Stack",), _STACK),
    "combat": (_COMBAT, _COMBAT),
    "suits": (("suit_of",), scripts.ITEMS),
}
MISSING = Failure("", "Is defined", got="it is missing")
_MAX_SKIPPED_STATEMENTS, _MAX_NOTES = 4, 10


@invariant(
    lambda self: (
        [each.name for each in self.failures]
        == [item for item, mark in self.items.items() if mark == 0]
        or (self.error is not None and not self.failures)
    ),
    "Each lost point has its example, unless nothing could be read",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: (
        (self.total, self.out_of)
        == (
            sum(filter(None, self.items.values())),
            len(self.items) - [*self.items.values()].count(None),
        )
    ),
    "The total is out of the items that were judged",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Grade:
    """One student's marks. The fields are its JSON keys."""

    student: str
    #: For each item 1 or 0, or None if that could not be told.
    items: dict[str, int | None]
    total: int
    out_of: int
    failures: list[Failure]
    notes: list[str]
    #: Why the submission could not be read.
    error: str | None = None


@ensure(lambda student, result: result.student == student.name, "Of that student")
def grade_student(items: tuple[str, ...], job: Job, student: Student, limits: Limits) -> Grade:
    """Grade one submission, in a copy. After a hang or a crash, a new worker takes the rest."""
    results: dict[str, Failure | int | None] = {}
    with TemporaryDirectory() as scratch:
        try:
            files, notes = prepare(student, job.names, Path(scratch).resolve())
        except (InputError, OSError) as error:
            return Grade(student.name, dict.fromkeys(items, 0), 0, len(items), [], [], str(error))
        job, missing = (
            replace(job, files=tuple(files)),
            MISSING,
        )
        while True:
            work = work_on(job, limits, files[0].parent)
            results |= dict.fromkeys(work.of(Event.PASSED), 1) | dict.fromkeys(
                work.of(Event.UNDECIDED)
            )
            results |= work.of(Event.FAILED)
            notes += work.texts(Event.NOTE, Event.UNDECIDED)
            if not work.ending or (limits.cancel and limits.cancel.is_set()):
                break
            culprit = work.ending[1]
            if culprit.name in items:
                results.setdefault(culprit.name, culprit)
            elif (
                ", line " in culprit.name and len(job.fatal - set(items)) < _MAX_SKIPPED_STATEMENTS
            ):
                notes.append(f"{culprit.name} was skipped: {culprit.got}")
            else:
                missing = culprit
            if culprit.name in job.fatal or (missing is culprit and culprit.name != SCRIPT):
                break
            job = replace(job, settled=frozenset(results), fatal=job.fatal | {culprit.name})
    found = {item: results.get(item, missing) for item in items}
    # The copy is gone, so no line could run the example on it.
    failures = [
        replace(each, name=item, reproduce="", got=each.got.replace(f"{files[0].parent}/", ""))
        for item, each in found.items()
        if isinstance(each, Failure)
    ]
    marks = {item: 0 if isinstance(each, Failure) else each for item, each in found.items()}
    judged = [mark for mark in marks.values() if mark is not None]
    notes = [clipped(note, 300) for note in dict.fromkeys(notes)][:_MAX_NOTES]
    return Grade(student.name, marks, sum(judged), len(judged), failures, notes)


@ensure(
    lambda assignment, result: all(
        tuple(each.items) == ASSIGNMENTS[assignment][1] for each in result
    ),
    "All items",
)
@require(lambda assignment: assignment in ASSIGNMENTS, "One of the assignments", enabled=True)
def grade_class(
    assignment: str,
    paths: Sequence[Path],
    limits: Limits,
    seed: int,
    *,
    as_one: bool = False,
    ignored: Sequence[Path] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Grade]:
    """Grade everybody in ``paths`` on the same cases, or all of the paths ``as_one`` student."""
    names, items = ASSIGNMENTS[assignment]
    with TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        students = find_students(paths, scratch, as_one=as_one)
        students = [each for each in students if each.paths[0].resolve() not in ignored] or students
        cases = scratch / "cases"
        cases.write_bytes(
            pickle.dumps({name: pickle.dumps(cases_for(name, seed)) for name in names})
        )
        places = import_path(with_present_folder=False)
        job = Job(
            Task.GRADE, (cases,), names, limits.seconds, seed, import_path=places, cases=cases
        )
        return in_parallel(
            partial(grade_student, items, job),
            students,
            limits,
            lambda done: progress(done, len(students)),
        )
