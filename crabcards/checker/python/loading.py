"""Imports somebody's file as Python would, or leniently, one statement at a time."""

import __future__

import ast
import importlib.util
import io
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
from typing import Any

from icontract import ensure, invariant, require

from crabcards.checker.reports import Trouble, Verdict, raised
from crabcards.contracts import WHEN_BUILT

#: Runs one statement, given its place, if it chooses to.
Guard = Callable[[str, Callable[[], None]], None]

_STAND_IN_NAME = "checked"


class WantsInput(BaseException):
    """The code reads its standard input."""

    @ensure(lambda self: not isinstance(self, Exception), "No `except Exception` swallows it")
    def __init__(self) -> None:
        super().__init__()


@invariant(lambda self: self.answers is not None, "Answers, if only none", check_on=WHEN_BUILT)
class _Keyboard(io.RawIOBase):
    @require(
        lambda answers: all(each.endswith(b"\n") for each in answers), "Whole lines", enabled=True
    )
    def __init__(self, answers: list[bytes]) -> None:
        self.answers = answers

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self.answers:
            raise WantsInput
        line = self.answers.pop(0)
        buffer[: len(line)] = line
        return len(line)


def type_in(*answers: bytes) -> None:
    """Replace standard input with these lines. Asking for more raises ``WantsInput``."""
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_Keyboard(list(answers))))


@ensure(
    lambda result: result.verdict != Verdict.SYNTAX_ERROR or "line None: " not in result.cause,
    "No line is made up",
)
def trouble_of(error: BaseException, file: Path) -> Trouble:
    """Describe what ended the loading or the check of ``file``."""
    if isinstance(error, WantsInput):
        return Trouble(Verdict.INPUT, "waits for standard input")
    if isinstance(error, SystemExit):
        return Trouble(Verdict.EXIT, f"calls sys.exit({error.code!r})")
    if isinstance(error, SyntaxError) and os.path.isfile(error.filename or ""):
        culprit = Path(str(error.filename)).resolve()
        place = (
            [] if culprit == file.resolve() else [os.path.relpath(culprit, file.resolve().parent)]
        )
        place += [f"line {error.lineno}"] * bool(error.lineno)
        return Trouble(Verdict.SYNTAX_ERROR, ": ".join(filter(None, [", ".join(place), error.msg])))
    return Trouble(Verdict.CRASH, raised(error))


@ensure(lambda result: isinstance(result, ast.Module), "A module")
def parse(path: Path) -> ast.Module:
    """Parse a file. Python leaves the file's name out of some errors, so put it in."""
    try:
        return ast.parse(path.read_bytes(), str(path))
    except (SyntaxError, ValueError) as error:
        line, message = getattr(error, "lineno", None), getattr(error, "msg", str(error))
        raise SyntaxError(message, (str(path), line, None, None)) from None


@invariant(lambda self: self.path != "", "A file", check_on=WHEN_BUILT)
class _Loader(SourceFileLoader):
    """Runs a module from its source, so that no stale bytecode is checked in its place."""

    @require(lambda name: name != "__main__", "An import", enabled=True)
    def __init__(self, name: str, path: str, guard: Guard | None) -> None:
        vars(self).update(name=name, path=path, guard=guard)

    @require(lambda self, module: module.__file__ == self.path, "Its own module", enabled=True)
    def exec_module(self, module: ModuleType) -> None:
        tree, guard = parse(Path(self.path)), vars(self)["guard"]
        whole = compile(tree, self.path, "exec", dont_inherit=True)
        if guard is None:
            exec(whole, vars(module))
            return
        flags = whole.co_flags & __future__.annotations.compiler_flag
        for statement in tree.body:
            code = compile(ast.Module([statement], []), self.path, "exec", flags, dont_inherit=True)
            guard(
                f"{Path(self.path).name}, line {statement.lineno}",
                partial(exec, code, vars(module)),
            )


