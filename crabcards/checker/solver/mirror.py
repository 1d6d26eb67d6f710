"""A temporary copy of a solver's folders, in which its input file can be replaced.

The copy stands at the same path below a temporary root, so ``../input.txt`` means what it meant.
All else along that path is a link to the real thing, and nothing is ever written through a link.
"""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from icontract import ensure, invariant, require

from crabcards import InputError

MAX_MEGABYTES, MAX_FILES = 200, 10_000
# Large, and no place for a puzzle's input. They are linked, not copied.
LINKED = {".git", ".venv", "venv", "node_modules", "target", ".stack-work", "__pycache__"}
_MAX_LINKS = 2_000


@ensure(lambda result: all(os.path.exists(path) for path in result.values()), "They exist")
def named_paths(command: str) -> dict[str, Path]:
    """Give the words of a command that name the user's files or folders, so no interpreter."""
    found = {}
    with suppress(ValueError):  # An unbalanced quote is for the shell to report.
        lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        for word in (each.rpartition("=")[2] for each in lexer):
            path = Path(os.path.abspath(os.path.expanduser(word)))
            installed = path.parent.name in ("bin", "sbin") or path.parts[1:2] in [
                (),
                ("dev",),
                ("usr",),
            ]
            if word and os.path.exists(path) and (not installed or path.is_relative_to(Path.cwd())):
                found[word] = path
    return found


@ensure(lambda result: result[0] == Path.cwd(), "The present folder first")
def folders_of(command: str) -> list[Path]:
    """Give the folders that the solver runs in, or has its files in."""
    paths = [
        path
        for path in named_paths(command).values()
        if LINKED.isdisjoint(path.parts[len(Path.cwd().parts) :])
    ]
    return list(
        dict.fromkeys([Path.cwd(), *(path if path.is_dir() else path.parent for path in paths)])
    )


@require(lambda folder: folder.is_absolute(), "An absolute path", enabled=True)
def entries_below(folder: Path) -> Iterator[os.DirEntry[str]]:
    """Yield what a folder holds, the nearest first, without following links or entering LINKED."""
    waiting = [str(folder)]
    for each in waiting:
        with suppress(OSError), os.scandir(each) as entries:
            for entry in entries:
                yield entry
                if entry.is_dir(follow_symlinks=False) and entry.name not in LINKED:
                    waiting.append(entry.path)


@invariant(lambda self: self.root.is_absolute(), "An absolute root")
class Mirror:
    """The copy for one command. It is made when the first file is written."""

    @require(lambda root: not root.exists(), "A new folder", enabled=True)
    def __init__(self, command: str, root: Path) -> None:
        self.command, self.root = command, root

    @ensure(
        lambda self, result: result.is_relative_to(self.root) and ".." not in result.parts, "Inside"
    )
    def of(self, path: Path) -> Path:
        """Give the place of a real path in the copy."""
        return self.root / os.path.abspath(path).lstrip("/")

    @ensure(lambda line, result: len(result) >= len(line), "Nothing is taken out")
    def relocated(self, line: str) -> str:
        """Point the absolute paths in a shell line at the copy."""
        for word, path in named_paths(line).items():
            if word.startswith(("/", "~")):
                whole = rf"(?<![\w/.~-]){re.escape(word)}(?![\w/.-])"
                line = re.sub(whole, str(self.of(path)).replace("\\", r"\\"), line)
        return line

    @require(lambda path: path.is_absolute(), "An absolute path", enabled=True)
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
        "No link leads out",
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
        outermost = [
            each for each in folders if not any(other in each.parents for other in folders)
        ]
        found = [
            entry for folder in outermost for entry in islice(entries_below(folder), MAX_FILES + 1)
        ]
        size = sum(entry.stat(follow_symlinks=False).st_size for entry in found)
        if len(found) > MAX_FILES or size > MAX_MEGABYTES * 2**20:
            raise InputError(
                "the solver seems to read a file, which is replaced only in a copy, but"
                f" {' with '.join(map(str, outermost))} is too"
                f" large to copy (over {MAX_MEGABYTES} MB or {MAX_FILES:,} files); run the"
                " check from a folder that holds just the solver, or have it read standard input"
            )
        for folder in folders:
            self._own_folder(folder)
        for entry in found:
            real = Path(entry.path)
            if entry.is_file(follow_symlinks=False) and not real.is_relative_to(self.root.parent):
                copy = self._own_folder(real.parent) / entry.name
                copy.unlink(missing_ok=True)
                with suppress(OSError):
                    shutil.copy2(real, copy)
            elif entry.name == "target" and "cargo" in self.command:
                # Or else the build for the copy would replace the user's own.
                (self._own_folder(real.parent) / entry.name).unlink(missing_ok=True)
