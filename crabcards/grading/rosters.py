"""Reads a class's folder as a platform's export or as one student for each entry, or refuses it."""

import shlex
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from crabcards import InputError
from crabcards.contracts import ensure
from crabcards.exercises.assignments import Assignment
from crabcards.grading import platforms
from crabcards.grading.archives import is_archive
from crabcards.grading.listing import contents_of, files_below, holds_code, readable
from crabcards.grading.parts import outline_of, parts_in
from crabcards.grading.submissions import submission_of
from crabcards.grading.uploads import Student, Upload

#: The value of ``--platform`` which says that each entry of the folder is one student.
NO_PLATFORM = "none"


@dataclass(frozen=True)
class Roster:
    """The students in a folder, each with their files."""

    students: list[Student]
    #: The files that are nobody's.
    left_out: list[Path]

    def times_listed(self, file: Path) -> int:
        """Count the students who have a file, and the times that it is left out."""
        return sum(self._listed[path] for path in (file, *file.parents))

    @cached_property
    def _listed(self) -> Counter[Path]:
        uploads = [upload.path for student in self.students for upload in student.uploads]
        return Counter(uploads + self.left_out)


@dataclass(frozen=True)
class _Work:
    """A file that has a part of the assignment."""

    place: Path
    parts: set[str]
    imports: frozenset[str]


def student_for(path: Path) -> Student:
    """Take a file, a folder or an archive for one student, who is named after it."""
    name = readable(path.name if path.is_dir() else path.stem)
    return Student(name, (Upload(path, name),))


@ensure(
    lambda folder, result: all(result.times_listed(file) == 1 for file in files_below(folder)),
    "Every file that was handed in belongs to exactly one row, or is named as left out",
)
def roster_of(
    folder: Path, assignment: Assignment, platform: str | None, *, zipped: bool
) -> Roster:
    """Find the students in a folder, which was ``zipped`` if it comes from an archive.

    :param platform: the value of ``--platform``, or None if the names have to tell.
    :raises InputError: if it can be read in two ways, or is no export of that platform.
    """
    roster = None if platform == NO_PLATFORM else _export_in(folder, assignment, platform)
    if roster is None:
        entries = contents_of(folder)
        # Zipping a class's folder puts that one folder at the top.
        if zipped and len(entries) == 1 and entries[0].is_dir():
            entries = contents_of(entries[0])
        roster = Roster(list(map(student_for, entries)), [])
    if platform is None:
        _refuse_groups(folder, roster, assignment, zipped=zipped)
    return roster


def _export_in(folder: Path, assignment: Assignment, platform: str | None) -> Roster | None:
    """Read the export that lies in a folder, or below the folders that only wrap it."""
    for level in _wrapping_folders(folder):
        for name, read in platforms.READERS.items():
            uploads = read(level) if platform in (None, name.lower()) else []
            if not uploads:
                continue
            if name != "Canvas" or platform or _is_from_canvas(level, uploads, assignment):
                return _export(folder, level, name, uploads)
    if platform == "dodona":
        return _export(folder, folder, "Dodona", platforms.dodona_without_table(folder))
    if platform is not None:
        raise InputError(f"nothing in it is named as in an export of {platform.title()}")
    return None


def _wrapping_folders(folder: Path) -> list[Path]:
    """Return a folder, and each folder below it that alone holds all of its code."""
    levels = [folder]
    while True:
        inner = list(filter(holds_code, contents_of(levels[-1])))
        if len(inner) != 1 or not inner[0].is_dir() or inner[0].is_symlink():
            return levels
        levels.append(inner[0])


def _export(folder: Path, level: Path, platform: str, uploads: list[Upload]) -> Roster:
    """Return a student for each id in ``level`` and for other code there. The rest is left out."""
    by_student: dict[str, list[Upload]] = {}
    for upload in uploads:
        by_student.setdefault(upload.id or upload.student, []).append(upload)
    students = [
        Student(readable(own[0].student), tuple(own), platform) for own in by_student.values()
    ]
    students.sort(key=lambda student: (student.name.casefold(), student.id or ""))
    others = _other_code(level, uploads)
    taken = {upload.path for upload in uploads}.union(others)
    left_out = [file for file in files_below(folder) if taken.isdisjoint((file, *file.parents))]
    return Roster(students + list(map(student_for, others)), left_out)


