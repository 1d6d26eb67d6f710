"""Imports somebody's file as Python would, or leniently, one statement at a time."""

import __future__

import ast
import importlib.util
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
)
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from icontract import ensure, invariant

from crabcards.checker.boundary import Raised, TheyStopped, call_theirs
from crabcards.checker.worker.syntax import parse_file
from crabcards.contracts import WHEN_BUILT

#: Is given the place of a statement and a function that runs it, and may skip it.
StatementRunner: TypeAlias = Callable[[str, Callable[[], None]], None]

# The module name of a file whose own name is taken, or is no name.
_STAND_IN_NAME = "checked"


@invariant(lambda self: self.name != "__main__", "No main program runs", check_on=WHEN_BUILT)
class _Loader(SourceFileLoader):
    """Runs a module from its source, so that no stale bytecode is checked in its place."""

    def __init__(self, name: str, path: str, run_statement: StatementRunner | None) -> None:
        super().__init__(name, path)
        self.run_statement = run_statement

    def exec_module(self, module: ModuleType) -> None:
        tree = parse_file(Path(self.path))
        whole = compile(tree, self.path, "exec", dont_inherit=True)
        if self.run_statement is None:
            exec(whole, vars(module))
            return
        flags = whole.co_flags & __future__.annotations.compiler_flag
        for statement in tree.body:
            code = compile(ast.Module([statement], []), self.path, "exec", flags, dont_inherit=True)
            place = f"{Path(self.path).name}, line {statement.lineno}"
            self.run_statement(place, partial(exec, code, vars(module)))


@invariant(
    lambda self: self.root in self.path.parents, "The file lies below its root", check_on=WHEN_BUILT
)
class Source:
    """A file, its name as a module, and the folder that its imports start from."""

    @ensure(
        lambda self: self.name not in {"__main__", *sys.stdlib_module_names},
        "It takes the place of no module of Python's",
    )
    def __init__(self, path: Path, run_statement: StatementRunner | None = None) -> None:
        self.as_given = path
        self.path = path.parent.resolve() / path.name
        self.run_statement = run_statement
        self.root = self.path.parent
        parts = [] if path.stem == "__init__" else [path.stem.replace(".", "_")]
        # A module of a package needs the package's name for its relative imports.
        while self.root.name.isidentifier() and (self.root / "__init__.py").is_file():
            parts.insert(0, self.root.name)
            self.root = self.root.parent
        self.name = ".".join(parts)
        is_taken = self.name in sys.stdlib_module_names or (
            self.name in sys.modules and not self._is_loaded()
        )
        if is_taken or not parts or parts[-1] == "__main__":
            self.name = ".".join([*parts[:-1], _STAND_IN_NAME])

    def _is_loaded(self) -> bool:
        return getattr(sys.modules.get(self.name), "__file__", None) == str(self.path)

    @ensure(lambda self: sys.path[0] == str(self.root), "Its own folder comes first")
    def enter(self) -> None:
        """Have imports find this file's neighbours before any other module of the same name."""
        folders = list(dict.fromkeys([str(self.root), str(self.path.parent)]))
        sys.path[:] = folders + [place for place in sys.path if place not in folders]
        loader: Any = partial(_Loader, run_statement=self.run_statement)
        packages = [str(file.parent) for file in self.path.parent.glob("*/__init__.py")]
        for folder in folders + packages:
            extensions = (ExtensionFileLoader, EXTENSION_SUFFIXES)
            sys.path_importer_cache[folder] = FileFinder(folder, extensions, (loader, [".py"]))

    def load(self) -> dict[str, Any]:
        """Import the file, and give its names.

        :raises TheyStopped: if that does not end well.
        """
        self.enter()
        names = call_theirs(self._imported_names)
        if isinstance(names, Raised):
            raise TheyStopped(names)
        return names

    def _imported_names(self) -> dict[str, Any]:
        if package := self.name.rpartition(".")[0]:
            import_module(package)
        if not self._is_loaded():
            loader = _Loader(self.name, str(self.path), self.run_statement)
            spec: Any = importlib.util.spec_from_file_location(self.name, self.path, loader=loader)
            sys.modules[self.name] = importlib.util.module_from_spec(spec)
            loader.exec_module(sys.modules[self.name])
        return vars(sys.modules[self.name])

    @ensure(
        lambda result: "\n" not in result and compile(result, "the prelude", "exec"),
        "One line of valid Python",
    )
    def prelude(self) -> str:
        """Give the Python that brings the file's names into a program, as ``load`` does."""
        root = str(self.root) if self.as_given.is_absolute() else os.path.relpath(self.root)
        is_importable = (
            self.path.suffix == ".py"
            and "." not in self.path.stem
            and not self.name.endswith(_STAND_IN_NAME)
        )
        if is_importable:
            names = f"vars(__import__({self.name!r}, fromlist='*'))"
        else:
            names = f"__import__('runpy').run_path({str(self.as_given)!r}, run_name={self.name!r})"
        return f"import sys; sys.path.insert(0, {root!r}); globals().update({names})"


def forget_modules() -> None:
    """Forget the modules that a ``Source`` has imported, so that they start afresh."""
    for name, module in list(sys.modules.items()):
        if isinstance(getattr(module, "__dict__", {}).get("__loader__"), _Loader):
            del sys.modules[name]
