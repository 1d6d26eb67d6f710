"""Finds the export of a platform in a folder, below any folders that only wrap it."""

from dataclasses import dataclass
from pathlib import Path

from icontract import ensure, invariant

from crabcards.checker.grading.folders import contents_of, files_below, may_hold_code
from crabcards.checker.grading.platforms import by_name, dodona
from crabcards.checker.grading.platforms.uploads import Upload
from crabcards.contracts import WHEN_BUILT

# Canvas comes last, since its names are the least distinct.
_READERS = {
    "Moodle": by_name.moodle,
    "Blackboard": by_name.blackboard,
    "Brightspace": by_name.brightspace,
    "Canvas": by_name.canvas,
}


@invariant(
    lambda self: (
        len(self.uploads) > 0 and set(self.others).isdisjoint(u.path for u in self.uploads)
    ),
    "Some uploads, and none of them among the others",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Export:
    """What a platform wrote."""

    platform: str
    uploads: list[Upload]
    #: What lies among the uploads under other names, such as work that came by mail.
    others: list[Path]


@ensure(
    lambda folder, result: (
        result is None or all(folder in upload.path.parents for upload in result.uploads)
    ),
    "Nothing from outside the folder",
)
def export_in(folder: Path) -> Export | None:
    """Give the export that a folder holds, or None if it is a plain folder."""
    for level in _wrapping_folders(folder):
        entries = contents_of(level)
        for platform, read in _READERS.items():
            uploads = read(entries)
            known = {upload.path for upload in uploads}
            others = [path for path in entries if path not in known]
            other_code = list(filter(may_hold_code, others))
            if uploads and len(uploads) >= len(other_code):
                return Export(platform, uploads, other_code)
            # A few such names in a plain folder are chance, unless they are as distinct as these.
            if uploads and platform != "Canvas":
                return Export(platform, uploads, others)
        if export := _listed_by_dodona(level):
            return export
    code = [path for path in files_below(folder) if may_hold_code(path)]
    uploads = dodona.by_shape(folder, code)
    return Export("Dodona", uploads, []) if uploads else None


@ensure(
    lambda folder, result: [level.parent for level in result[1:]] == result[:-1],
    "Each lies in the one before",
)
def _wrapping_folders(folder: Path) -> list[Path]:
    """Give a folder, and the next for as long as one holds a single folder and no code."""
    levels = [folder]
    while True:
        inner = [path for path in contents_of(levels[-1]) if may_hold_code(path)]
        if len(inner) != 1 or not inner[0].is_dir() or inner[0].is_symlink():
            return levels
        levels.append(inner[0])


def _listed_by_dodona(folder: Path) -> Export | None:
    info = folder / "info.csv"
    if not info.is_file():
        return None
    files = files_below(folder)
    uploads = dodona.listed_in(info.read_text("utf-8-sig", errors="replace"), folder, files)
    known = {upload.path for upload in uploads}
    others = [path for path in files if path not in known and may_hold_code(path)]
    return Export("Dodona", uploads, others) if uploads else None
