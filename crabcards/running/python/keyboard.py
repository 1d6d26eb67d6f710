"""The standard input of a submission, which tells us when it would wait for a person."""

import io
import sys
from collections.abc import Callable
from typing import Any


class WantsInput(BaseException):
    """Their code reads its standard input. No ``except Exception`` of theirs swallows this."""


class _Keyboard(io.RawIOBase):
    """It must be no terminal, or ``input`` would pass it by and read the real one."""

    def __init__(self, answer: Callable[[], str]) -> None:
        self.answer = answer

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        line = f"{self.answer()}\n".encode()
        buffer[: len(line)] = line
        return len(line)


def _no_answer() -> str:
    raise WantsInput


def type_in(answer: Callable[[], str] = _no_answer) -> None:
    """Have standard input give a line from ``answer`` each time, or raise ``WantsInput``."""
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_Keyboard(answer)))
