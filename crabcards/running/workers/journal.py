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

from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.exercises.conformance.cases import Case
from crabcards.running.workers.messages import Message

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


@invariant(
    lambda self: self.prelude != "" or self.calls == (),
    "Calls come with the source that loads their file",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class LastStep:
    """What a worker was doing when it ended."""

    activity: Activity
    #: The item, specified name or statement that was running, if any.
    name: str = ""
    #: The Python that loads the file, and the calls of the case up to this step.
    prelude: str = ""
    calls: Case = ()


@invariant(
    lambda self: self.folder.is_absolute(),
    "It stays put if their code changes the folder",
    check_on=WHEN_BUILT,
)
class Journal:
    """Three files: the messages, the case in progress, and the step within it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._messages = os.open(folder / "messages", os.O_RDWR | os.O_CREAT)
        self._case = os.open(folder / "case", os.O_RDWR | os.O_CREAT)
        self._step = os.open(folder / "step", os.O_RDWR | os.O_CREAT)
        self._step_numbers = count()

    def close(self) -> None:
        for file in self._messages, self._case, self._step:
            os.close(file)

    def write(self, message: Message) -> None:
        os.write(self._messages, pickle.dumps(message))

    def begin_case(self, prelude: str, case: Case = ()) -> None:
        """Note the case that the next steps belong to, and the Python that loads the file."""
        os.pwrite(self._case, pickle.dumps((prelude, case)), 0)

    def begin_step(
        self, activity: Activity, name: str = "", calls: int = 0, time_factor: int = 1
    ) -> None:
        """Note what is about to run. ``calls`` counts those of the case, up to and with this."""
        note = f"{next(self._step_numbers)} {time_factor} {activity.value} {calls} {name}"
        os.pwrite(self._step, note.encode(errors="replace")[:_STEP_BYTES].ljust(_STEP_BYTES), 0)

    def progress(self) -> bytes:
        """Give a value that changes with each step."""
        return os.pread(self._step, _STEP_BYTES, 0)

    def time_factor(self) -> int:
        """Tell how many times the time limit the step in progress may take."""
        note = self.progress().split()
        return int(note[1]) if note else 1

    def messages(self) -> list[Message]:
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
            return LastStep(Activity.OUR_OWN_WORK)
        _, _, activity, calls, name = note.split(" ", 4)
        try:
            prelude, case = pickle.loads((self.folder / "case").read_bytes())
        except (EOFError, pickle.UnpicklingError):
            return LastStep(Activity(activity), name.strip())
        return LastStep(Activity(activity), name.strip(), prelude, case[: int(calls)])
