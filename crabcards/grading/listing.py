"""Lists a folder without what systems, editors and platforms leave in it."""

import os
import re
import unicodedata
from collections.abc import Collection
from pathlib import Path

from crabcards.contracts import ensure

_CODE_SUFFIXES = ".py", ".ipynb"
_IGNORED = re.compile(
    r"(?i)\..*|~\$.*|__MACOSX|__pycache__|venv|site-packages|node_modules|thumbs\.db|desktop\.ini"
    r"|index\.html|submission_metadata\.yml|.*\.~[0-9]+~"
)


@ensure(
    lambda names, result: all(
        name.startswith((".", "~$")) or not name.endswith(_CODE_SUFFIXES)
        for name in set(names) - set(result)
    ),
    "No code is left out, unless it is hidden or an editor's lock file",
)
def handed_in(names: Collection[str]) -> list[str]:
    """Return the names without litter such as ``__MACOSX``, in alphabetical order."""
    kept = [name for name in names if not _IGNORED.fullmatch(name)]
    return sorted(kept, key=lambda name: (name.casefold(), name))


def contents_of(folder: Path) -> list[Path]:
    """Return the files and subfolders that were handed in."""
    names = [path.name for path in folder.iterdir()]
    return [folder / name for name in handed_in(names)]


def files_below(folder: Path) -> list[Path]:
    """Return the files that were handed in, at any depth. A link to a folder is not followed."""
    files = []
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = handed_in(subfolders)
        files += [Path(parent, name) for name in handed_in(names)]
    return [path for path in files if path.is_file()]


def is_code(file: Path) -> bool:
    """Tell whether a file is named as a Python file or a notebook."""
    return file.suffix.lower() in _CODE_SUFFIXES


def holds_code(path: Path) -> bool:
    """Tell whether a path is an archive, a Python file or a notebook, or a folder with one."""
    files = files_below(path) if path.is_dir() else [path]
    return any(is_code(file) or file.suffix.lower() == ".zip" for file in files)


@ensure(
    lambda result: result.encode(errors="replace").decode() == result,
    "Can be written as UTF-8, whatever bytes the file's name has",
)
def readable(name: str) -> str:
    """Return the name of a file as valid text, with its accents in one form."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
