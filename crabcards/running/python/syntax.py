"""What can be told of a Python file without running it."""

import ast
from pathlib import Path
from types import CodeType

from crabcards.contracts import ensure
from crabcards.running.boundary import Raised, TheirError, call_theirs, result_of


def parse_file(path: Path) -> ast.Module | Raised:
    """Parse a file of theirs, or give the error with which Python refuses it."""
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
    """Give the syntax and the code of a file of theirs.

    :raises TheirError: if Python refuses it.
    """
    tree = parse_file(path)
    if isinstance(tree, Raised):
        raise TheirError(tree)
    return tree, result_of(lambda: compile(tree, str(path), "exec", dont_inherit=True))


@ensure(
    lambda tree, result: all(
        target.id in result
        for node in tree.body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    ),
    "Each plain assignment at the top level",
)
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


@ensure(
    lambda tree, result: all(
        set(node.name.split(".")) <= result
        for node in ast.walk(tree)
        if isinstance(node, ast.alias)
    ),
    "Each part of each imported name, wherever the import stands",
)
@ensure(lambda result: not any("." in name for name in result), "Single names, without packages")
def imported_modules(tree: ast.Module) -> set[str]:
    """Give each name in an import, since any of them may be that of a file."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = getattr(node, "module", None) or ""
            for dotted in [package, *(alias.name for alias in node.names)]:
                names.update(dotted.split("."))
    return names - {""}


@ensure(
    lambda tree, result: (
        result == 0
        or any(node.level == result for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    ),
    "No package, or some import reaches that high",
)
@ensure(
    lambda tree, result: all(
        node.level <= result for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)
    ),
    "No import reaches higher",
)
def package_depth(tree: ast.Module) -> int:
    """Tell how many of the folders above a file its relative imports take for packages."""
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    return max((node.level for node in imports), default=0)


@ensure(
    lambda function, result: (
        not result
        or not any(
            isinstance(node, ast.Return) and isinstance(node.value, ast.Name | ast.Call)
            for node in function.body
        )
    ),
    "A stub returns no variable, and the result of no call",
)
@ensure(
    lambda function, result: (
        result or not all(isinstance(node, ast.Pass | ast.Raise) for node in function.body)
    ),
    "What only passes or raises is a stub",
)
@ensure(
    lambda function, result: (
        not result or not any(isinstance(node, ast.Assign | ast.For) for node in function.body)
    ),
    "A stub works nothing out",
)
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
