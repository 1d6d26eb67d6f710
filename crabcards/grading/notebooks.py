"""Turns the cells of a Jupyter notebook into plain Python, by IPython's own transformer."""

import ast
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from crabcards import InputError
from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.grading.sources import describe_parse_error, is_python, parse

# The cell magics that run the rest of the cell as Python, and those that save it as a file.
_RUNNING = "time", "timeit", "capture", "prun"
_SAVING = "writefile", "file"


class IPythonMissingError(Exception):
    """A cell is no plain Python, and only IPython could tell a magic from a syntax error."""


@invariant(
    lambda self: all(map(is_python, self.cells)),
    "Each cell is valid Python",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Notebook:
    """What running a notebook amounts to."""

    #: The Python of each cell. It is empty for text, and for a cell that is skipped.
    cells: list[str]
    #: The files that cells write, by their paths from the notebook's folder.
    files: dict[Path, str]
    #: A note on each cell that is skipped.
    notes: list[str]


@invariant(
    lambda self: not self.path.is_absolute() and ".." not in self.path.parts,
    "The path stays below the notebook's folder",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class _Saved:
    """A file that a cell writes."""

    path: Path
    text: str
    is_appended: bool


def read_notebook(data: bytes) -> Notebook:
    """Read the JSON of a notebook.

    :raises InputError: if it is not a notebook.
    :raises IPythonMissingError: if a cell needs IPython, and that is not installed.
    """
    try:
        cells = [
            "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            for cell in json.loads(data)["cells"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError("it is not a notebook that can be read") from None
    return notebook_of(cells)


def notebook_of(cells: Sequence[str]) -> Notebook:
    """Return the cells as plain Python. One with a syntax error becomes empty, with a note."""
    sources = []
    files: dict[Path, str] = {}
    notes = []
    for number, cell in enumerate(cells, start=1):
        try:
            content = _content_of(cell)
        except InputError as error:
            notes.append(f"cell {number} was skipped: {error}")
            content = ""
        if isinstance(content, _Saved):
            earlier = files.get(content.path, "") if content.is_appended else ""
            files[content.path] = earlier + content.text
            content = ""
        sources.append(content)
    return Notebook(sources, files, notes)


def _content_of(cell: str) -> str | _Saved:
    """Return the Python that a cell runs, or the file that it saves.

    :raises InputError: if it has a syntax error.
    """
    if is_python(cell):
        return cell
    python = _transformed(cell)
    parse(python)
    call = python.strip().removeprefix("get_ipython().run_cell_magic")
    if not cell.lstrip().startswith("%%") or call == python.strip():
        return python
    magic, line, body = ast.literal_eval(call)
    if magic in _RUNNING:
        return _content_of(body)
    if magic not in _SAVING or not line.split():
        return ""
    *options, name = line.split()
    # Windows' rules, since they also know backslashes and drives.
    path = PureWindowsPath(name.strip("'\""))
    inside = [part for part in path.parts if part not in (path.anchor, "..")]
    kept = inside[-1:] if path.anchor else inside
    return _Saved(Path(*kept), body, is_appended=bool({"-a", "--append"} & set(options)))


def _transformed(cell: str) -> str:
    """Return a cell with calls in place of its magics, such as ``%time`` and ``!ls``."""
    # Only now, since it is an extra, is slow to import, and most classes have no magics.
    try:
        from IPython.core.inputtransformer2 import TransformerManager
    except ModuleNotFoundError:
        raise IPythonMissingError from None
    try:
        python: str = TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
    except (SyntaxError, RuntimeError) as error:
        raise InputError(describe_parse_error(error)) from None
    return python
