"""Lists the files of one student, with those inside their archives."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from icontract import ensure, invariant

from crabcards import InputError
from crabcards.checker.grading.archives import MAX_UNPACKED_MEGABYTES, is_archive, unpack
from crabcards.checker.grading.folders import CODE_SUFFIXES, contents_of
from crabcards.checker.grading.students import Student
from crabcards.contracts import WHEN_BUILT

_MAX_CODE_FILES = 200
_MAX_NESTED_ARCHIVES = 2


@invariant(
    lambda self: not any(path.is_absolute() or ".." in path.parts for path in self.files),
    "No copy can land outside its folder",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Originals:
    """What one student has handed in."""

    #: For each path within the submission, the real file.
    files: dict[Path, Path]
    #: Why an archive could not be opened.
    errors: list[str]


@invariant(
    lambda self: self.archives_around <= _MAX_NESTED_ARCHIVES,
    "An archive that holds itself is not unpacked for ever",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class _Unvisited:
    """A file or a folder of a submission that has yet to be looked at."""

    path: Path
    #: Its path within the submission. An archive's files lie where the archive does.
    relative: Path
    archives_around: int = 0
    #: Whether it is one of the student's own paths. Only then is a link to a folder followed.
    is_top: bool = False


@ensure(
    lambda student, result: all(
        path in result.files.values()
        for path in student.paths
        if path.suffix in CODE_SUFFIXES and path.is_file() and len(student.paths) == 1
    ),
    "A single file is the submission",
)
def originals_of(student: Student, scratch: Path) -> Originals:
    """Find a student's files. Archives are unpacked into ``scratch``.

    :raises InputError: if there are too many.
    """
    unvisited: deque[_Unvisited] = deque()
    for path in student.paths:
        relative = Path(student.own_names.get(path, path.name)) if path.is_file() else Path()
        unvisited.append(_Unvisited(path, relative, is_top=True))
    files: dict[Path, Path] = {}
    errors = []
    archive_count = 0
    megabytes_left: float = MAX_UNPACKED_MEGABYTES
    while unvisited:
        item = unvisited.popleft()
        if is_archive(item.path) and item.archives_around < _MAX_NESTED_ARCHIVES:
            archive_count += 1
            unpacked = scratch / f"archive{archive_count}"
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
            relative = item.relative
            while relative in files:  # An archive may have an older copy of a file beside it.
                relative = "again" / relative
            files[relative] = item.path
    if sum(path.suffix.lower() in CODE_SUFFIXES for path in files) > _MAX_CODE_FILES:
        raise InputError(f"it has more than {_MAX_CODE_FILES} Python files")
    return Originals(files, errors)
