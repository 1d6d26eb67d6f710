"""Imports somebody's file as Python would, or leniently, one statement at a time."""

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

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.running.boundary import Raised, TheyStopped, call_theirs, called_back, result_of
from crabcards.running.python.jupyter import jupyter_names
from crabcards.running.python.statements import CELLS, Statement, statements_in
from crabcards.running.python.syntax import compile_file, package_depth, parse_file

#: Runs a statement among the names of its module, or skips it.
StatementRunner: TypeAlias = Callable[[Statement, dict[str, Any]], None]

# The module name of a file whose own name is taken, or is no name.
_STAND_IN_NAME = "checked"


class _Loader(SourceFileLoader):
    """Runs a module from its source, so that no stale bytecode is checked in its place."""

    def __init__(self, name: str, path: str, run_statement: StatementRunner | None) -> None:
        super().__init__(name, path)
        self.run_statement = run_statement

    @called_back
    def exec_module(self, module: ModuleType) -> None:
        # A file may be imported as `deck` and as `src.deck`, and must define its classes once.
        for other in _loaded_modules().values():
            if other is not module and other.__file__ == self.path:
                sys.modules[self.name] = other
                return
        path = Path(self.path)
        if self.run_statement is None:
            _, code = compile_file(path)
            result_of(lambda: exec(code, vars(module)))
            return
        if path.suffix == CELLS:
            vars(module).update(jupyter_names())
        for statement in statements_in(path):
            self.run_statement(statement, vars(module))


@invariant(
    lambda self: self.root in self.path.parents, "The file lies below its root", check_on=WHEN_BUILT
)
class Source:
    """A file, its name as a module, and the folders that its imports start from.

    :param top: the student's whole folder, if the file lies in a copy of that.
    """

    def __init__(
        self, path: Path, run_statement: StatementRunner | None = None, top: Path | None = None
    ) -> None:
        self.as_given = path
        self.path = path.parent.resolve() / path.name
        self.run_statement = run_statement
        self.root = self.path.parent
        parts = [] if path.stem == "__init__" else [path.stem.replace(".", "_")]
        # A module of a package needs the package's name for its relative imports.
        tree = parse_file(self.path)
        depth = 0 if isinstance(tree, Raised) else package_depth(tree)
        for level, folder in enumerate(self.path.parents):
            is_package = folder.name.isidentifier() and (folder / "__init__.py").is_file()
            is_imported_from = level < depth and folder.name != "" and "." not in folder.name
            if not (is_package or is_imported_from):
                break
            parts.insert(0, folder.name)
            self.root = folder.parent
        self.top = top or self.root
        self.is_a_copy = top is not None
        self.name = ".".join(parts)
        is_taken = self.name in sys.stdlib_module_names or (
            self.name in sys.modules and not self._is_loaded()
        )
        if is_taken or not parts or parts[-1] == "__main__":
            self.name = ".".join([*parts[:-1], _STAND_IN_NAME])

    def _is_loaded(self) -> bool:
        return getattr(sys.modules.get(self.name), "__file__", None) == str(self.path)

    def enter(self) -> None:
        """Have imports find this file's neighbours before any other module of the same name."""
        starts = [self.root, self.path.parent]
        packages = [file.parent for file in self.path.parent.glob("*/__init__.py")]
        if self.is_a_copy:
            # Its author may have run it from any of their folders above it.
            starts += [up for up in self.path.parents if up.is_relative_to(self.top.parent)]
            packages = list(self.top.glob("**/"))
        folders = list(dict.fromkeys(map(str, starts)))
        sys.path[:] = folders + [place for place in sys.path if place not in folders]
        loader: Any = partial(_Loader, run_statement=self.run_statement)
        for folder in folders + list(map(str, packages)):
            extensions = (ExtensionFileLoader, EXTENSION_SUFFIXES)
            sys.path_importer_cache[folder] = FileFinder(folder, extensions, (loader, [".py"]))

    def load(self) -> dict[str, Any]:
        """Import the file, and return its names.

        :raises TheyStopped: if that does not end well.
        """
        self.enter()
        package = self.name.rpartition(".")[0]
        if package:
            _or_stop(lambda: import_module(package))
        if not self._is_loaded():
            loader = _Loader(self.name, str(self.path), self.run_statement)
            spec: Any = importlib.util.spec_from_file_location(self.name, self.path, loader=loader)
            module = sys.modules[self.name] = importlib.util.module_from_spec(spec)
            _or_stop(lambda: loader.exec_module(module))
        return vars(sys.modules[self.name])

    def main_names(self) -> dict[str, Any]:
        """Return the names with which the file starts when it is run as a program."""
        package = self.name.rpartition(".")[0] or None
        names = {"__name__": "__main__", "__file__": str(self.path), "__package__": package}
        return names | jupyter_names() if self.path.suffix == CELLS else names

    @ensure(
        lambda result: "\n" not in result and compile(result, "the prelude", "exec"),
        "One line of valid Python",
    )
    def prelude(self) -> str:
        """Return the Python that brings the file's names into a program, as ``load`` does."""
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


def _or_stop(importing: Callable[[], object]) -> None:
    ended = call_theirs(importing)
    if isinstance(ended, Raised):
        raise TheyStopped(ended)


def _loaded_modules() -> dict[str, ModuleType]:
    return {
        name: module
        for name, module in list(sys.modules.items())
        if isinstance(getattr(module, "__dict__", {}).get("__loader__"), _Loader)
    }


def forget_modules() -> None:
    """Forget the modules that a ``Source`` has imported, so that they start afresh."""
    for name in _loaded_modules():
        del sys.modules[name]
        # A package without __init__.py stays, and would still give it out.
        package, _, module = name.rpartition(".")
        if package in sys.modules:
            vars(sys.modules[package]).pop(module, None)
