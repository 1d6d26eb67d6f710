"""Turns a Jupyter notebook into the Python file that running its cells amounts to."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from icontract import ensure, invariant

from crabcards import InputError
from crabcards.checker.grading.sources import syntax_error_in
from crabcards.contracts import WHEN_BUILT

# The cell magics under which a cell is still Python.
_STILL_PYTHON = re.compile(r"\s*%%(time|timeit|capture|writefile|file)\b")
# A magic, a shell command or a request for help, after its indentation.
_MAGIC_LINE = re.compile(r"(?m)^([ \t]*)(?:[%!?].*|[\w.]+\?+|pip install .*)$")


@invariant(
    lambda self: syntax_error_in(self.source) is None,
    "No broken cell spoils the others",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class NotebookCode:
    """The Python cells of a notebook, in their order."""

    source: str
    #: A note on each cell that had to be left out.
    notes: list[str]


@ensure(lambda cell, result: result.count("\n") == cell.count("\n"), "Each line keeps its number")
@ensure(
    lambda result: (
        not any(line.lstrip(" \t").startswith(("%", "!")) for line in result.split("\n"))
    ),
    "No magic or shell command is left",
)
def without_magics(cell: str) -> str:
    """Put ``pass`` in the place of each line that only IPython understands."""
    return _MAGIC_LINE.sub(r"\1pass", cell)


def read_notebook(text: str) -> NotebookCode:
    """Read the JSON of a notebook.

    :raises InputError: if it is not a notebook.
    """
    code_cells = {}
    try:
        for number, cell in enumerate(json.loads(text)["cells"], start=1):
            source = "".join(cell["source"])
            if cell["cell_type"] == "code":
                code_cells[number] = source
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError("it is not a notebook that can be read") from None
    return join_cells(code_cells)


@ensure(
    lambda cells, result: all(
        cell in result.source or syntax_error_in(cell) for cell in cells.values()
    ),
    "A cell of valid Python is kept as it is",
)
def join_cells(cells: Mapping[int, str]) -> NotebookCode:
    """Make one source of the code cells, which are given by their numbers."""
    code = []
    notes = []
    for number, cell in cells.items():
        is_other_language = cell.lstrip().startswith("%%") and not _STILL_PYTHON.match(cell)
        if is_other_language:
            continue
        # In valid Python, a line that starts with % continues an expression.
        source = without_magics(cell) if syntax_error_in(cell) else cell
        if error := syntax_error_in(source):
            notes.append(f"cell {number} was skipped: {error}")
        else:
            code.append(source)
    return NotebookCode("\n".join(code) + "\n", notes)
