"""One file or folder of an export, and which of a student's attempts counts."""

from collections.abc import Collection, Sequence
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
    lambda uploads, with_code, result: (
        {upload.exercise for upload in result if upload.path in with_code}
        == {upload.exercise for upload in uploads if upload.path in with_code}
    ),
    "No exercise loses all of its code",
)
@ensure(
    lambda uploads, with_code, result: all(
        any(
            kept.attempt >= upload.attempt or kept.path in with_code
            for kept in result
            if kept.exercise == upload.exercise
        )
        for upload in uploads
    ),
    "An earlier attempt counts only for its code",
)
@ensure(
    lambda uploads, result: (
        result
        == [
            upload
            for upload in uploads
            if any(
                (kept.exercise, kept.attempt) == (upload.exercise, upload.attempt)
                for kept in result
            )
        ]
    ),
    "An attempt is kept whole, and in its order",
)
@ensure(
    lambda uploads, with_code, result: all(
        upload in result
        or any(
            other.exercise == upload.exercise and other.attempt > upload.attempt for other in result
        )
        for upload in uploads
        if upload.path in with_code
    ),
    "Code is left out only for a later attempt at its exercise",
)
@ensure(
    lambda uploads, result: (
        len({(upload.exercise, upload.attempt) for upload in result})
        == len({upload.exercise for upload in uploads})
    ),
    "One attempt at each exercise",
)
def latest(uploads: Sequence[Upload], with_code: Collection[Path]) -> list[Upload]:
    """Give the uploads of one student's last attempt at each exercise. One without code is none."""
    in_order = sorted(uploads, key=lambda upload: (upload.path in with_code, upload.attempt))
    last_attempts = {upload.exercise: upload.attempt for upload in in_order}
    return [upload for upload in uploads if upload.attempt == last_attempts[upload.exercise]]
