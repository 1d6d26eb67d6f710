"""Finds the modules to audit in a folder."""

from collections.abc import Iterable
from pathlib import Path

from crabcards import InputError
from crabcards.exercises.check import find_file
from crabcards.running.python.packages import files_below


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
