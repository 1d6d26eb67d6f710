"""Finds the cause of a crash in what a program of any language wrote to stderr."""

import re
import signal
from collections.abc import Sequence

from crabcards.contracts import ensure, require
from crabcards.display import clipped

# The frames of a stack trace, the marks under a line of source, and the advice of a runtime.
_NOISE = re.compile(r"\s*(at |Node\.js v|note: run with|Traceback|goroutine |[\s^~{}]*$)")
_ERROR = re.compile(r"(?i)error|exception|panic|fatal|assert|no such|cannot|can't|failed")
_SEARCHED_CHARACTERS = 2**16
_QUOTED_CHARACTERS = 200
_LAST_LINES = 3


def lines_to_quote(lines: Sequence[str]) -> list[str]:
    """Choose the lines of stderr that are most likely to say what went wrong."""
    wanted = set(range(len(lines) - _LAST_LINES, len(lines)))
    errors = [index for index, line in enumerate(lines) if _ERROR.search(line)]
    if errors:
        # Some languages put the cause first and some last, and debug lines may stand around it.
        # Rust gives its message on the line after the first error.
        wanted |= {errors[0], errors[0] + 1, errors[-1]}
    return [line for index, line in enumerate(lines) if index in wanted]


@ensure(lambda result: len(result) < 1500, "Short enough for a report to show it whole")
@require(
    lambda status: status != 0 and status > -signal.NSIG,
    "A bad exit status, or the negative of a signal",
    enabled=True,
)
def cause_of_crash(status: int, stderr: str) -> str:
    """Say in one line how a child ended, and quote what it said about that."""
    ending = f"exit status {status}" if status > 0 else signal.strsignal(-status)
    searched = stderr[-_SEARCHED_CHARACTERS:].splitlines()
    lines = [line.strip() for line in searched if not _NOISE.match(line)]
    if not lines:
        return f"ends with {ending}"
    quotes = [clipped(line, _QUOTED_CHARACTERS) for line in lines_to_quote(lines)]
    return f"ends with {ending}: {' | '.join(quotes)}"
