"""A temporary copy of a solver's folders, in which its input file can be replaced.

The copy stands at the same path below a temporary root, so ``../input.txt`` means what it meant.
All else along that path is a link to the real thing, and nothing is ever written through a link.
"""

import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from icontract import ensure, invariant, require, snapshot

from crabcards import InputError
from crabcards.checker.solver.folders import (
    MAX_DEAL_BYTES,
    entries_below,
    folders_of,
    named_paths,
    text_of,
)
from crabcards.contracts import WHEN_BUILT

MAX_MEGABYTES = 200
MAX_FILES = 10_000
_MAX_LINKS = 2_000


@ensure(lambda result: len(result) <= MAX_FILES, "Too large a folder is never copied")
def _entries_to_copy(folders: list[Path]) -> list[os.DirEntry[str]]:
    """Give all that lies below these folders, or raise if that is too much."""
    outermost = [folder for folder in folders if set(folders).isdisjoint(folder.parents)]
    entries: list[os.DirEntry[str]] = []
    for folder in outermost:
        entries += islice(entries_below(folder), MAX_FILES + 1)
    size = sum(entry.stat(follow_symlinks=False).st_size for entry in entries)
    if len(entries) > MAX_FILES or size > MAX_MEGABYTES * 2**20:
        raise InputError(
            "the solver seems to read a file, which is replaced only in a copy, but"
            f" {' with '.join(map(str, outermost))} is too"
            f" large to copy (over {MAX_MEGABYTES} MB or {MAX_FILES:,} files); run the"
            " check from a folder that holds just the solver, or have it read standard input"
        )
    return entries


@invariant(
    lambda self: self.root.is_absolute(),
    "Its root means the same from the folder that the solver runs in",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Mirror:
    """The copy for one command. It is made at ``root`` when the first file is written."""

    command: str
    root: Path

    @ensure(
        lambda self, result: result.is_relative_to(self.root) and ".." not in result.parts,
        "It lies inside the copy",
    )
    def of(self, path: Path) -> Path:
        """Give the place of a real path in the copy."""
        return self.root / os.path.abspath(path).lstrip("/")

    @ensure(
        lambda line, result: result == line or "/" in line or "~" in line,
        "A line without an absolute path is unchanged",
    )
    def relocated(self, line: str) -> str:
        """Point the absolute paths in a shell line at the copy."""
        for word, path in named_paths(line).items():
            if word.startswith(("/", "~")):
                whole_word = rf"(?<![\w/.~-]){re.escape(word)}(?![\w/.-])"
                line = re.sub(whole_word, str(self.of(path)).replace("\\", r"\\"), line)
        return line

    @snapshot(lambda path: text_of(path, MAX_DEAL_BYTES), name="users_text")
    @ensure(
        lambda path, OLD: text_of(path, MAX_DEAL_BYTES) == OLD.users_text,
        "The user's own file is as it was",
    )
    @require(lambda path: path.is_absolute(), "The path is absolute", enabled=True)
    def write(self, path: Path, text: str) -> None:
        """Put ``text`` at the copy's place for ``path``, unless a folder stands in the way."""
        if not self.root.exists():
            self._copy()
        with suppress(OSError):
            file = self._own_folder(path.parent) / path.name
            file.unlink(missing_ok=True)  # It may be a link to the real file.
            with file.open("xb") as stream:
                stream.write(text.encode())

    @ensure(
        lambda self, result: result.resolve().is_relative_to(self.root.resolve()),
        "No link leads out of the copy",
    )
    def _own_folder(self, folder: Path) -> Path:
        """Make the copy's place for ``folder`` a real folder, with links to what it should hold."""
        for real in [*reversed(folder.parents), folder]:
            copy = self.of(real)
            if copy.is_symlink():
                copy.unlink()
            if not copy.is_dir():
                copy.mkdir()
                with suppress(OSError), os.scandir(real) as entries:
                    for entry in islice(entries, _MAX_LINKS):
                        (copy / entry.name).symlink_to(entry.path)
        return self.of(folder)

    @ensure(lambda self: self.of(Path.cwd()).is_dir(), "The solver has a folder to run in")
    def _copy(self) -> None:
        folders = folders_of(self.command)
        entries = _entries_to_copy(folders)
        for folder in folders:
            self._own_folder(folder)
        for entry in entries:
            real = Path(entry.path)
            # Our temporary folder may lie below the solver's.
            is_ours = real.is_relative_to(self.root.parent)
            if entry.is_file(follow_symlinks=False) and not is_ours:
                copy = self._own_folder(real.parent) / entry.name
                copy.unlink(missing_ok=True)
                with suppress(OSError):
                    shutil.copy2(real, copy)
            elif entry.name == "target" and "cargo" in self.command:
                # Or else the build for the copy would replace the user's own.
                link = self._own_folder(real.parent) / entry.name
                link.unlink(missing_ok=True)
