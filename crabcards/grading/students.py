"""Finds the students in files, folders and archives, and gives each a name of their own."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from crabcards import InputError
from crabcards.contracts import ensure
from crabcards.exercises.assignments import Assignment
from crabcards.grading.archives import is_archive, unpack
from crabcards.grading.listing import readable
from crabcards.grading.rosters import Roster, roster_of, student_for
from crabcards.grading.uploads import Student, Upload


def find_students(
    paths: Sequence[Path],
    assignment: Assignment,
    scratch: Path,
    *,
    platform: str | None = None,
    as_one: bool = False,
    ignored: Collection[Path] = (),
) -> Roster:
    """Return a student for each file, and those in each folder or archive.

    :param scratch: a folder to unpack the archives into.
    :param as_one: whether all paths together are the work of one student.
    :param ignored: the resolved paths of files that are no students, such as an old gradebook.
    :raises InputError: if a path is missing or refused, or nobody is found.
    """
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    if as_one:
        name = student_for(paths[0].resolve()).name or "submission"
        return Roster([Student(name, tuple(Upload(path, name) for path in paths))], [])
    _refuse_overlaps(paths)
    students = []
    left_out = []
    for number, path in enumerate(paths):
        try:
            found = _roster_in(path, assignment, scratch / f"archive{number}", platform)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        left_out += found.left_out
        for student in found.students:
            if student.uploads[0].path.resolve() in ignored:
                left_out.append(student.uploads[0].path)
            else:
                students.append(student)
    if not students:
        raise InputError("there is no submission in " + ", ".join(map(str, paths)))
    return Roster(named_apart(students), left_out)


def _refuse_overlaps(paths: Sequence[Path]) -> None:
    """Raise ``InputError`` if a file would be graded twice."""
    given = Counter(path.resolve() for path in paths)
    for path in paths:
        if given[path.resolve()] > 1 or any(given[outer] for outer in path.resolve().parents):
            raise InputError(f"{path}: it is given twice, or lies within another of the paths")


def _roster_in(path: Path, assignment: Assignment, unpacked: Path, platform: str | None) -> Roster:
    """Read a folder, or an archive after unpacking it. Any other file is one student."""
    if path.is_dir():
        return roster_of(path, assignment, platform, zipped=False)
    if not is_archive(path):
        return Roster([student_for(path)], [])
    unpack(path, unpacked)
    roster = roster_of(unpacked, assignment, platform, zipped=True)
    left_out = [path / file.relative_to(unpacked) for file in roster.left_out]
    return Roster(roster.students, left_out)


@ensure(
    lambda students, result: (
        result == list(students) or len({student.name for student in students}) < len(students)
    ),
    "Nobody is renamed unless two share a name",
)
def named_apart(students: Sequence[Student]) -> list[Student]:
    """Tell students of one name apart by their ids, by more of their paths, or by numbers."""
    paths = [student.uploads[0].path.absolute() for student in students]
    names = [student.name for student in students]
    with_ids = [
        f"{student.name} ({student.id})" if student.id else student.name for student in students
    ]
    names = _replace_shared(names, with_ids)
    # As c.py and c.ipynb, or else as alice/main.py and bob/main.py.
    names = _replace_shared(names, [readable(path.name) for path in paths])
    names = _replace_shared(names, [readable(f"{path.parent.name}/{path.name}") for path in paths])
    while len(set(names)) < len(names):
        numbered = [f"{name} ({number})" for number, name in enumerate(names, start=1)]
        names = _replace_shared(names, numbered)
    return [replace(student, name=name) for name, student in zip(names, students, strict=True)]


def _replace_shared(names: list[str], longer_names: list[str]) -> list[str]:
    """Put the longer name in the place of each name that several students share."""
    counts = Counter(names)
    pairs = zip(names, longer_names, strict=True)
    return [name if counts[name] == 1 else longer for name, longer in pairs]