def _other_code(folder: Path, uploads: list[Upload]) -> list[Path]:
    """Return the entries with code that the platform has not named, as if they came by mail."""
    taken = {upload.path for upload in uploads}
    around = {parent for path in taken for parent in path.parents}
    entries = contents_of(folder)
    others = []
    while entries:
        path = entries.pop(0)
        if path in around:
            entries += contents_of(path)
        elif path not in taken and holds_code(path):
            others.append(path)
    return others


def _is_from_canvas(folder: Path, uploads: list[Upload], assignment: Assignment) -> bool:
    """Tell Canvas's names from those that people write, such as ``lab_1_12345_ann.py``.

    :raises InputError: if they may be either.
    """
    impossible = platforms.not_from_canvas(folder)
    if len(impossible) == len(uploads):
        return False
    is_outnumbered = len(_other_code(folder, uploads)) > len(uploads)
    is_one_name = len({upload.student for upload in uploads}) == 1
    latest = [upload for upload in uploads if upload.attempt == 0]
    if impossible or is_outnumbered or (is_one_name and _duplicates(_work_in(latest, assignment))):
        raise InputError(
            f"it can be read in two ways. If {uploads[0].path.name} is a file of Canvas's user"
            f" {uploads[0].id}, add --platform canvas. If each entry is one student,"
            f" add --platform {NO_PLATFORM}."
        )
    return True


def _refuse_groups(folder: Path, roster: Roster, assignment: Assignment, *, zipped: bool) -> None:
    """Raise ``InputError`` for an entry that may as well be a group of students as one student.

    It has the work several times, and not as versions of a file that a single student has too.
    """
    entries = [student.uploads[0] for student in roster.students if student.platform is None]
    containers = [entry for entry in entries if entry.path.is_dir() or is_archive(entry.path)]
    work = {entry.path: _work_in([entry], assignment) for entry in containers}
    usual_names = {
        file.place for files in work.values() if not _duplicates(files) for file in files
    }
    for path, files in work.items():
        duplicates = _duplicates(files)
        if not duplicates or any(_are_versions_of(name, files) for name in usual_names):
            continue
        platform = (roster.students[0].platform or NO_PLATFORM).lower()
        first, second = duplicates
        raise InputError(
            f"it can be read in two ways, since {path.name} has the work in both {first} and"
            f" {second}. If {path.name} is one student, add --platform {platform}. If it holds"
            f" several students, {_advice_on_groups(folder, platform, zipped=zipped)}"
        )


def _are_versions_of(name: Path, work: list[_Work]) -> bool:
    """Tell whether the work is that file and versions of it, as ``old/suits_v1.py`` is."""
    places = [file.place for file in work]
    other_folders = {place.parent for place in places} - {name.parent}
    is_in_each_name = all(name.stem in place.stem for place in places)
    return name in places and is_in_each_name and len(other_folders) <= 1


def _advice_on_groups(folder: Path, platform: str, *, zipped: bool) -> str:
    """Say how to have the students in a folder's subfolders graded."""
    innermost = _wrapping_folders(folder)[-1]
    dodona = "(or add --platform dodona, if this is an export of Dodona)."
    if platform != NO_PLATFORM:
        return "move it out of the export, and give it as a further path."
    if zipped:
        return f"unpack the zip, and give the folders that hold students as the paths {dodona}"
    if innermost != folder:
        return f"give the path {shlex.quote(str(innermost))} {dodona}"
    return f"and so do the other subfolders, give the paths {shlex.quote(str(folder))}/* {dodona}"


def _work_in(uploads: list[Upload], assignment: Assignment) -> list[_Work]:
    """Return those files of some uploads that have a part of the assignment."""
    with TemporaryDirectory() as scratch:
        try:
            files = submission_of(uploads, Path(scratch)).files
        except PermissionError:  # The student's row tells of that.
            return []
        work = []
        for place, file in files.items():
            outline = outline_of(file, assignment)
            if parts := parts_in([outline], assignment):
                work.append(_Work(place, parts, outline.imports))
        return work


def _duplicates(work: list[_Work]) -> list[Path]:
    """Return two files that have the same part and could be two people's, or else []."""
    for one, other in combinations(work, 2):
        is_helper = one.place.stem in other.imports or other.place.stem in one.imports
        is_notebook_and_export = one.place.with_suffix("") == other.place.with_suffix("")
        if one.parts & other.parts and not is_helper and not is_notebook_and_export:
            return [one.place, other.place]
    return []
