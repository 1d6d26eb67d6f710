"""What was handed in, and by whom."""

from dataclasses import dataclass
from pathlib import Path

from crabcards.contracts import WHEN_BUILT, invariant


@invariant(
    lambda self: not self.place.is_absolute() and ".." not in self.place.parts,
    "Its place lies within the submission",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Upload:
    """A file, a folder or an archive of one student."""

    path: Path
    student: str
    #: What a platform knows the student by, if its export tells.
    id: str | None = None
    #: The name that the student gave it, if a platform has renamed it.
    own_name: str | None = None
    #: A later attempt has a higher number.
    attempt: int = 0

    @property
    def place(self) -> Path:
        """Its path within the submission. A folder's files lie at the top."""
        return Path(self.own_name or ("" if self.path.is_dir() else self.path.name))


@invariant(
    lambda self: len({upload.id for upload in self.uploads}) == 1,
    "There is an upload, and all uploads have the same id",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Student:
    """One row of the gradebook."""

    name: str
    uploads: tuple[Upload, ...]
    platform: str | None = None

    @property
    def id(self) -> str | None:
        """What the platform knows the student by."""
        return self.uploads[0].id
