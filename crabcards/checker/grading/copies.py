"""Copies a student's code to a folder as plain Python, so that grading changes no original."""

import ast
import warnings
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from icontract import ensure, invariant

from crabcards import InputError
from crabcards.checker.grading.archives import MAX_UNPACKED_MEGABYTES, is_archive, unpack
from crabcards.checker.grading.folders import CODE_SUFFIXES, contents_of
from crabcards.checker.grading.notebooks import read_notebook
from crabcards.checker.grading.selection import SUIT_COUNT, Candidate, select_files
from crabcards.checker.grading.sources import encode_source, read_source, syntax_error_in
from crabcards.checker.grading.students import Student
from crabcards.checker.scripts.experiment import looks_like_script
from crabcards.checker.worker.syntax import defined_names
from crabcards.contracts import WHEN_BUILT

_MAX_FILES = 200
_MAX_NESTED_ARCHIVES = 2


@invariant(
    lambda self: all(file.suffix == ".py" for file in self.files),
    "Python can import each file",
    check_on=WHEN_BUILT,
)
@invariant(lambda self: len(self.files) > 0, "There is a file to grade", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Copy:
    """A student's code, ready to be graded."""

    #: The files to grade, with the main one first. The student's other files lie beside them.
    files: list[Path]
    #: What was left out, and why.
    notes: list[str]


@ensure(
    lambda folder, result: all(file.is_relative_to(folder) for file in result.files),
    "Only copies are graded, and no original",
)
def copy_code(student: Student, names: Collection[str], folder: Path) -> Copy:
    """Copy a student's code into ``folder``, and choose the files that define ``names``.

    :raises InputError: with the cause, if there is nothing that can be graded.
    """
    originals = _code_files(student, folder)
    if not originals:
        raise InputError("it has no .py or .ipynb file")
    notes = []
    errors = []
    candidates: dict[Path, Candidate] = {}
    for relative, original in originals.items():
        try:
            source = read_source(original)
            if original.suffix.lower() == ".ipynb":
                notebook = read_notebook(source)
                source = notebook.source
                notes += [f"{relative}, {note}" for note in notebook.notes]
        except (InputError, OSError) as error:
            errors.append(f"{relative}: {getattr(error, 'strerror', None) or error}")
            continue
        copy = folder / "code" / path_of_copy(relative, originals)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(encode_source(source))
        if syntax_error := syntax_error_in(source):
            errors.append(f"{relative}, {syntax_error}")
        else:
            candidates[copy] = Candidate(copy, asked_for_in(source, names))

    # If no readable file defines anything, the work is in one that cannot be read.
    if errors and not any(file.defines for file in candidates.values()):
        raise InputError("; ".join(errors))
    selection = select_files(candidates.values())
    files = [file.path for file in selection.graded]
    for file in selection.repeating:
        notes.append(f"{file.path.name} defines the same as {files[0].name}, and is not graded")
    return Copy(files, notes + errors)


@ensure(
    lambda relative, all_files, result: (
        relative.suffix != ".ipynb"
        or relative.with_suffix(".py") not in all_files
        or result != relative.with_suffix(".py")
    ),
    "A notebook does not overwrite the Python file of its name",
)
@ensure(
    lambda relative, result: relative.suffix != ".py" or result == relative,
    "A Python file keeps its path, so that the student's imports work",
)
def path_of_copy(relative: Path, all_files: Collection[Path]) -> Path:
    """Name the copy of one of a submission's files. All paths are relative to the submission."""
    copy = relative.with_suffix(".py")
    if relative.suffix.lower() == ".ipynb" and copy in all_files:
        return copy.with_stem(f"{copy.stem} notebook")
    return copy


@ensure(
    lambda names, result: SUIT_COUNT not in result or "suit_of" in names,
    "A script counts only in the assignment on suits",
)
@ensure(lambda names, result: result <= {*names, SUIT_COUNT}, "Helpers of their own do not count")
def asked_for_in(source: str, names: Collection[str]) -> frozenset[str]:
    """Give what a valid source defines of an assignment that asks for ``names``."""
    with warnings.catch_warnings(action="ignore"):
        defined = defined_names(ast.parse(source)).intersection(names)
    if "suit_of" in names and looks_like_script(source):
        defined.add(SUIT_COUNT)
    return frozenset(defined)


@invariant(
    lambda self: self.archives_around <= _MAX_NESTED_ARCHIVES,
    "An archive that holds itself is not unpacked for ever",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class _Unvisited:
    """A file or a folder of a submission that has yet to be looked at."""

    path: Path
    #: Its path within the submission. An archive's files lie where the archive does.
    relative: Path
    archives_around: int = 0
    #: Whether it is one of the student's own paths. Only then is a link to a folder followed.
    is_top: bool = False


@ensure(
    lambda result: not any(path.is_absolute() or ".." in path.parts for path in result),
    "No copy can land outside its folder",
)
def _code_files(student: Student, scratch: Path) -> dict[Path, Path]:
    """Map the path of each Python file and notebook within a submission to its real one."""
    unvisited: deque[_Unvisited] = deque()
    for path in student.paths:
        relative = Path(student.own_names.get(path, path.name)) if path.is_file() else Path()
        unvisited.append(_Unvisited(path, relative, is_top=True))
    files = {}
    archive_count = 0
    megabytes_left: float = MAX_UNPACKED_MEGABYTES
    while unvisited:
        item = unvisited.popleft()
        if is_archive(item.path) and item.archives_around < _MAX_NESTED_ARCHIVES:
            archive_count += 1
            unpacked = scratch / f"archive{archive_count}"
            megabytes_left -= unpack(item.path, unpacked, megabytes_left)
            unvisited.append(_Unvisited(unpacked, item.relative.parent, item.archives_around + 1))
        elif item.path.is_dir() and (item.is_top or not item.path.is_symlink()):
            for path in contents_of(item.path):
                unvisited.append(_Unvisited(path, item.relative / path.name, item.archives_around))
        elif item.path.is_file() and item.path.suffix.lower() in CODE_SUFFIXES:
            files[item.relative] = item.path
        if len(files) > _MAX_FILES:
            raise InputError(f"it has more than {_MAX_FILES} Python files")
    return files
