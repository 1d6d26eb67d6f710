"""Decides which of the user's files go into a copy. It writes nothing."""

import os
import tempfile
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from crabcards.errors import InputError
from crabcards.running.effects import PREFIX
from crabcards.running.limits import MEGABYTE

MAX_MEGABYTES = 200
MAX_FILES = 10_000
# Code often reads "../input.txt" or imports from above, so the copy has the nearest of that too.
_LEVELS_ABOVE = 3
_NEARBY_MEGABYTES = 20
_NEARBY_FILES = 1_000

_DEPENDENCY_NAMES = ".venv", "node_modules"
_SYSTEM = Path("/usr"), Path("/dev")
_DEPENDENCY_MARKS = "pyvenv.cfg", "conda-meta"
#: Where languages keep their compilers, packages and caches, below the home folder.
TOOLCHAINS = """
    .asdf .bun .cabal .cache/deno .cache/go-build .cache/matplotlib .cache/uv .cargo .dotnet .elan
    .gem .ghcup .gradle .ivy2 .julia .local/share/mise .local/share/uv .m2
    .matplotlib .nuget .nvm .opam .pyenv .rbenv .rustup .sbt .sdkman .stack .volta go/pkg
"""


def is_dependency(path: Path) -> bool:
    """Tell whether a path is a folder of installed packages, such as a virtual environment."""
    if Path.cwd().is_relative_to(path):
        return False
    if path.name in _DEPENDENCY_NAMES or path in _SYSTEM:
        return True
    is_an_environment = any(os.path.exists(f"{path}/{mark}") for mark in _DEPENDENCY_MARKS)
    # After `python -m venv .` a project is one too, and has its own files beside the packages.
    return is_an_environment and not any(path.glob("*.py"))


def is_cache(path: Path) -> bool:
    """Tell whether a path is a folder that only tools read, such as Cargo's ``target``."""
    is_ours = path.name.startswith(PREFIX) and path.parent == Path(tempfile.gettempdir()).resolve()
    return is_ours or path.name in (".git", "__pycache__") or os.path.exists(f"{path}/CACHEDIR.TAG")


def entries_below(folder: Path) -> Iterator[Path]:
    """Yield what a folder holds, the nearest first. No link, dependency or cache is entered."""
    waiting = deque([folder])
    while waiting:
        entries = []
        with suppress(OSError), os.scandir(waiting.popleft()) as found:
            entries = sorted(found, key=lambda entry: entry.name)
        for entry in entries:
            path = Path(entry.path)
            yield path
            if entry.is_dir(follow_symlinks=False) and not (is_dependency(path) or is_cache(path)):
                waiting.append(path)


def own_files(paths: Collection[Path]) -> list[Path]:
    """Return these files and folders, all that lies below them, and all that their links lead to.

    :raises InputError: if that is too much to copy.
    """
    sizes: dict[Path, int] = {}
    waiting = list(paths)
    for top in waiting:  # This list grows by the target of each link.
        if top in sizes:
            continue
        below = [] if is_dependency(top) else islice(entries_below(top), MAX_FILES + 1)
        for path in top, *below:
            sizes[path] = _size_of(path)
            if path.is_symlink():
                target = Path(os.path.realpath(path))
                if not is_installed(target):
                    waiting.append(target)
        if len(sizes) > MAX_FILES or sum(sizes.values()) > MAX_MEGABYTES * MEGABYTE:
            raise InputError(
                f"{top} is too large to copy (over {MAX_MEGABYTES} MB or {MAX_FILES:,} files in"
                " all). Run this from a smaller folder, or add --in-place to run it in your own"
                " folder, where it can change your files"
            )
    return list(sizes)


def is_installed(path: Path) -> bool:
    """Tell whether a path lies in a dependency, or is a program outside the present folder."""
    is_a_program = path.parent.name in ("bin", "sbin") and not path.is_relative_to(Path.cwd())
    return is_a_program or any(map(is_dependency, path.parents))


def nearby_files(folders: Collection[Path], known: Collection[Path]) -> list[Path]:
    """Return the nearest files in the folders above these, apart from the ``known`` paths."""
    above = [parent for folder in folders for parent in folder.parents[:_LEVELS_ABOVE]]
    sizes: dict[Path, int] = {}
    bytes_left = _NEARBY_MEGABYTES * MEGABYTE
    for folder in filter(may_be_a_project, dict.fromkeys(above)):
        for path in entries_below(folder):
            if len(sizes) == _NEARBY_FILES:
                return list(sizes)
            if path in known or path in sizes:
                continue
            size = _size_of(path)
            if size <= bytes_left:
                sizes[path] = size
                bytes_left -= size
    return list(sizes)


def may_be_a_project(folder: Path) -> bool:
    """Return False for the home folder and the like of /tmp, which hold unrelated things."""
    shared = Path.home().resolve(), Path(tempfile.gettempdir()).resolve()
    return len(folder.parts) > 2 and not any(path.is_relative_to(folder) for path in shared)


def _size_of(path: Path) -> int:
    try:
        return path.lstat().st_size
    except OSError:  # It may have been removed since, or be the target of a broken link.
        return 0
