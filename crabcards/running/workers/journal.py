"""The files through which a worker reports.

It notes each step before it takes it, so the parent knows how far it got whatever happens.
"""

import io
import os
import pickle
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from itertools import count
from pathlib import Path

from crabcards.reports.early_ends import EarlyEnd
from crabcards.reports.outcomes import Failed
from crabcards.running.python.commands import python_command

#: The name of the step in which a file runs as a script.
SCRIPT = "the script"
_STEP_BYTES = 512


class Activity(Enum):
    """What a worker does in a step."""

    OUR_OWN_WORK = "ours"
    LOADING = "loading"
    #: One statement at the top level of a file that is graded.
    STATEMENT = "statement"
    SCRIPT = "script"
    CALL = "call"


@dataclass(frozen=True)
class Replay:
    """How to repeat what a worker does. This one only loads the file, and a subclass adds calls."""

    #: The Python that loads the file.
    prelude: str

    def source(self, calls: int) -> str:
        """Return the first so many calls, as a report shows them."""
        return ""

    def program(self, calls: int) -> str:
        """Return one line of Python that loads the file and makes those calls."""
        return self.prelude


@dataclass(frozen=True)
class LastStep:
    """What a worker was doing when it ended."""

    activity: Activity = Activity.OUR_OWN_WORK
    #: The item, function or statement that was running, if any.
    name: str = ""
    #: The calls up to this step, and a shell line that repeats them.
    input: str = ""
    reproduce: str = ""

    def blamed_for(self, early_end: EarlyEnd) -> Failed:
        """Return an early end as a failure of this step."""
        return early_end.as_failure(self.name, self.input, self.reproduce)


class Journal:
    """Three files: the messages, the case in progress, and the step within it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()  # Their code may change the present folder.
        self.activity = Activity.OUR_OWN_WORK
        self._messages = os.open(folder / "messages", os.O_RDWR | os.O_CREAT)
        self._case = os.open(folder / "case", os.O_RDWR | os.O_CREAT)
        self._step = os.open(folder / "step", os.O_RDWR | os.O_CREAT)
        self._step_numbers = count()

    def close(self) -> None:
        for file in self._messages, self._case, self._step:
            os.close(file)

    def write(self, message: object) -> None:
        """Send the parent any value that can be pickled."""
        os.write(self._messages, pickle.dumps(message))

    def begin_case(self, replay: Replay) -> None:
        """Note how to repeat the next steps."""
        os.pwrite(self._case, pickle.dumps(replay), 0)

    def begin_step(
        self, activity: Activity, name: str = "", calls: int = 0, time_factor: int = 1
    ) -> None:
        """Note what is about to run. ``calls`` is its number within the case, from 1."""
        self.activity = activity
        note = f"{next(self._step_numbers)} {time_factor} {activity.value} {calls} {name}"
        os.pwrite(self._step, note.encode(errors="replace")[:_STEP_BYTES].ljust(_STEP_BYTES), 0)

    def progress(self) -> bytes:
        """Return a value that changes with each step."""
        return os.pread(self._step, _STEP_BYTES, 0)

    def time_factor(self) -> int:
        """Return the factor by which the present step may exceed the time limit."""
        note = self.progress().split()
        return int(note[1]) if note else 1

    def messages(self) -> list[object]:
        found = []
        stream = io.BytesIO((self.folder / "messages").read_bytes())
        # The worker may have been killed in the middle of one.
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                found.append(pickle.load(stream))
        return found

    def last_step(self) -> LastStep:
        note = self.progress().decode(errors="replace")
        if not note:
            return LastStep()
        _, _, activity, calls, name = note.split(" ", 4)
        try:
            replay: Replay = pickle.loads((self.folder / "case").read_bytes())
        except (EOFError, pickle.UnpicklingError):
            return LastStep(Activity(activity), name.strip())
        command = python_command(replay.program(int(calls)))
        return LastStep(Activity(activity), name.strip(), replay.source(int(calls)), command)
