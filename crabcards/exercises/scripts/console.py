"""Real standard streams for a script: its output goes to a file, and its questions get answers."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import IO

from crabcards.exercises.scripts.answers import answer_to
from crabcards.exercises.scripts.tallies import has_counts
from crabcards.running.boundary import Raised, TheyStopped, call_theirs, called_back
from crabcards.running.limits import MEGABYTE
from crabcards.running.python.keyboard import WantsInput, type_in

_MAX_MEGABYTES = 8
_MAX_QUESTIONS = 100


class Console:
    """What one run of a script has printed and asked since its last draw."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.stdout = open(1, "w", encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
        #: How much had been printed at the last draw, or None before the first.
        self.last_draw: int | None = None
        #: The questions since the last draw.
        self.questions: list[str] = []
        #: Whether we have ever answered. Our answer may be what the script fails on.
        self.has_asked = False

    def note_draw(self) -> None:
        """Forget the output and the questions so far."""
        self.last_draw = self._bytes_printed()
        self.questions.clear()

    def output(self) -> str:
        """Return what was printed since the last draw."""
        start = self.last_draw or 0
        data = os.pread(self.file.fileno(), max(self._bytes_printed() - start, 0), start)
        return data.decode(errors="replace")

    def has_printed_counts(self) -> bool:
        """Tell whether the script seems to have done its work."""
        return self.last_draw is not None and has_counts(self.output())

    @called_back
    def answer(self) -> str:
        """Return the answer to the last line printed. After the counts, raise ``WantsInput``."""
        self.has_asked = True
        lines = self.output().rstrip().splitlines()
        question = lines[-1] if lines else ""
        answer = answer_to(question, self.questions.count(question))
        if answer is None or len(self.questions) >= _MAX_QUESTIONS or self.has_printed_counts():
            raise WantsInput
        self.questions.append(question)
        os.write(self.file.fileno(), b"\n")  # As pressing Enter does.
        return answer

    def _bytes_printed(self) -> int:
        # The script may have wrapped, replaced or closed its stream.
        call_theirs(lambda: sys.stdout.flush())
        call_theirs(self.stdout.flush)
        return os.lseek(self.file.fileno(), 0, os.SEEK_CUR)


@contextmanager
def own_console() -> Iterator[Console]:
    """Give the standard streams to a new console, and take them back afterwards.

    :raises TheyStopped: if the script prints without end.
    """
    import resource  # Windows lacks it, and must still be able to import ``crabcards.testing``.

    with ExitStack() as restore:
        file = restore.enter_context(TemporaryFile())
        # As on a terminal, both streams show. Python's warnings would add numbers of their own.
        restore.enter_context(warnings.catch_warnings(action="ignore"))
        for stream in 1, 2:
            ours = os.dup(stream)
            restore.callback(os.close, ours)
            restore.callback(os.dup2, ours, stream)
            os.dup2(file.fileno(), stream)
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        restore.callback(resource.setrlimit, resource.RLIMIT_FSIZE, limits)
        resource.setrlimit(resource.RLIMIT_FSIZE, (_MAX_MEGABYTES * MEGABYTE, limits[1]))
        console = Console(file)
        restore.callback(setattr, sys, "stdout", sys.stdout)
        sys.stdout = console.stdout
        type_in(console.answer)
        yield console
        if os.fstat(file.fileno()).st_size >= _MAX_MEGABYTES * MEGABYTE:
            raise TheyStopped(Raised(OSError(f"it prints more than {_MAX_MEGABYTES} MB")))
