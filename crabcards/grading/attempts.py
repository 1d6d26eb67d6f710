"""Goes back through a student's attempts, from the latest one."""

from collections.abc import Iterator
from pathlib import Path

from crabcards.exercises.assignments import Assignment
from crabcards.grading.originals import Originals, originals_of
from crabcards.grading.parts import parts_in
from crabcards.grading.uploads import Student
from crabcards.running.workers.journal import SCRIPT


def going_back(student: Student, assignment: Assignment, scratch: Path) -> Iterator[Originals]:
    """Give the latest attempt that may hold work, with all that was uploaded after it.

    Then give that again with each earlier attempt that may add a part. If no attempt has any
    of the work, give all files in the end. Archives are unpacked into ``scratch``.

    Say that the attempts are ``deck.py``, ``game.py`` and last ``helper.py``, without any work.
    That gives ``helper.py`` with ``game.py`` first, and then all three.
    """
    files: dict[Path, Path] = {}
    errors: list[str] = []
    parts: set[str] = set()
    for attempt in sorted({upload.attempt for upload in student.uploads}, reverse=True):
        uploads = [upload for upload in student.uploads if upload.attempt == attempt]
        originals = originals_of(uploads, scratch)
        # A later file takes the place of an earlier one, but not if that loses the only work.
        added = {
            place: file
            for place, file in originals.files.items()
            if place not in files or (not parts and parts_in([file], assignment))
        }
        files = files | added
        errors = errors + originals.errors
        later_parts = parts
        parts = parts_in(files.values(), assignment)
        # What seemed to be a script in a later attempt may have been only its helper.
        may_add_work = parts > later_parts or (SCRIPT in parts and len(added) > 0)
        if may_add_work or (originals.errors and not parts):
            yield Originals(files, errors)
    if not parts:
        yield Originals(files, errors)
