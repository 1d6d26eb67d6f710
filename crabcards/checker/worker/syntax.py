"""What can be told of a Python file without running it."""

import ast
from pathlib import Path

from icontract import ensure


def parse_file(path: Path) -> ast.Module:
    """Parse a file. Python leaves the file's name out of some errors, so put it in."""
    try:
        return ast.parse(path.read_bytes(), str(path))
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None)
        message = getattr(error, "msg", str(error))
        raise SyntaxError(message, (str(path), line, None, None)) from None


@ensure(
    lambda tree, result: all(
        node.name in result
        for node in tree.body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    ),
    "Each function and class at the top level",
)
def defined_names(tree: ast.Module, *, imported: bool = False) -> set[str]:
    """Give the names that a module defines at its top level, and on request those it imports."""
    names = set()
    waiting: list[ast.AST] = list(tree.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        # A script's `from random import *` brings in none of the specified names.
        elif isinstance(node, ast.ImportFrom) and imported and node.module != "random":
            names |= {alias.asname or alias.name for alias in node.names}
        else:
            waiting += ast.iter_child_nodes(node)
    return names
