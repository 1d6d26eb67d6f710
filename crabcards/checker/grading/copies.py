"""Copies a student's folder, so that grading changes no original, and finds the work in it."""

import ast
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from icontract import ensure, invariant, require

from crabcards import InputError
from crabcards.checker.grading.folders import CODE_SUFFIXES
from crabcards.checker.grading.notebooks import read_notebook
from crabcards.checker.grading.originals import originals_of
from crabcards.checker.grading.selection import candidate_for, scripts_among, select_files
from crabcards.checker.grading.sources import importable, parse, syntax_error_in
from crabcards.checker.grading.students import Student
from crabcards.checker.interface.operations import Assignment
from crabcards.checker.worker.statements import CELLS
from crabcards.contracts import WHEN_BUILT

_MAX_CODE_MEGABYTES = 20
# Data that a card game reads is small, and a folder may also hold a video of it.
_MAX_DATA_MEGABYTES = 50


@invariant(
    lambda self: all(self.top in file.parents for file in self.files + self.scripts),
    "Only copies are graded, and no original",
    check_on=WHEN_BUILT,
)
@invariant(lambda self: len(self.files) > 0, "There is a file to grade", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Copy:
    """A student's folder, ready to be graded."""

    top: Path
    #: The files whose definitions are graded, with the main one first.
    files: list[Path]
    #: The files that may be the suit count, with the likeliest first.
    scripts: list[Path]
    #: The folder from which the student ran them.
    working_folder: Path
    #: What was left out, and why.
    notes: list[str]


@invariant(
    lambda self: self.data_megabytes <= _MAX_DATA_MEGABYTES,
    "The data stays within its limit",
    check_on=WHEN_BUILT,
)
@dataclass
class _Copier:
    """Writes the copy, and keeps what it learns of each file."""

    top: Path
    #: The syntax of each file of valid Python.
    trees: dict[Path, ast.Module] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    data_megabytes: float = 0

    def add(self, relative: Path, original: Path) -> None:
        """Copy one file.

        :raises InputError: if it is code that cannot be read.
        """
        megabytes = original.stat().st_size / 2**20
        suffix = relative.suffix.lower()
        if suffix not in CODE_SUFFIXES:
            self._add_data(relative, original, megabytes)
        elif megabytes > _MAX_CODE_MEGABYTES:
            raise InputError(f"it is larger than {_MAX_CODE_MEGABYTES} MB")
        elif suffix == ".ipynb":
            self._add_notebook(relative, original.read_bytes())
        else:
            self._add_python(relative.with_suffix(".py"), original.read_bytes())

    def _add_data(self, relative: Path, original: Path, megabytes: float) -> None:
        if self.data_megabytes + megabytes <= _MAX_DATA_MEGABYTES:
            self.data_megabytes += megabytes
            self._write(relative, original.read_bytes())
        else:
            self.notes.append(f"{relative} is too large, and was not copied")

    def _add_python(self, relative: Path, data: bytes) -> None:
        source = importable(data)
        self._write(relative, source)
        if error := syntax_error_in(source):
            self.errors.append(f"{relative}, {error}")
        else:
            self.trees[self.top / relative] = parse(source)

    def _add_notebook(self, relative: Path, data: bytes) -> None:
        notebook = read_notebook(importable(data))
        self.notes += [f"{relative}, {note}" for note in notebook.notes]
        copy = Path(f"{relative}{CELLS}")
        self._write(copy, json.dumps(notebook.cells).encode())
        nodes = [node for cell in notebook.cells for node in parse(cell).body]
        self.trees[self.top / copy] = ast.Module(nodes, [])
        for name, text in notebook.files.items():
            written = relative.parent / name
            if written.suffix == ".py":
                self._add_python(written, text.encode(errors="replace"))
            else:
                self._write(written, text.encode(errors="replace"))

    @require(
        lambda self, relative: (self.top / relative).resolve().is_relative_to(self.top.resolve()),
        "Nothing is written outside the copy",
        enabled=True,
    )
    def _write(self, relative: Path, data: bytes) -> None:
        (self.top / relative).parent.mkdir(parents=True, exist_ok=True)
        (self.top / relative).write_bytes(data)


@ensure(lambda folder, result: folder in result.top.parents, "The copy lies in the given folder")
def copy_code(student: Student, assignment: Assignment, folder: Path) -> Copy:
    """Copy a student's files into ``folder``, and choose those that have the assignment.

    :raises InputError: with the cause, if there is nothing that can be graded.
    """
    originals = originals_of(student, folder)
    # The student may import from their folder by its name.
    own_folder = student.paths[0]
    has_name = own_folder.is_dir() and own_folder.name.isidentifier()
    copier = _Copier(folder / "code" / (own_folder.name if has_name else "submission"))
    copier.errors += originals.errors
    # Notebooks come first, so that a file which was handed in wins over one that a cell writes.
    for relative in sorted(originals.files, key=lambda path: path.suffix.lower() != ".ipynb"):
        try:
            copier.add(relative, originals.files[relative])
        except InputError as error:
            copier.errors.append(f"{relative}: {error}")
        except (PermissionError, FileExistsError, NotADirectoryError, IsADirectoryError) as error:
            # Any other, such as a full disk, is no fault of the student's files.
            copier.errors.append(f"{relative}: {error.strerror}")

    candidates = [candidate_for(path, tree, assignment) for path, tree in copier.trees.items()]
    scripts = scripts_among(copier.trees) if assignment.script_items else []
    # If no readable file has anything, the work is in one that cannot be read.
    if copier.errors and not scripts and not any(file.defines for file in candidates):
        raise InputError("; ".join(copier.errors))
    if not candidates:
        raise InputError("it has no .py or .ipynb file")
    selection = select_files(candidates)
    files = [file.path for file in selection.graded]
    main = (scripts or files)[0]
    working_folder = _working_folder(main, copier.top, list(copier.trees.values()))
    notes = copier.notes + selection.notes(copier.top) + copier.errors
    return Copy(copier.top, files, scripts, working_folder, notes)


@ensure(
    lambda main, top, result: result in main.parents and result.is_relative_to(top),
    "The file's own folder, or one of the student's above it",
)
def _working_folder(main: Path, top: Path, trees: Sequence[ast.Module]) -> Path:
    """Give the nearest folder from which a path in the code leads to a file of data."""
    texts = {
        node.value
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    data = [path for path in top.rglob("*.*") if path.suffix not in (".py", CELLS)]
    for folder in main.parents[: len(main.relative_to(top).parents)]:
        reachable = {str(path.relative_to(folder)) for path in data if folder in path.parents}
        if not reachable.isdisjoint(text.removeprefix("./") for text in texts):
            return folder
    return main.parent
