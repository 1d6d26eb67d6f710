"""Copies a student's folder, so that grading changes no original, and finds the work in it."""

import ast
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crabcards import InputError
from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.exercises.assignments import Assignment
from crabcards.grading.folders import CODE_SUFFIXES
from crabcards.grading.notebooks import read_notebook
from crabcards.grading.originals import Originals
from crabcards.grading.parts import parts_in
from crabcards.grading.selection import candidate_for, choices_among, scripts_among
from crabcards.grading.sources import MAX_CODE_MEGABYTES, importable, parse, syntax_error_in
from crabcards.running.copies import Copy
from crabcards.running.python.statements import CELLS

_MAX_CODE_FILES = 200
# Data that a card game reads is small, and a folder may also hold a video of it.
_MAX_DATA_MEGABYTES = 50


@dataclass(frozen=True)
class Choice:
    """One way to take a student's files for the work."""

    #: Its script or its files, as the student knows them.
    name: str
    #: The files whose definitions are graded, and those that may be the suit count, in turn.
    files: list[Path]
    scripts: list[Path]
    #: The folder from which the student ran them.
    working_folder: Path


@dataclass(frozen=True)
class CopiedCode:
    """A student's folder, ready to be graded."""

    copy: Copy
    top: Path
    #: A choice for each file that may be the suit count, and those that grade definitions.
    scripts: list[Choice]
    definitions: list[Choice]
    #: The files that cannot be read, and that may be meant in place of one that can.
    broken: list[str]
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

    copy: Copy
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
        elif megabytes > MAX_CODE_MEGABYTES:
            raise InputError(f"it is larger than {MAX_CODE_MEGABYTES} MB")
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

    def _write(self, relative: Path, data: bytes) -> None:
        self.copy.write(self.top / relative, data)


def copy_code(originals: Originals, assignment: Assignment, copy: Copy, name: str) -> CopiedCode:
    """Put a student's files into a folder of that name in the copy, and find the work in them.

    :raises InputError: with the cause, if there is nothing that can be graded.
    """
    code = [path for path in originals.files if path.suffix.lower() in CODE_SUFFIXES]
    if len(code) > _MAX_CODE_FILES:
        raise InputError(f"it has more than {_MAX_CODE_FILES} Python files")
    top = copy.root / "handed in" / name
    copier = _Copier(copy, top)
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
    choices = [[file.path for file in files] for files in choices_among(candidates)]
    starters = [
        f"{_shown(file.path, top)} has stubs that another file fills in, and is not graded"
        for file in candidates
        if file.defines and not any(file.path in files for files in choices)
    ]
    parsed = {_shown(path, top).lower() for path in copier.trees}
    unread = [path for path in code if str(path).lower() not in parsed]
    parts = parts_in([originals.files[path] for path in code if path not in unread], assignment)
    broken = [str(path) for path in unread if parts & parts_in([originals.files[path]], assignment)]
    return CopiedCode(
        copy,
        top,
        [_choice(copier, choices[0], tied) for tied in scripts],
        [_choice(copier, files, []) for files in choices],
        broken,
        copier.notes + starters + copier.errors,
    )


def _choice(copier: _Copier, files: list[Path], scripts: list[Path]) -> Choice:
    named = scripts[:1] or files
    name = " with ".join(_shown(file, copier.top) for file in named)
    working_folder = _working_folder(named[0], copier.top, list(copier.trees.values()))
    return Choice(name, files, scripts, working_folder)


def _shown(path: Path, top: Path) -> str:
    """Name the copy of a file as the student knows it."""
    return str(path.relative_to(top)).removesuffix(CELLS)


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
