"""What can be told of a Python file without running it."""

import ast
from pathlib import Path
from types import CodeType

from crabcards.running.boundary import Raised, TheirError, call_theirs, result_of


def parse_file(path: Path) -> ast.Module | Raised:
    """Parse a file of theirs, or return the error with which Python refuses it."""
    tree = call_theirs(lambda: ast.parse(path.read_bytes(), str(path)))
    if isinstance(tree, Raised):
        if not isinstance(tree.error, SyntaxError | ValueError):
            return tree
        # Python leaves the file's name out of some errors.
        line = getattr(tree.error, "lineno", None)
        message = getattr(tree.error, "msg", str(tree.error))
        return Raised(SyntaxError(message, (str(path), line, None, None)))
    return tree


def compile_file(path: Path) -> tuple[ast.Module, CodeType]:
    """Return the syntax and the code of a file of theirs.

    :raises TheirError: if Python refuses it.
    """
    tree = parse_file(path)
    if isinstance(tree, Raised):
        raise TheirError(tree)
    return tree, result_of(lambda: compile(tree, str(path), "exec", dont_inherit=True))


def defined_names(tree: ast.Module, *, imported: bool = False) -> set[str]:
    """Return the names that a module defines at its top level, and on request those it imports."""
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


def imported_modules(tree: ast.Module) -> set[str]:
    """Return each name in an import, since any of them may be that of a file."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = getattr(node, "module", None) or ""
            for dotted in [package, *(alias.name for alias in node.names)]:
                names.update(dotted.split("."))
    return names - {""}


def package_depth(tree: ast.Module) -> int:
    """Return how many levels up the relative imports reach: 2 for ``from .. import a``."""
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    return max((node.level for node in imports), default=0)


def is_stub(function: ast.FunctionDef) -> bool:
    """Tell whether a function only passes, raises or returns a placeholder."""
    for node in function.body:
        match node:
            case ast.Pass() | ast.Raise() | ast.Expr(value=ast.Constant()):
                pass
            case ast.Return(value=None | ast.Constant() | ast.List(elts=[]) | ast.Tuple(elts=[])):
                pass
            case _:
                return False
    return True
