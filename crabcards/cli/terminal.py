"""What all commands share: exit statuses, standard streams, progress and rich's console."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from crabcards.contracts import require
from crabcards.display import plain
from crabcards.reading import read_text

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress
    from rich.table import Table

# The exit statuses.
DONE = 0
NO_ANSWER = 1
BAD_INPUT = 2

# Shorter runs finish without a progress bar, and without loading rich.
QUIET_SECONDS = 0.5
_REFRESH_SECONDS = 0.1
BAR_WIDTH = 24
# The end of a bar, by the eighths of a character that it fills.
_BAR_ENDS = "", "▏", "▎", "▍", "▌", "▋", "▊", "▉"


def complain(message: str) -> None:
    """Write one plain line to stderr."""
    print(f"crabcards: {plain(message)}", file=sys.stderr)


def print_json(value: object) -> None:
    """Write one JSON value on one line."""
    import json

    print(json.dumps(value))


def read_stdin() -> str:
    """Read standard input as a file would be read."""
    if sys.stdin is None:
        return ""  # The caller closed it.
    return read_text(sys.stdin.buffer)


def can_print(text: str) -> bool:
    """Tell whether the encoding of stdout has all of these characters."""
    try:
        text.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return False
    return True


@require(lambda share: 0 <= share <= 1, "The share is from 0 to 1", enabled=True)
def bar(share: float) -> str:
    """Draw a bar that is ``share`` of the full width."""
    if not can_print("█▏"):
        return "#" * round(share * BAR_WIDTH)
    whole, eighths = divmod(round(share * BAR_WIDTH * 8), 8)
    return "█" * whole + _BAR_ENDS[eighths]


def console(*, stderr: bool = False) -> Console:
    """Return a console that takes text literally. It honours ``NO_COLOR``."""
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 1000  # Lines in a file are never folded.
    screen = Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)
    vars(screen)["on_broken_pipe"] = _pass_on_broken_pipe
    return screen


def _pass_on_broken_pipe() -> None:
    raise BrokenPipeError  # Left to main(), as rich would exit with status 1.


def table(*headings: str, numeric: tuple[str, ...] = ()) -> Table:
    """Return a table without lines, whose ``numeric`` columns align to the right."""
    from rich.table import Table

    result = Table(box=None, pad_edge=False)
    for heading in headings:
        result.add_column(
            heading, justify="right" if heading in numeric else "left", overflow="fold"
        )
    return result


@contextmanager
def progress(unit: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Yield a function that takes the count so far, and shows it if a run on a terminal is long.

    It also takes the total, if that was not known at the start.
    """
    due = time.monotonic() + QUIET_SECONDS
    display: Progress | None = None

    def report(done: int, total: int | None = total) -> None:
        nonlocal display, due
        if time.monotonic() < due or not sys.stderr.isatty():
            return
        if display is None:
            display = cleanup.enter_context(_progress_bar(unit, total))
        display.update(display.task_ids[0], completed=done, refresh=True)
        due = time.monotonic() + _REFRESH_SECONDS

    with ExitStack() as cleanup:
        yield report


def _progress_bar(unit: str, total: int | None) -> Progress:
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    of_total = f"of {total:,} " if total else ""
    count_template = "{task.completed:,} " + of_total + unit
    display = Progress(
        BarColumn(),
        count_template,
        TimeElapsedColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    display.add_task(unit, total=total)
    return display
