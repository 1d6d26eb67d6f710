"""The standard input of a submission, which tells us when it would wait for a person."""

import io
import sys
from typing import Any

from icontract import invariant

from crabcards.contracts import WHEN_BUILT


class WantsInput(BaseException):
    """Their code reads its standard input. No ``except Exception`` of theirs swallows this."""


@invariant(
    lambda self: all(line.endswith(b"\n") for line in self.lines),
    "Whole lines, so that one answers one question",
    check_on=WHEN_BUILT,
)
class _Keyboard(io.RawIOBase):
    def __init__(self, lines: list[bytes]) -> None:
        self.lines = lines

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self.lines:
            raise WantsInput
        line = self.lines.pop(0)
        buffer[: len(line)] = line
        return len(line)


def type_in(*lines: bytes) -> None:
    """Replace standard input with these lines. Asking for more raises ``WantsInput``."""
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_Keyboard(list(lines))))
