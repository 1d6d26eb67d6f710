"""Paths that lead into a new temporary folder, and so never to a file of the user's."""

import os
import tempfile
from pathlib import Path, PosixPath, PurePath, PurePosixPath

from crabcards.generation.calls.code import Code
from crabcards.generation.values.example import Example
from crabcards.running.effects import temporary_folder

PATHS = Path, PosixPath, PurePath, PurePosixPath, os.PathLike
# A name for each thing that a path may lead to, with the method that makes it.
_MAKERS = {"new.txt": None, "empty.txt": "touch", "folder": "mkdir"}


def draw_path(example: Example) -> Path:
    """Draw the path of nothing yet, of an empty file, or of an empty folder."""
    name = example.one_of(list(_MAKERS))
    path = Path(tempfile.mkdtemp(dir=temporary_folder()), name)
    variable = example.writer.new_variable("path")
    setup = f"{variable} = Path(tempfile.mkdtemp(), {name!r})"
    maker = _MAKERS[name]
    if maker:
        getattr(path, maker)()
        setup += f"; {variable}.{maker}()"
    example.writer.remember(path, Code(variable, (setup,)))
    return path
