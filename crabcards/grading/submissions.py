"""Lists the files of one student, with those inside their archives."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from crabcards import InputError
from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.grading.archives import MAX_UNPACKED_MEGABYTES, is_archive, unpack
from crabcards.grading.listing import contents_of, is_code
from crabcards.grading.sources import MAX_CODE_MEGABYTES, is_too_large
from crabcards.grading.uploads import Upload

_MAX_NESTED_ARCHIVES = 2
_OTHER_ARCHIVES = ".rar", ".7z", ".tar", ".tgz", ".tar.gz"


@invariant(
    lambda self: not any(path.is_absolute() or ".." in path.parts for path in self.files),
    "Each path stays within the submission",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class SubmittedFiles:
    """What one student has handed in."""

    #: For each path within the submission, the real file.
    files: dict[Path, Path]
    #: Each file that may hold the work and cannot be run, with the cause.
    errors: list[str]


@dataclass(frozen=True)
class _Unvisited:
    """A file or a folder of a submission that has yet to be looked at."""

    path: Path
    #: Its path within the submission. An archive's files lie where the archive does.
    relative: Path
    archives_around: int = 0
    #: Whether it is one of the student's own paths. Only then is a link to a folder followed.
    is_top: bool = False


def submission_of(uploads: Sequence[Upload], scratch: Path) -> SubmittedFiles:
    """Find the files in a student's uploads. Archives are unpacked into ``scratch``."""
    unvisited = deque(_Unvisited(upload.path, upload.place, is_top=True) for upload in uploads)
    files: dict[Path, Path] = {}
    errors = []
    megabytes_left: float = MAX_UNPACKED_MEGABYTES
    while unvisited:
        item = unvisited.popleft()
        if is_archive(item.path) and item.archives_around < _MAX_NESTED_ARCHIVES:
            unpacked = Path(mkdtemp(dir=scratch), "archive")
            try:
                megabytes_left -= unpack(item.path, unpacked, megabytes_left)
            except InputError as error:
                errors.append(f"{item.relative}: {error}")
                continue
            unvisited.append(_Unvisited(unpacked, item.relative.parent, item.archives_around + 1))
        elif item.path.is_dir() and (item.is_top or not item.path.is_symlink()):
            for path in contents_of(item.path):
                unvisited.append(_Unvisited(path, item.relative / path.name, item.archives_around))
        elif item.path.is_file():
            if item.path.name.lower().endswith(_OTHER_ARCHIVES):
                errors.append(f"{item.relative}: only a zip can be unpacked")
            elif is_code(item.relative) and is_too_large(item.path):
                errors.append(f"{item.relative}: it is larger than {MAX_CODE_MEGABYTES} MB")
            relative = item.relative
            while relative in files:  # An archive may have an older copy of a file beside it.
                relative = "again" / relative
            files[relative] = item.path
    return SubmittedFiles(files, errors)
