"""Tells which parts of an assignment some files have, without running them."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from crabcards import InputError
from crabcards.exercises.assignments import Assignment
from crabcards.grading.candidates import candidate_for, may_count_suits
from crabcards.grading.listing import is_code
from crabcards.grading.sources import MAX_CODE_MEGABYTES, importable, parse
from crabcards.running.limits import MEGABYTE
from crabcards.running.python.syntax import imported_modules
from crabcards.running.workers.journal import SCRIPT


@dataclass(frozen=True)
class Outline:
    """What one reading of a file shows."""

    text: str = ""
    #: Whether it is valid Python, and more than comments.
    has_statements: bool = False
    #: The specified names that it defines. A file that has only stubs defines none.
    defines: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()


def outline_of(file: Path, assignment: Assignment) -> Outline:
    """Return the outline of a Python file or a notebook, and an empty one for any other file."""
    return _read(file, assignment) if is_code(file) else Outline()


def parts_in(outlines: Collection[Outline], assignment: Assignment) -> set[str]:
    """Return the specified names that some files define, and ``SCRIPT`` if they may count suits."""
    parts = {name for outline in outlines for name in outline.defines}
    text = "\n".join(outline.text for outline in outlines)
    if assignment.script_items and may_count_suits(text):
        parts.add(SCRIPT)
    return parts


def is_misnamed_work(file: Path, assignment: Assignment) -> bool:
    """Tell whether a file is named as ``a.py.txt`` is, or is a text of Python with some work."""
    if file.suffix.lower() not in ("", ".txt"):
        return False
    if file.name.lower().endswith(".py.txt"):
        return True
    outline = _read(file, assignment)
    return outline.has_statements and len(parts_in([outline], assignment)) > 0


def _read(file: Path, assignment: Assignment) -> Outline:
    """Parse a file. A notebook, and a file with a syntax error, is searched as text."""
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_CODE_MEGABYTES * MEGABYTE)
    except OSError:  # The student's row tells of that.
        return Outline()
    text = importable(data).decode("utf-8-sig", errors="replace")
    tree = None if file.suffix.lower() == ".ipynb" else _tree_of(text)
    if tree is None:
        specified = frozenset(definition.name for definition in assignment.definitions)
        return Outline(text, defines=specified & set(re.findall(r"(?:def|class) +(\w+)", text)))
    candidate = candidate_for(file, tree, assignment)
    has_only_stubs = candidate.stubs and not candidate.written
    defines = frozenset() if has_only_stubs else candidate.defines
    imports = frozenset(imported_modules(tree))
    return Outline(text, has_statements=len(tree.body) > 0, defines=defines, imports=imports)


def _tree_of(text: str) -> ast.Module | None:
    try:
        return parse(text)
    except InputError:
        return None
