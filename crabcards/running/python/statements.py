"""A file or a notebook as statements that can be run one at a time."""

import __future__

import ast
import json
from dataclasses import dataclass
from inspect import CO_COROUTINE
from pathlib import Path
from typing import Any

from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.running.boundary import Raised, call_theirs
from crabcards.running.python.syntax import compile_file

#: The suffix of a notebook's copy: a JSON list with the plain Python of each cell.
CELLS = ".cells"


@invariant(
    lambda self: (self.cell is None) != (self.file.suffix == CELLS),
    "A statement has a cell exactly if it comes from a notebook",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Statement:
    """One statement at the top level."""

    file: Path
    node: ast.stmt
    #: The flags for ``compile``.
    flags: int
    cell: int | None = None
    #: Whether its value is shown, as that of the last expression of a cell is.
    is_shown: bool = False

    def place(self) -> str:
        """Say where it stands."""
        if self.cell is None:
            return f"{self.file.name}, line {self.node.lineno}"
        return f"{self.file.stem}, cell {self.cell}, line {self.node.lineno}"

    def run(self, names: dict[str, Any]) -> Raised | None:
        """Run it, and return whatever it raises."""
        tree = ast.Interactive([self.node]) if self.is_shown else ast.Module([self.node], [])
        mode = "single" if self.is_shown else "exec"
        code = call_theirs(lambda: compile(tree, self.file, mode, self.flags, dont_inherit=True))
        if isinstance(code, Raised):
            return code
        if code.co_flags & CO_COROUTINE:
            import asyncio  # It is slow to import, and seldom needed.

            ended = call_theirs(lambda: asyncio.run(eval(code, names)), also=(BaseException,))
        else:
            ended = call_theirs(lambda: eval(code, names), also=(BaseException,))
        return ended if isinstance(ended, Raised) else None


def statements_in(path: Path) -> list[Statement]:
    """Read a Python file or the copy of a notebook.

    :raises TheirError: if Python would refuse the file.
    """
    if path.suffix == CELLS:
        return statements_of_cells(path, json.loads(path.read_bytes()))
    tree, whole = compile_file(path)
    flags = whole.co_flags & __future__.annotations.compiler_flag
    return [Statement(path, node, flags) for node in tree.body]


def statements_of_cells(path: Path, cells: list[str]) -> list[Statement]:
    """Return the statements of a notebook, to be run as Jupyter does."""
    statements = []
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for number, cell in enumerate(cells, start=1):
        nodes = ast.parse(cell).body
        for node in nodes:
            if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                flags |= __future__.annotations.compiler_flag
            is_last_expression = node is nodes[-1] and isinstance(node, ast.Expr)
            is_shown = is_last_expression and not cell.rstrip().endswith(";")
            statements.append(Statement(path, node, flags, number, is_shown))
    return statements
