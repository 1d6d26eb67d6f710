"""One file or folder of an export, and which of a student's attempts counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from icontract import ensure, invariant

from crabcards.contracts import WHEN_BUILT


@invariant(
    lambda self: "/" not in self.own_name and self.own_name not in ("", ".", ".."),
    "Its own name leads to no other folder",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Upload:
    """A file or a folder that a platform has filed under a student."""

    path: Path
    student: str
    #: What the platform knows the student by, if the export tells.
    id: str | None
    #: The name that the student gave to a file.
    own_name: str
    #: A later attempt at the same exercise has a higher number.
    attempt: int = 0
    exercise: str = ""


@ensure(
    lambda uploads, result: all(
        (upload in result)
        != any(
            other.exercise == upload.exercise and other.attempt > upload.attempt
            for other in uploads
        )
        for upload in uploads
    ),
    "An upload is left out just if its exercise has a later attempt",
)
def latest(uploads: Sequence[Upload]) -> list[Upload]:
    """Give those of one student's uploads that belong to the last attempt at an exercise."""
    in_order = sorted(uploads, key=lambda upload: upload.attempt)
    last_attempts = {upload.exercise: upload.attempt for upload in in_order}
    return [upload for upload in uploads if upload.attempt == last_attempts[upload.exercise]]
