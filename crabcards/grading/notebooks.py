"""Turns the cells of a Jupyter notebook into plain Python, by IPython's own transformer."""

import ast
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from crabcards import InputError
from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.grading.sources import describe_parse_error, syntax_error_in

# The cell magics that run the rest of the cell as Python, and those that save it as a file.
_RUNNING = "time", "timeit", "capture", "prun"
_SAVING = "writefile", "file"


@invariant(
    lambda self: not any(map(syntax_error_in, self.cells)),
    "No broken cell is left",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Notebook:
    """What running a notebook amounts to."""

    #: The Python of each cell. It is empty for text, and for a cell that is left out.
    cells: list[str]
    #: The files that cells write, by their paths from the notebook's folder.
    files: dict[Path, str]
    #: A note on each cell that is left out.
    notes: list[str]


@invariant(
    lambda self: not self.path.is_absolute() and ".." not in self.path.parts,
    "It stays below the notebook's folder",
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
    """
    try:
        cells = [
            "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            for cell in json.loads(data)["cells"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError("it is not a notebook that can be read") from None
    return notebook_of(cells)


@ensure(lambda cells, result: len(result.cells) == len(cells), "Each cell keeps its number")
@ensure(
    lambda cells, result: all(
        python == cell or syntax_error_in(cell)
        for cell, python in zip(cells, result.cells, strict=True)
    ),
    "A cell of plain Python is kept as it is",
)
def notebook_of(cells: Sequence[str]) -> Notebook:
    """Transform each cell. One that is no Python even then is left out."""
    notebook = Notebook([], {}, [])
    for number, cell in enumerate(cells, start=1):
        try:
            python = _as_python(cell)
            error = syntax_error_in(python) if isinstance(python, str) else None
        except (SyntaxError, RuntimeError) as refusal:
            python, error = "", describe_parse_error(refusal)
        if isinstance(python, _Saved):
            earlier = notebook.files.get(python.path, "") if python.is_appended else ""
            notebook.files[python.path] = earlier + python.text
            python = ""
        notebook.cells.append("" if error else python)
        if error:
            notebook.notes.append(f"cell {number} was skipped: {error}")
    return notebook


@ensure(
    lambda cell, result: isinstance(result, str) or "%%" in cell, "Only a cell magic saves a file"
)
def _as_python(cell: str) -> str | _Saved:
    """Give the Python that a cell runs, or the file that it saves."""
    if syntax_error_in(cell) is None:
        return cell
    # Only now, since it is slow to import and most classes have no magics.
    from IPython.core.inputtransformer2 import TransformerManager

    python: str = TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
    call = python.strip().removeprefix("get_ipython().run_cell_magic")
    if not cell.lstrip().startswith("%%") or call == python.strip():
        return python
    magic, line, body = ast.literal_eval(call)
    if magic in _RUNNING:
        return _as_python(body)
    if magic not in _SAVING or not line.split():
        return ""
    *options, name = line.split()
    # Windows' rules, since they also know backslashes and drives.
    path = PureWindowsPath(name.strip("'\""))
    inside = [part for part in path.parts if part not in (path.anchor, "..")]
    kept = inside[-1:] if path.anchor else inside
    return _Saved(Path(*kept), body, is_appended=bool({"-a", "--append"} & set(options)))
