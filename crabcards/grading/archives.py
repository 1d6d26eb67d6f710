"""Unpacks a zip file into a temporary folder, or refuses it."""

import os
import unicodedata
import zlib
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from crabcards import InputError
from crabcards.contracts import ensure
from crabcards.display import clipped
from crabcards.running.limits import MEGABYTE

MAX_UNPACKED_MEGABYTES = 100
MAX_ENTRIES = 20_000
_UTF_8_FLAG = 0x800


def is_archive(path: Path) -> bool:
    """Tell whether ``path`` is a file with the name of a zip file."""
    return path.suffix.lower() == ".zip" and path.is_file()


@ensure(
    lambda result: os.path.normpath(os.path.join("/folder", result, "file")).startswith("/folder/"),
    "The path stays inside the folder",
)
def path_of_entry(entry: ZipInfo) -> Path:
    """Return the path of an entry within the folder that it is unpacked into.

    :raises InputError: if it points outside that folder.
    """
    name = entry.filename
    if not entry.flag_bits & _UTF_8_FLAG:
        with suppress(UnicodeError):  # Many programs write UTF-8 without saying so.
            name = name.encode("cp437").decode()
    # Windows' rules, since they also know backslashes and drives.
    path = PureWindowsPath(unicodedata.normalize("NFC", name))
    if path.anchor or ".." in path.parts:
        raise InputError(f"{clipped(entry.filename)!r} points outside its folder")
    return Path(*path.parts)


def unpack(archive: Path, folder: Path, megabytes: float = MAX_UNPACKED_MEGABYTES) -> float:
    """Unpack ``archive`` into a new folder, as plain files. Return the megabytes that it holds.

    :raises InputError: if it is damaged, too large, or points outside its folder.
    """
    try:
        with ZipFile(archive) as source:
            entries = source.infolist()
            size = sum(entry.file_size for entry in entries) / MEGABYTE
            if size > megabytes or len(entries) > MAX_ENTRIES:
                raise InputError(
                    f"it unpacks to more than {MAX_UNPACKED_MEGABYTES} MB or {MAX_ENTRIES:,} files"
                )
            # Every path is checked before anything is written.
            targets = [folder / path_of_entry(entry) for entry in entries]
            folder.mkdir()
            for entry, target in zip(entries, targets, strict=True):
                _write_entry(source, entry, target)
    except (BadZipFile, OSError, RuntimeError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"it cannot be unpacked: {cause}") from None
    return size


def _write_entry(source: ZipFile, entry: ZipInfo, target: Path) -> None:
    if entry.filename.endswith(("/", "\\")):
        target.mkdir(parents=True, exist_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with source.open(entry) as stream:
        # With a size, no more is decompressed than the entry has declared.
        target.write_bytes(stream.read(entry.file_size + 1))
