"""Tells which parts of an assignment some files have, without running them."""

import re
from collections.abc import Collection
from pathlib import Path

from crabcards.exercises.assignments import Assignment
from crabcards.grading.folders import CODE_SUFFIXES
from crabcards.grading.selection import candidate_for, may_count_suits
from crabcards.grading.sources import MAX_CODE_MEGABYTES, importable, parse, syntax_error_in
from crabcards.running.limits import MEGABYTE
from crabcards.running.python.syntax import imported_modules
from crabcards.running.workers.journal import SCRIPT


def parts_in(files: Collection[Path], assignment: Assignment) -> set[str]:
    """Give the specified names that the files define, and ``SCRIPT`` if they may count suits.

    A file that has only stubs has no part. One that cannot be parsed is searched as text.
    """
    return _parts_of({file: _text_of(file) for file in files}, assignment)


def _parts_of(texts: dict[Path, str], assignment: Assignment) -> set[str]:
    parts = set()
    for file, text in texts.items():
        if file.suffix.lower() == ".ipynb" or syntax_error_in(text):
            parts |= set(re.findall(r"(?:def|class) +(\w+)", text))
            continue
        candidate = candidate_for(file, parse(text), assignment)
        if candidate.written or not candidate.stubs:
            parts |= candidate.defines
    parts &= {definition.name for definition in assignment.definitions}
    if assignment.script_items and may_count_suits("\n".join(texts.values())):
        parts.add(SCRIPT)
    return parts


def is_misnamed_work(file: Path, assignment: Assignment) -> bool:
    """Tell whether a file such as ``suits.py.txt`` is Python, with a part of the work."""
    if file.suffix.lower() not in ("", ".txt"):
        return False
    text = _text_in(file)
    return not syntax_error_in(text) and len(_parts_of({file: text}, assignment)) > 0


def imports_in(file: Path) -> set[str]:
    """Give the names of the modules that a file imports."""
    text = _text_of(file)
    return set() if syntax_error_in(text) else imported_modules(parse(text))


def _text_of(file: Path) -> str:
    """Give the text of a file of code, and nothing for any other file."""
    return _text_in(file) if file.suffix.lower() in CODE_SUFFIXES else ""


def _text_in(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_CODE_MEGABYTES * MEGABYTE)
    except OSError:  # The student's row tells of that.
        return ""
    return importable(data).decode("utf-8-sig", errors="replace")
