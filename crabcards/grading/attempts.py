"""Puts a student's attempts together, so that the latest one with the work counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from crabcards.exercises.assignments import Assignment
from crabcards.grading.listing import is_code
from crabcards.grading.marks import Grade, common_grade, missing_in, not_judged_grade
from crabcards.grading.parts import Outline, is_misnamed_work, outline_of, parts_in
from crabcards.grading.submissions import SubmittedFiles, submission_of
from crabcards.grading.uploads import Student
from crabcards.reports.outcomes import NotJudged
from crabcards.running.workers.journal import SCRIPT


@dataclass(frozen=True)
class GradedFiles:
    """The marks that one of the ``submissions_to_try`` has got."""

    files: list[Path]
    #: Each file that may hold the work and cannot be run, with the cause.
    unread: list[str]
    grade: Grade


def submissions_to_try(
    student: Student, assignment: Assignment, scratch: Path
) -> Iterator[SubmittedFiles]:
    """Yield ever more of a student's files, for the caller to grade until nothing is missing.

    Starting from the latest attempt, it adds one earlier attempt after another, and yields the
    files so far whenever they may hold more of the work. If none does, it yields all in the end.
    It stops at an attempt with a file that cannot be run, since that may replace any earlier one.

    Say that the attempts are ``deck.py``, ``game.py`` and last ``helper.py``, which has no work.
    Then it yields ``helper.py`` with ``game.py``, and then all three.

    :param scratch: a folder to unpack archives into.
    """
    files: dict[Path, Path] = {}
    outlines: dict[Path, Outline] = {}
    parts: set[str] = set()
    for attempt in _latest_first(student, assignment, scratch):
        has_new_files = False
        for place, file in attempt.files.items():
            outline = outline_of(file, assignment)
            # Of two files with one name the later counts, unless that loses the only work.
            is_only_work = not parts and parts_in([outline], assignment)
            if place not in files or is_only_work:
                files[place] = file
                outlines[place] = outline
                has_new_files = True
        if attempt.errors:
            yield SubmittedFiles(files, attempt.errors)
            return

        parts_before = parts
        parts = parts_in(outlines.values(), assignment)
        has_new_part = parts > parts_before
        # What seemed to be a script in a later attempt may have been only its helper.
        may_have_the_script = SCRIPT in parts and has_new_files
        if has_new_part or may_have_the_script:
            yield SubmittedFiles(dict(files), [])
    if not parts:
        yield SubmittedFiles(files, [])


def _latest_first(
    student: Student, assignment: Assignment, scratch: Path
) -> Iterator[SubmittedFiles]:
    """Yield the files of each attempt. Work under a wrong name is added to its errors."""
    for attempt in sorted({upload.attempt for upload in student.uploads}, reverse=True):
        uploads = [upload for upload in student.uploads if upload.attempt == attempt]
        submission = submission_of(uploads, scratch)
        misnamed = [
            f"{place}: it is Python, and its name does not end in .py"
            for place, file in submission.files.items()
            if is_misnamed_work(file, assignment)
        ]
        yield SubmittedFiles(submission.files, submission.errors + misnamed)


def grade_that_counts(tries: Sequence[GradedFiles]) -> Grade:
    """Return the first grade with the fewest missing items, unless an unread file casts doubt.

    :param tries: in the order of ``submissions_to_try``, so the last one has the most files.
    """
    latest = tries[0].grade
    readable = [tried for tried in tries if not tried.grade.error]
    # The work may be in an unread file of any attempt, also one that added no marks.
    unread = tries[-1].unread
    if not readable:
        return _unless_in_doubt(latest, unread)
    fullest = min(readable, key=lambda tried: len(missing_in(tried.grade)))
    grade = fullest.grade
    if latest.error:
        # An attempt that cannot be read may hold the work, or only a helper.
        code = ", ".join(str(file) for file in fullest.files if is_code(file))
        grade = common_grade(
            {f"the latest attempt ({latest.error})": latest, f"an earlier one ({code})": grade}
        )
    return _unless_in_doubt(grade, unread)


def _unless_in_doubt(grade: Grade, unread: list[str]) -> Grade:
    """Return a row without marks, if a file that we cannot run might earn those that are lost."""
    if not unread or grade.total == grade.out_of:
        return grade
    cause = (
        f"A file that cannot be run may hold the work ({'; '.join(unread)})."
        " Unpack, rename, shorten or remove what is named, and grade again."
    )
    return not_judged_grade(grade.student, list(grade.items), NotJudged(cause))
