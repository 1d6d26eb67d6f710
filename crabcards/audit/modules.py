"""Finds the modules to audit in a folder or a package."""

from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from crabcards import InputError
from crabcards.exercises.check import find_file
from crabcards.reports.outcomes import NotJudged
from crabcards.running.boundary import Raised
from crabcards.running.python.packages import files_below, imported, module_names_in


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Return these files and the modules in these folders, each once.

    :raises InputError: if a path does not exist, or a folder has no module.
    """
    files: dict[Path, Path] = {}
    for path in paths:
        found = [path / file for file in files_below(path)] if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: a folder with no Python file to audit")
        for file in map(find_file, found):
            files.setdefault(file.resolve(), file)
    return list(files.values())


def modules_in(package: ModuleType) -> dict[str, ModuleType | NotJudged]:
    """Return a module and all modules below it by name, or why one cannot be imported."""
    modules: dict[str, ModuleType | NotJudged] = {package.__name__: package}
    for below in module_names_in(package):
        name = f"{package.__name__}.{below}"
        module = imported(name)
        modules[name] = NotJudged(f"its import {module}") if isinstance(module, Raised) else module
    return modules
