"""Unpacks a zip file into a temporary folder, or refuses it."""

import unicodedata
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from icontract import ensure, require

from crabcards import InputError
from crabcards.display import clipped

MAX_MEGABYTES, MAX_ENTRIES = 100, 20_000
# Only these are read, so the rest is unpacked as empty files.
_WANTED = ".py", ".ipynb", ".zip"
_IS_UTF_8 = 0x800


@ensure(lambda result: unicodedata.is_normalized("NFC", result), "Accents in one form")
def _name_of(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _IS_UTF_8:
        with suppress(UnicodeError):  # Many programs write UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name)


@ensure(lambda megabytes, result: 0 <= result <= megabytes, "Within the limit")
@require(lambda folder: not folder.exists(), "A new folder", enabled=True)
def unpack(archive: Path, folder: Path, megabytes: float = MAX_MEGABYTES) -> float:
    """Unpack ``archive`` as plain files and folders, and give the megabytes that it holds.

    :raises InputError: if it is damaged, too large, or points outside its folder.
    """
    try:
        with zipfile.ZipFile(archive) as source:
            # Windows' rules, since they also know backslashes and drives.
            entries = [(each, PureWindowsPath(_name_of(each))) for each in source.infolist()]
            size = sum(each.file_size for each, _ in entries) / 2**20
            if size > megabytes or len(entries) > MAX_ENTRIES:
                raise InputError(
                    f"it unpacks to more than {MAX_MEGABYTES} MB or {MAX_ENTRIES:,} files"
                )
            for entry, path in entries:
                if path.anchor or ".." in path.parts:
                    raise InputError(f"{clipped(entry.filename)!r} points outside its folder")
            folder.mkdir()
            for entry, path in entries:
                target = folder.joinpath(*path.parts)
                is_folder = entry.filename.endswith(("/", "\\"))
                (target if is_folder else target.parent).mkdir(parents=True, exist_ok=True)
                if not is_folder:
                    with source.open(entry) as stream:
                        wanted = target.suffix.lower() in _WANTED
                        target.write_bytes(stream.read(entry.file_size + 1) if wanted else b"")
    except (zipfile.BadZipFile, OSError, RuntimeError, EOFError, zlib.error) as error:
        raise InputError(
            f"it cannot be unpacked: {getattr(error, 'strerror', None) or error}"
        ) from None
    return size
