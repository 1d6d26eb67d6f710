"""Puts a student's attempts together, so that the latest one with the work counts."""

from collections.abc import Iterator
from pathlib import Path

from crabcards.exercises.assignments import Assignment
from crabcards.grading.parts import Outline, outline_of, parts_in
from crabcards.grading.submissions import Submission, submission_of
from crabcards.grading.uploads import Student
from crabcards.running.workers.journal import SCRIPT


def submissions_to_try(
    student: Student, assignment: Assignment, scratch: Path
) -> Iterator[Submission]:
    """Yield ever more of a student's files, for the caller to grade until nothing is missing.

    Starting from the latest attempt, it adds one earlier attempt after another, and yields the
    files so far whenever they may hold more of the work. If none does, it yields all in the end.

    Say that the attempts are ``deck.py``, ``game.py`` and last ``helper.py``, which has no work.
    Then it yields ``helper.py`` with ``game.py``, and then all three.

    :param scratch: a folder to unpack archives into.
    """
    files: dict[Path, Path] = {}
    outlines: dict[Path, Outline] = {}
    errors: list[str] = []
    parts: set[str] = set()
    for attempt in _latest_first(student, scratch):
        has_new_files = False
        for place, file in attempt.files.items():
            outline = outline_of(file, assignment)
            # Of two files with one name the later counts, unless that loses the only work.
            is_only_work = not parts and parts_in([outline], assignment)
            if place not in files or is_only_work:
                files[place] = file
                outlines[place] = outline
                has_new_files = True
        errors += attempt.errors

        parts_before = parts
        parts = parts_in(outlines.values(), assignment)
        has_new_part = parts > parts_before
        # What seemed to be a script in a later attempt may have been only its helper.
        may_have_the_script = SCRIPT in parts and has_new_files
        may_hide_the_work = attempt.errors and not parts
        if has_new_part or may_have_the_script or may_hide_the_work:
            yield Submission(dict(files), list(errors))
    if not parts:
        yield Submission(files, errors)


def _latest_first(student: Student, scratch: Path) -> Iterator[Submission]:
    for attempt in sorted({upload.attempt for upload in student.uploads}, reverse=True):
        uploads = [upload for upload in student.uploads if upload.attempt == attempt]
        yield submission_of(uploads, scratch)
