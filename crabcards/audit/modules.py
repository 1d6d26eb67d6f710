"""Finds the modules to audit in a folder or a package."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

from crabcards import InputError
from crabcards.exercises.check import find_file
from crabcards.reports.outcomes import NotJudged
from crabcards.running.boundary import Raised, TheyStopped, call_theirs
from crabcards.running.effects import Guard, guarded, temporary_folder
from crabcards.running.folders import entries_below

_TESTS = "test", "tests", "tests.py", "test_*.py", "*_test.py", "conftest.py"
_LEFT_OUT = *_TESTS, ".*", "site-packages", "setup.py", "__main__.py"


def _files_below(folder: Path) -> list[Path]:
    """Return the paths of a folder's modules, relative to it."""
    top = folder.resolve()
    # This enters no virtual environment.
    files = [path.relative_to(top) for path in entries_below(top) if path.suffix == ".py"]
    return sorted(file for file in files if not any(map(_is_left_out, file.parts)))


def _is_left_out(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in _LEFT_OUT)


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Return these files and the modules in these folders, each once.

    :raises InputError: if a path does not exist, or a folder has no module.
    """
    files: dict[Path, Path] = {}
    for path in paths:
        found = [path / file for file in _files_below(path)] if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: a folder with no Python file to audit")
        for file in map(find_file, found):
            files.setdefault(file.resolve(), file)
    return list(files.values())


def modules_in(package: ModuleType) -> dict[str, ModuleType | NotJudged]:
    """Return a module and all modules below it by name, or why one cannot be imported."""
    modules: dict[str, ModuleType | NotJudged] = {package.__name__: package}
    for folder in getattr(package, "__path__", ()):
        for file in _files_below(Path(folder)):
            parts = file.parent.parts if file.stem == "__init__" else file.with_suffix("").parts
            name = ".".join([package.__name__, *parts])
            if name not in modules:
                modules[name] = _imported(name)
    return modules


def _imported(name: str) -> ModuleType | NotJudged:
    try:
        with guarded(Guard([temporary_folder()])):
            module = call_theirs(partial(import_module, name))
    except TheyStopped as stop:
        module = stop.raised
    return NotJudged(f"its import {module}") if isinstance(module, Raised) else module
