"""Finds the students in files, folders and archives, and gives each a name of their own."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from icontract import ensure, invariant, require

from crabcards import InputError
from crabcards.checker.grading.archives import is_archive, unpack
from crabcards.checker.grading.folders import contents_of
from crabcards.contracts import WHEN_BUILT

# What Moodle adds to a student's name.
_MOODLE = re.compile(r"_\d+_assignsubmission_\w*$")


@invariant(lambda self: len(self.paths) > 0, "Has handed something in", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Student:
    """A name, and the files, folders or archives that were handed in under it."""

    name: str
    paths: tuple[Path, ...]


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

    :param scratch: a folder to unpack the archives into.
    :raises InputError: if a path is missing, an archive is refused, or nobody is found.
    """
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
    if as_one:
        first = paths[0].resolve()
        name = student_name(first, is_folder=first.is_dir()) or "submission"
        return [Student(name, tuple(paths))]
    students = []
    for number, path in enumerate(paths):
        for submission in _submissions_in(path, scratch / f"archive{number}"):
            name = student_name(submission, is_folder=submission.is_dir())
            students.append(Student(name, (submission,)))
    if not students:
        raise InputError("there is no submission in " + ", ".join(map(str, paths)))
    return named_apart(students)


@ensure(
    lambda path, result: (result == [path]) == (not path.is_dir() and not is_archive(path)),
    "A class's folder or archive is never taken for one submission",
)
def _submissions_in(path: Path, unpacked: Path) -> list[Path]:
    """List a folder, or an archive after unpacking it. Any other file is one submission."""
    if path.is_dir():
        return contents_of(path)
    if not is_archive(path):
        return [path]
    try:
        unpack(path, unpacked)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    top = contents_of(unpacked)
    # Zipping a class's folder puts that one folder at the top.
    if len(top) == 1 and top[0].is_dir() and not _MOODLE.search(top[0].name):
        return contents_of(top[0])
    return top


@ensure(lambda path, result: result != "" or path.name == "", "Something of the name is left")
@ensure(
    lambda result: result.encode(errors="replace").decode() == result,
    "Can be written as UTF-8, whatever bytes the file's name has",
)
@ensure(
    lambda result: unicodedata.is_normalized("NFC", result),
    "Accents are in one form, whichever system wrote them",
)
def student_name(path: Path, *, is_folder: bool) -> str:
    """Name a student after a file or folder, without its suffix and what a platform has added."""
    name = path.name if is_folder else path.stem
    name = _MOODLE.sub("", name) or path.name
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
    """Tell students of one name apart by more of their paths, or else by their numbers."""
    paths = [student.paths[0].absolute() for student in students]
    names = [student.name for student in students]
    # As c.py and c.ipynb, or else as alice/main.py and bob/main.py.
    names = replace_shared(names, [path.name for path in paths])
    names = replace_shared(names, [f"{path.parent.name}/{path.name}" for path in paths])
    while len(set(names)) < len(names):
        numbered = [f"{name} ({number})" for number, name in enumerate(names, start=1)]
        names = replace_shared(names, numbered)
    return [Student(name, student.paths) for name, student in zip(names, students, strict=True)]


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
