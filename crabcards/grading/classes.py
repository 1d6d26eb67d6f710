"""Grades a class: each student's code in a copy, by as many workers as it takes."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from crabcards import InputError
from crabcards.exercises.conformance.examiner import cases_for
from crabcards.exercises.table import ASSIGNMENTS
from crabcards.grading.attempts import GradedFiles, grade_that_counts, submissions_to_try
from crabcards.grading.choices import Choice, broken_versions, choices_in
from crabcards.grading.job import GradeJob
from crabcards.grading.listing import readable
from crabcards.grading.marks import (
    Grade,
    MarkSheet,
    common_grade,
    grade_of,
    missing_in,
    not_judged_grade,
    unreadable,
    updated_sheet,
)
from crabcards.grading.notebooks import IPythonMissingError
from crabcards.grading.students import find_students
from crabcards.grading.submissions import SubmittedFiles
from crabcards.grading.uploads import Student
from crabcards.grading.workspace import Workspace, workspace_for
from crabcards.reports.outcomes import NotJudged, or_not_judged
from crabcards.running.copies import copy_of
from crabcards.running.limits import Limits
from crabcards.running.workers.starting import import_path, in_parallel, work_on

_NEEDS_IPYTHON = NotJudged(
    "Its notebook needs IPython, so it is not judged: install crabcards[notebooks]."
)


@dataclass(frozen=True)
class GradedClass:
    """A row for each student, and the files that belong to no row."""

    grades: list[Grade]
    left_out: list[str]


def grade_class(
    assignment: str,
    paths: Sequence[Path],
    limits: Limits,
    seed: int,
    *,
    platform: str | None = None,
    as_one: bool = False,
    ignored: Sequence[Path] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> GradedClass:
    """Grade everybody in ``paths`` on the same cases, or all of the paths ``as_one`` student."""
    with TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        roster = find_students(
            paths,
            ASSIGNMENTS[assignment],
            scratch,
            platform=platform,
            as_one=as_one,
            ignored=ignored,
        )
        cases = _save_cases(assignment, seed, scratch / "cases")
        places = import_path(with_present_folder=False)
        job = GradeJob(
            (), places, timeout=limits.seconds, seed=seed, assignment=assignment, cases=cases
        )
        grades = in_parallel(
            partial(_grade_student, job),
            roster.students,
            replace(limits, per_step=True),
            lambda done: progress(done, len(roster.students)),
        )
    return GradedClass(grades, [readable(str(file)) for file in roster.left_out])


def _save_cases(assignment: str, seed: int, folder: Path) -> Path:
    """Draw the cases once for the whole class, and save them in a new folder for the workers."""
    from crabcards.exercises.conformance.generated import storing_in

    folder.mkdir()
    for definition in ASSIGNMENTS[assignment].definitions:
        with storing_in(folder):
            cases = or_not_judged(partial(cases_for, definition, seed))
        # Without its file, each worker meets our fault itself, and says so where it matters.
        if not isinstance(cases, NotJudged):
            (folder / definition.name).write_bytes(pickle.dumps(cases))
    return folder


def _grade_student(job: GradeJob, student: Student, limits: Limits) -> Grade:
    """Grade one student. A fault of ours costs no mark, and does not end the class's run."""
    grade = or_not_judged(lambda: _grade_attempts(job, student, limits))
    if isinstance(grade, NotJudged):
        grade = not_judged_grade(student.name, ASSIGNMENTS[job.assignment].item_names, grade)
    notes = grade.notes
    if len({upload.attempt for upload in student.uploads}) > 1:
        notes = [*notes, "Of several attempts, the latest that holds the work is graded."]
    return replace(grade, notes=notes, id=student.id, platform=student.platform)


def _grade_attempts(job: GradeJob, student: Student, limits: Limits) -> Grade:
    """Grade the latest attempt that has work. An earlier one counts only for what that lacks."""
    assignment = ASSIGNMENTS[job.assignment]
    tries = []
    with TemporaryDirectory() as scratch:
        for submission in submissions_to_try(student, assignment, Path(scratch)):
            grade = _grade_files(job, student, submission, limits)
            tries.append(GradedFiles(list(submission.files), submission.errors, grade))
            if not grade.error and not missing_in(grade):
                break
    return grade_that_counts(tries)


def _grade_files(
    job: GradeJob, student: Student, submission: SubmittedFiles, limits: Limits
) -> Grade:
    """Grade each choice among the files, and return the marks on which they agree."""
    assignment = ASSIGNMENTS[job.assignment]
    # The student may import from their folder by its name.
    own_folder = student.uploads[0].path
    has_name = own_folder.is_dir() and own_folder.name.isidentifier()
    name = own_folder.name if has_name else "submission"
    with copy_of([]) as copy:
        try:
            workspace = workspace_for(submission, copy, name)
        except InputError as error:
            too_many = NotJudged(f"It is not judged, since {error}. Remove some, and grade again.")
            return not_judged_grade(student.name, assignment.item_names, too_many)
        except IPythonMissingError:
            return not_judged_grade(student.name, assignment.item_names, _NEEDS_IPYTHON)
        try:
            choices = choices_in(workspace, assignment)
        except InputError as error:
            return unreadable(student.name, assignment.item_names, str(error))
        broken = broken_versions(submission, workspace, assignment)
        grades = {}
        for choice in choices.as_scripts:
            grade = _grade_choice(job, student, workspace, choice, limits)
            # Only running it tells a script from a helper that could draw, and does not.
            if not missing_in(grade):
                grades[choice.name] = grade
        if not grades:
            for choice in choices.as_definitions:
                grades[choice.name] = _grade_choice(job, student, workspace, choice, limits)
    for file in broken:
        grades[file] = unreadable(student.name, assignment.item_names, "it cannot be read")
    return common_grade(grades)


def _grade_choice(
    job: GradeJob, student: Student, workspace: Workspace, choice: Choice, limits: Limits
) -> Grade:
    """Start one worker after another on a choice, until every item has its outcome."""
    job = replace(job, files=tuple(choice.files), top=workspace.top, scripts=tuple(choice.scripts))
    sheet = MarkSheet(tuple(ASSIGNMENTS[job.assignment].item_names), tuple(choice.notes))
    while not sheet.is_final and not (limits.cancel and limits.cancel.is_set()):
        job = replace(job, settled=frozenset(sheet.outcomes), skipped=sheet.skipped)
        sheet = updated_sheet(sheet, work_on(job, limits, workspace.copy, choice.working_folder))
    return grade_of(student.name, sheet, workspace.copy.with_real_paths(str(workspace.top)))
