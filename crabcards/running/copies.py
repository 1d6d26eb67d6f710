"""A temporary copy of the user's folders, in which their code runs.

Each file keeps its whole path below the copy's root, so ``../input.txt`` means what it meant. The
only links that lead out of the copy are those to installed dependencies.
"""

import errno
import os
import shutil
import site
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from crabcards.contracts import ensure, require
from crabcards.running.effects import PREFIX
from crabcards.running.folders import (
    TOOLCHAINS,
    is_dependency,
    is_installed,
    nearby_files,
    own_files,
)


@dataclass(frozen=True)
class Copy:
    """Where the user's code runs. If the root is ``/``, that is their own folder."""

    #: A temporary folder, for the copy and for whatever else a run needs.
    scratch: Path
    root: Path
    #: The real files and folders that are copied whole.
    originals: Collection[Path]
    #: The real folders in which compilers and package managers keep their caches.
    toolchains: list[Path] = field(default_factory=list)

    @property
    def is_in_place(self) -> bool:
        """Whether nothing was copied."""
        return self.root == self.root.parent

    @ensure(
        lambda self, result: result.is_relative_to(self.root) and ".." not in result.parts,
        "The path lies inside the copy",
    )
    def path_of(self, path: Path) -> Path:
        """Return the path that a real file or folder has in the copy."""
        return self.root / os.path.abspath(path).lstrip("/")

    def with_real_paths(self, text: str) -> str:
        """Turn the copy's paths in a message into the user's own."""
        return text if self.is_in_place else text.replace(str(self.root), "")

    @require(
        lambda self: not self.is_in_place, "The code runs in a copy, and not in place", enabled=True
    )
    def write(self, file: Path, data: bytes) -> None:
        """Write a file of the copy.

        :raises PermissionError: if its path leads out of the copy, as into a linked dependency.
        """
        file = Path(os.path.realpath(file))
        if not file.is_relative_to(self.root):
            raise PermissionError(errno.EACCES, "it lies outside the copy", str(file))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)  # It may be read-only.
        file.write_bytes(data)

    def environment(self) -> dict[str, str]:
        """Return our own environment, with the home folder and the temporary one in the copy."""
        if self.is_in_place:
            return dict(os.environ)
        kept = {name: text for name, text in os.environ.items() if not name.startswith("XDG_")}
        return kept | {
            "HOME": str(self.path_of(Path.home().resolve())),
            "PWD": str(self.path_of(Path.cwd())),
            "OLDPWD": "",
            "TMPDIR": str(self.scratch),
            "PYTHONUSERBASE": site.getuserbase(),
        }

    def writable(self) -> list[Path]:
        """Return the folders in which the code may write. Dependencies are not among them."""
        return [self.root] if self.is_in_place else [self.scratch, *self.toolchains]

    def _add(self, path: Path) -> None:
        place = self.path_of(path)
        if os.path.lexists(place) or place.parent.resolve() != place.parent:
            return  # It is there, or it lies in a dependency that is.
        place.parent.mkdir(parents=True, exist_ok=True)
        target = Path(os.path.realpath(path))
        if path.is_symlink():
            place.symlink_to(target if is_installed(target) else self.path_of(target))
        elif is_dependency(path):
            place.symlink_to(path)
        elif path.is_dir():
            place.mkdir()
        elif path.is_file():
            shutil.copy2(path, place)


@contextmanager
def copy_of(paths: Collection[Path], *, in_place: bool = False) -> Iterator[Copy]:
    """Copy these files and folders, and the nearest of what lies above them, for this block.

    :param paths: absolute paths without links in them.
    :raises InputError: if they are too large, before anything is copied.
    """
    own = [] if in_place else own_files(paths)
    nearby = [] if in_place else nearby_files(list(filter(Path.is_dir, paths)), set(own))
    with tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        copy = Copy(scratch, Path("/") if in_place else scratch / "copy", paths)
        if not in_place:
            _fill(copy, own + nearby)
        yield copy


def _fill(copy: Copy, paths: list[Path]) -> None:
    home = Path.home().resolve()
    for folder in home, Path.cwd():
        copy.path_of(folder).mkdir(parents=True, exist_ok=True)
    for toolchain in (home / name for name in TOOLCHAINS.split()):
        holds_their_code = any(path.is_relative_to(toolchain) for path in copy.originals)
        if os.path.isdir(toolchain) and not (holds_their_code or copy.path_of(toolchain).exists()):
            copy.path_of(toolchain).parent.mkdir(parents=True, exist_ok=True)
            copy.path_of(toolchain).symlink_to(toolchain)
            copy.toolchains.append(toolchain.resolve())
    for path in paths:
        with suppress(PermissionError, FileNotFoundError):  # Their code could not read it either.
            copy._add(path)