@invariant(
    lambda self: self.root in self.path.parents, "The file lies below its root", check_on=WHEN_BUILT
)
class Source:
    """A file, and the folder that its imports start from."""

    @require(lambda path: path.is_file(), "A file", enabled=True)
    def __init__(self, path: Path, guard: Guard | None = None) -> None:
        file = path.parent.resolve() / path.name
        # A module of a package needs the package's name for its relative imports.
        root, parts = file.parent, [] if file.stem == "__init__" else [file.stem.replace(".", "_")]
        while root.name.isidentifier() and (root / "__init__.py").is_file():
            root, parts = root.parent, [root.name, *parts]
        name = ".".join(parts)
        taken = name in sys.modules and getattr(sys.modules[name], "__file__", None) != str(file)
        if taken or not parts or parts[-1] == "__main__" or name in sys.stdlib_module_names:
            name = ".".join([*parts[:-1], _STAND_IN_NAME])
        vars(self).update(path=file, root=root, name=name, guard=guard, shown=path)

    path: Path
    root: Path
    name: str
    guard: Guard | None
    shown: Path

    @ensure(lambda self: sys.path[0] == str(self.root), "Its own folder comes first")
    def enter(self) -> None:
        """Have imports find this file's neighbours before any other module of the same name."""
        folders = list(dict.fromkeys([str(self.root), str(self.path.parent)]))
        sys.path[:] = folders + [each for each in sys.path if each not in folders]
        loader: Any = partial(_Loader, guard=self.guard)
        packages = [str(each.parent) for each in self.path.parent.glob("*/__init__.py")]
        for folder in folders + packages:
            others = (ExtensionFileLoader, EXTENSION_SUFFIXES)
            sys.path_importer_cache[folder] = FileFinder(folder, others, (loader, [".py"]))

    @ensure(lambda self, result: sys.modules[self.name] is result, "Others can import it")
    def load(self) -> ModuleType:
        """Import the file."""
        self.enter()
        if package := self.name.rpartition(".")[0]:
            import_module(package)
        if getattr(sys.modules.get(self.name), "__file__", None) != str(self.path):
            loader = _Loader(self.name, str(self.path), self.guard)
            spec: Any = importlib.util.spec_from_file_location(self.name, self.path, loader=loader)
            sys.modules[self.name] = importlib.util.module_from_spec(spec)
            loader.exec_module(sys.modules[self.name])
        return sys.modules[self.name]

    @property
    @ensure(lambda result: "\n" not in result, "One line")
    def prelude(self) -> str:
        """Python source that brings the file's names into a program, as ``load`` does."""
        root = os.path.relpath(self.root) if not self.shown.is_absolute() else str(self.root)
        found = f"vars(__import__({self.name!r}, fromlist='*'))"
        if self.name.endswith(_STAND_IN_NAME) or self.path.suffix != ".py" or "." in self.path.stem:
            found = f"__import__('runpy').run_path({str(self.shown)!r}, run_name={self.name!r})"
        return f"import sys; sys.path.insert(0, {root!r}); globals().update({found})"


@ensure(
    lambda: (
        not any(
            isinstance(getattr(each, "__dict__", {}).get("__loader__"), _Loader)
            for each in list(sys.modules.values())
        )
    ),
    "All are gone",
)
def forget_modules() -> None:
    """Forget the modules that a ``Source`` has imported, so that they start afresh."""
    for name, module in list(sys.modules.items()):
        if isinstance(getattr(module, "__dict__", {}).get("__loader__"), _Loader):
            del sys.modules[name]


@ensure(lambda tree, result: len(result) == 0 or len(tree.body) > 0, "Only what it binds")
def defined_names(tree: ast.Module, *, imported: bool = False) -> set[str]:
    """Give the names that a module defines at its top level, and on request those it imports."""
    names, waiting = set(), list[ast.AST](tree.body)
    for node in waiting:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.ImportFrom) and imported and node.module != "random":
            names |= {each.asname or each.name for each in node.names}
        else:
            waiting += ast.iter_child_nodes(node)
    return names
