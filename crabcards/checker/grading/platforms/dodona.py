"""Dodona, which writes ``exercise/Ann Lee.py``, or ``exercise/Ann Lee/1002.py`` for each attempt.

Its ``info.csv`` says whose each file is. Without that, only the shape of the paths tells.
"""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from icontract import ensure

from crabcards.checker.grading.platforms.uploads import Upload

_ATTEMPT = re.compile(r"[0-9]{3,20}")
# Dodona writes an exercise's name in lower case, with hyphens.
_EXERCISE = re.compile(r"[a-z0-9_-]+")
_TWO_WORDS = re.compile(r"[^\W\d_][^\d_]* [^\d_]+(-[0-9]+)?")
_WORD_OF_A_FILE = re.compile(r"(?i)\b(cards?|combat|copy|deck|main|stack|suits?|tests?)\b")


@ensure(
    lambda files, result: {upload.path for upload in result} <= set(files),
    "Only files of the export, whatever the table says",
)
def listed_in(info: str, folder: Path, files: Sequence[Path]) -> list[Upload]:
    """Read the text of ``folder/info.csv``. It gives nothing if it is not Dodona's."""
    try:
        rows = list(csv.DictReader(info.splitlines()))
    except csv.Error:
        return []
    present = set(files)
    uploads = []
    for row in rows:
        if not all(row.get(column) for column in ("filename", "id", "full_name")):
            return []
        path = folder / row["filename"]
        if path in present:
            uploads.append(_upload(path, row["full_name"], row["id"]))
    return uploads


@ensure(
    lambda result: all(
        upload.student in (upload.path.stem, *upload.path.parts) for upload in result
    ),
    "Each is filed under a name in its own path",
)
@ensure(
    lambda files, result: not result or [upload.path for upload in result] == list(files),
    "All of the files, or none",
)
def by_shape(folder: Path, files: Sequence[Path]) -> list[Upload]:
    """Read the files below ``folder``, if they are not rather a folder for each student."""
    if not files or any(path.parent == folder for path in files):
        return []
    has_numbers = any(_ATTEMPT.fullmatch(path.stem) for path in files)
    is_dodona = _are_attempts(folder, files) if has_numbers else _are_exercises(files)
    return [_upload(path, _student_of(path, folder), None) for path in files] if is_dodona else []


@ensure(
    lambda folder, files, result: (
        not result
        or {path.parent.parent for path in files} != {folder}
        or len({path.parent for path in files}) > 1
    ),
    "One folder of numbered files is a class whose students go by numbers",
)
def _are_attempts(folder: Path, files: Sequence[Path]) -> bool:
    """Tell whether numbered files are the attempts of the students that their folders name."""
    numbered = [path for path in files if _ATTEMPT.fullmatch(path.stem)]
    # A student without an attempt may have one file, which is named after them.
    named = [path for path in files if path not in numbered]
    students = {_student_of(path, folder) for path in files}
    are_people = sum(map(_is_a_person, students)) > len(students) / 2
    has_exercises = all(path.parent.parent != folder for path in numbered)
    # Any two of these signs will do.
    signs = [are_people, has_exercises, len({path.parent for path in files}) > 1]
    return (
        len({path.stem for path in numbered}) == len(numbered)
        and all(_is_a_person(path.stem) for path in named)
        and sum(signs) >= 2
    )


@ensure(
    lambda files, result: not result or len({path.parent for path in files}) < len(files),
    "Some folder has more than one student's file",
)
@ensure(
    lambda files, result: not result or len({path.stem for path in files}) > 1,
    "One name in every folder is a file's, and not a student's",
)
def _are_exercises(files: Sequence[Path]) -> bool:
    """Tell whether each folder is an exercise, with a file for each student."""
    folders = {path.parent for path in files}
    names = {path.stem for path in files}
    people = [name for name in names if _is_a_person(name)]
    is_one_class = len(folders) == 1 or len(names) < len(files)
    return (
        all(_EXERCISE.fullmatch(folder.name) for folder in folders)
        and len(people) > max(1, len(names) / 2)
        and len(files) > len(folders)
        and is_one_class
    )


@ensure(
    lambda name, result: not result or (" " in name and "_" not in name),
    "A name has several words, and no underscore",
)
@ensure(
    lambda name, result: not (result and _EXERCISE.fullmatch(name)), "No exercise is taken for one"
)
def _is_a_person(name: str) -> bool:
    is_capitalised = name != name.lower()
    return bool(_TWO_WORDS.fullmatch(name)) and is_capitalised and not _WORD_OF_A_FILE.search(name)


@ensure(
    lambda path, folder, result: result in path.relative_to(folder).with_suffix("").parts,
    "A name within the export",
)
def _student_of(path: Path, folder: Path) -> str:
    if not _ATTEMPT.fullmatch(path.stem):
        return path.stem
    *outer, inner = path.parent.relative_to(folder).parts
    # An export may also be grouped by student: Ann Lee/exercise/1002.py.
    if outer and _is_a_person(outer[-1]) and _EXERCISE.fullmatch(inner):
        return outer[-1]
    return inner


@ensure(lambda path, result: result.own_name.endswith(path.suffix), "It keeps its kind")
def _upload(path: Path, student: str, user: str | None) -> Upload:
    """Name a file after its exercise, so that a student's exercises can lie side by side."""
    is_numbered = path.stem.isdecimal()
    place = path.parent if is_numbered else path.with_suffix("")
    exercise = place.name if _EXERCISE.fullmatch(place.name) else place.parent.name
    attempt = int(path.stem) if is_numbered else 0
    return Upload(path, student, user, exercise + path.suffix, attempt, exercise)
