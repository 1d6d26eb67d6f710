"""Copies a student's files, so that grading changes no original, and parses their code."""

import ast
import json
from dataclasses import dataclass, field
from pathlib import Path

from crabcards import InputError
from crabcards.grading.listing import is_code
from crabcards.grading.notebooks import read_notebook
from crabcards.grading.sources import importable, is_too_large, parse
from crabcards.grading.submissions import SubmittedFiles
from crabcards.running.copies import Copy
from crabcards.running.limits import MEGABYTE
from crabcards.running.python.statements import CELLS

_MAX_CODE_FILES = 200
# Data that a card game reads is small, and a folder may also hold a video of it.
_MAX_DATA_MEGABYTES = 50


@dataclass
class Workspace:
    """The folder in which a student's code runs, and what was learnt as it was filled."""

    copy: Copy
    #: The student's folder within the copy.
    top: Path
    #: The syntax of each file of valid Python, by its path in the copy.
    trees: dict[Path, ast.Module] = field(default_factory=dict)
    #: The data and the cells that were left out, and why.
    notes: list[str] = field(default_factory=list)
    #: The files that cannot be read, and why.
    errors: list[str] = field(default_factory=list)
    data_megabytes: float = 0

    def name_of(self, path: Path) -> str:
        """Return the name by which the student knows a file of the copy."""
        return str(path.relative_to(self.top)).removesuffix(CELLS)

    def add(self, relative: Path, original: Path) -> None:
        """Copy one file.

        :raises InputError: if it is code that cannot be read.
        """
        if not is_code(relative):
            self._add_data(relative, original)
        elif is_too_large(original):
            return  # The submission's errors tell of it.
        elif relative.suffix.lower() == ".ipynb":
            self._add_notebook(relative, original.read_bytes())
        else:
            self._add_python(relative.with_suffix(".py"), original.read_bytes())

    def _add_data(self, relative: Path, original: Path) -> None:
        megabytes = original.stat().st_size / MEGABYTE
        if self.data_megabytes + megabytes <= _MAX_DATA_MEGABYTES:
            self.data_megabytes += megabytes
            self._write(relative, original.read_bytes())
        else:
            self.notes.append(f"{relative} is too large, and was not copied")

    def _add_python(self, relative: Path, data: bytes) -> None:
        source = importable(data)
        self._write(relative, source)
        try:
            self.trees[self.top / relative] = parse(source)
        except InputError as error:
            self.errors.append(f"{relative}, {error}")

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


def workspace_for(submission: SubmittedFiles, copy: Copy, name: str) -> Workspace:
    """Put a student's files into a folder of that name in the copy.

    :raises InputError: if there are too many.
    """
    if len(list(filter(is_code, submission.files))) > _MAX_CODE_FILES:
        raise InputError(f"it has more than {_MAX_CODE_FILES} Python files")
    workspace = Workspace(copy, copy.root / "handed in" / name, errors=list(submission.errors))
    # Notebooks come first, so that a file which was handed in wins over one that a cell writes.
    for relative in sorted(submission.files, key=lambda path: path.suffix.lower() != ".ipynb"):
        try:
            workspace.add(relative, submission.files[relative])
        except InputError as error:
            workspace.errors.append(f"{relative}: {error}")
        except (PermissionError, FileExistsError, NotADirectoryError, IsADirectoryError) as error:
            # Any other, such as a full disk, is no fault of the student's files.
            workspace.errors.append(f"{relative}: {error.strerror}")
    return workspace
