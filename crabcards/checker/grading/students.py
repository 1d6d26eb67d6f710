"""Finds the students in files, folders and archives, and gives each a name of their own."""

import os
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from icontract import ensure, invariant, require

from crabcards import InputError
from crabcards.checker.grading.archives import is_archive, unpack
from crabcards.checker.grading.folders import contents_of, holds_code
from crabcards.checker.grading.platforms.recognition import Export, export_in
from crabcards.checker.grading.platforms.uploads import Upload, latest
from crabcards.contracts import WHEN_BUILT


@invariant(lambda self: len(self.paths) > 0, "Has handed something in", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Student:
    """A name, and the files, folders or archives that were handed in under it."""

    name: str
    paths: tuple[Path, ...]
    #: What a platform knows them by, and that platform.
    id: str | None = None
    platform: str | None = None
    #: The names that the student gave to the files that a platform has renamed.
    own_names: Mapping[Path, str] = field(default_factory=dict)
    has_earlier_attempts: bool = False


@ensure(
    lambda paths, as_one, result: (
        not as_one or [student.paths for student in result] == [(*paths,)]
    ),
    "As one student, all paths are that student's",
)
@ensure(
    lambda result: len({student.name for student in result}) == len(result),
    "No two students share a name",
)
@ensure(lambda result: len(result) > 0, "An empty class is refused, and not graded")
def find_students(paths: Sequence[Path], scratch: Path, *, as_one: bool = False) -> list[Student]:
    """Give a student for each file, and for each file or subfolder of a folder or an archive.

    If that holds a platform's export, give the students of the export.

    :param scratch: a folder to unpack the archives into.
    :raises InputError: if a path is missing, an archive is refused, or nobody is found.
    """
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    if as_one:
        name = _student_for(paths[0].resolve()).name or "submission"
        return [Student(name, tuple(paths))]
    students = []
    for number, path in enumerate(paths):
        students += _students_in(path, scratch / f"archive{number}")
    if not students:
        raise InputError("there is no submission in " + ", ".join(map(str, paths)))
    return named_apart(students)


@ensure(
    lambda path, result: (
        ([student.paths for student in result] == [(path,)])
        == (not path.is_dir() and not is_archive(path))
    ),
    "A class's folder or archive is never taken for one submission",
)
def _students_in(path: Path, unpacked: Path) -> list[Student]:
    """Read a folder, or an archive after unpacking it. Any other file is one student."""
    if not path.is_dir() and not is_archive(path):
        return [_student_for(path)]
    folder = path
    if is_archive(path):
        folder = unpacked
        try:
            unpack(path, unpacked)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    if export := export_in(folder):
        return students_of(export) + list(map(_student_for, export.others))
    submissions = contents_of(folder)
    # Zipping a class's folder puts that one folder at the top.
    if is_archive(path) and len(submissions) == 1 and submissions[0].is_dir():
        submissions = contents_of(submissions[0])
    return list(map(_student_for, submissions))


def _student_for(path: Path) -> Student:
    return Student(readable(path.name if path.is_dir() else path.stem), (path,))


@ensure(
    lambda export, result: (
        len(result) == len({upload.id or upload.student for upload in export.uploads})
    ),
    "One row for each student",
)
@ensure(
    lambda export, result: all(
        upload.id == student.id
        for student in result
        for upload in export.uploads
        if upload.path in student.paths
    ),
    "Nobody gets another's file",
)
def students_of(export: Export) -> list[Student]:
    """Give each student of an export their latest attempt, in the order of their names."""
    by_student: dict[str, list[Upload]] = {}
    for upload in export.uploads:
        by_student.setdefault(upload.id or upload.student, []).append(upload)
    students = []
    for uploads in by_student.values():
        with_code = [upload.path for upload in uploads if holds_code(upload.path)]
        own_names = {upload.path: upload.own_name for upload in latest(uploads, with_code)}
        first = uploads[0]
        students.append(
            Student(
                readable(first.student),
                tuple(own_names),
                first.id,
                export.platform,
                own_names,
                has_earlier_attempts=len(own_names) < len(uploads),
            )
        )
    return sorted(students, key=lambda student: (student.name.casefold(), student.id or ""))


@ensure(
    lambda result: result.encode(errors="replace").decode() == result,
    "Can be written as UTF-8, whatever bytes the file's name has",
)
@ensure(
    lambda result: unicodedata.is_normalized("NFC", result),
    "Accents are in one form, whichever system wrote them",
)
def readable(name: str) -> str:
    """Make the name of a file fit to stand for a student."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


@ensure(
    lambda students, result: (
        result == list(students) or len({student.name for student in students}) < len(students)
    ),
    "Nobody is renamed unless two share a name",
)
@ensure(
    lambda result: len({student.name for student in result}) == len(result),
    "No two students share a name",
)
@ensure(
    lambda students, result: (
        [student.paths for student in result] == [student.paths for student in students]
    ),
    "Each submitted file belongs to exactly one student, as before",
)
def named_apart(students: Sequence[Student]) -> list[Student]:
    """Tell students of one name apart by their ids, by more of their paths, or by numbers."""
    paths = [student.paths[0].absolute() for student in students]
    names = [student.name for student in students]
    with_ids = [f"{one.name} ({one.id})" if one.id else one.name for one in students]
    names = replace_shared(names, with_ids)
    # As c.py and c.ipynb, or else as alice/main.py and bob/main.py.
    names = replace_shared(names, [path.name for path in paths])
    names = replace_shared(names, [f"{path.parent.name}/{path.name}" for path in paths])
    while len(set(names)) < len(names):
        numbered = [f"{name} ({number})" for number, name in enumerate(names, start=1)]
        names = replace_shared(names, numbered)
    return [replace(student, name=name) for name, student in zip(names, students, strict=True)]


@ensure(
    lambda names, longer_names, result: all(
        result[index] == (longer_names[index] if names.count(name) > 1 else name)
        for index, name in enumerate(names)
    ),
    "A name is replaced just if it occurs more than once",
)
@require(
    lambda names, longer_names: len(names) == len(longer_names),
    "A longer name for each name",
    enabled=True,
)
def replace_shared(names: list[str], longer_names: list[str]) -> list[str]:
    """Put the longer name in the place of each name that several students share."""
    counts = Counter(names)
    pairs = zip(names, longer_names, strict=True)
    return [name if counts[name] == 1 else longer for name, longer in pairs]
