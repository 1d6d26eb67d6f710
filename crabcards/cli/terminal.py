"""What all commands share: exit statuses, standard streams, progress and rich's console."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from crabcards.errors import plain
from crabcards.reading import read_text

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress
    from rich.table import Table

DONE, NO_ANSWER, BAD_INPUT = 0, 1, 2

# Shorter runs finish without a progress bar, and without loading rich.
QUIET_SECONDS = 0.5
BAR_WIDTH = 24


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


def counted(number: int, noun: str) -> str:
    """Give "1 round" or "1,000 rounds"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def can_print(text: str) -> bool:
    """Tell whether the encoding of stdout has all of these characters."""
    try:
        text.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return False
    return True


def bar(share: float) -> str:
    """Draw a bar that is ``share`` of the full width."""
    if not can_print("█▏"):
        return "#" * round(share * BAR_WIDTH)
    whole, eighths = divmod(round(share * BAR_WIDTH * 8), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def console(*, stderr: bool = False) -> Console:
    """Give a console that takes text literally. It honours ``NO_COLOR``."""
    from rich.console import Console

    class QuietConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # Left to main(), as rich would exit with status 1.

    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 1000  # Lines in a file are never folded.
    return QuietConsole(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def table(*headings: str, numeric: tuple[str, ...] = ()) -> Table:
    """Give a table without lines, whose ``numeric`` columns align to the right."""
    from rich.table import Table

    result = Table(box=None, pad_edge=False)
    for heading in headings:
        result.add_column(
            heading, justify="right" if heading in numeric else "left", overflow="fold"
        )
    return result


@contextmanager
def progress(unit: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function that takes the count so far, and shows it if a run on a terminal is long."""
    due = time.monotonic() + QUIET_SECONDS
    display: Progress | None = None

    def report(done: int) -> None:
        nonlocal display, due
        if time.monotonic() < due or not sys.stderr.isatty():
            return
        if display is None:
            display = stack.enter_context(_progress_bar(unit, total))
        display.update(display.task_ids[0], completed=done, refresh=True)
        due = time.monotonic() + 0.1

    with ExitStack() as stack:
        yield report


def _progress_bar(unit: str, total: int | None) -> Progress:
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    count = "{task.completed:,} " + (f"of {total:,} " if total else "") + unit
    display = Progress(
        BarColumn(),
        count,
        TimeElapsedColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    display.add_task(unit, total=total)
    return display
