"""What the parent asks of a worker, and what the worker writes down as it goes.

It notes each step before it takes it, so the parent knows how far it got whatever happens.
"""

import os
import pickle
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from icontract import ensure, invariant, require

from crabcards.checker.python.calls import Case, reproduction
from crabcards.checker.reports import Failure, Finding, Trouble
from crabcards.contracts import WHEN_BUILT

#: The name of the step in which a file runs as a script.
SCRIPT = "the script"
_STEP_BYTES = 512


class Task(Enum):
    """What a worker is to do."""

    CHECK = auto()
    GRADE = auto()
    AUDIT = auto()


@invariant(
    lambda self: self.timeout > 0 < len(self.files), "A file, and some time", check_on=WHEN_BUILT
)
@dataclass(frozen=True)
class Job:
    """The order to a worker."""

    task: Task
    #: The files that may define the names. The first to define one wins.
    files: tuple[Path, ...]
    names: tuple[str, ...]
    timeout: float
    seed: int = 0
    strict: bool = False
    #: Where else the files may import from.
    import_path: tuple[str, ...] = ()
    #: A pickle of the cases for each name, if they are drawn once for many workers.
    cases: Path | None = None
    #: What an earlier worker has settled, and the items and statements that it did not survive.
    settled: frozenset[str] = field(default_factory=frozenset)
    fatal: frozenset[str] = field(default_factory=frozenset)


class Event(Enum):
    """What an entry says of its name."""

    FOUND = auto()
    PASSED = auto()
    FAILED = auto()
    UNDECIDED = auto()
    UNGUARDED = auto()
    NOTE = auto()
    AUDITED = auto()
    STOPPED = auto()
    DONE = auto()


_DETAILS = {Event.FAILED: Failure, Event.AUDITED: Finding, Event.STOPPED: Trouble}


@invariant(
    lambda self: isinstance(self.detail, _DETAILS.get(self.event, str)),
    "The detail fits the event",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Entry:
    """One line of the journal."""

    event: Event
    name: str = ""
    detail: str | Failure | Finding | Trouble = ""


@invariant(
    lambda self: self.folder.is_absolute(),
    "It stays put if the code changes folder",
    check_on=WHEN_BUILT,
)
class Journal:
    """Three files: the entries, the case in progress, and the step within it."""

    @require(lambda folder: folder.is_dir(), "A folder", enabled=True)
    def __init__(self, folder: Path) -> None:
        self.folder, self._steps = folder, [0]
        self._entries, self._case, self._step = (
            os.open(folder / name, os.O_RDWR | os.O_CREAT) for name in ("entries", "case", "step")
        )

    def close(self) -> None:
        """Close the files."""
        for file in self._entries, self._case, self._step:
            os.close(file)

    def write(
        self, event: Event, name: str = "", detail: str | Failure | Finding | Trouble = ""
    ) -> None:
        """Add an entry."""
        os.write(self._entries, pickle.dumps(Entry(event, name, detail)))

    def begin_case(self, prelude: str, case: Case) -> None:
        """Note the case that the next steps belong to, and the source that loads the file."""
        os.pwrite(self._case, pickle.dumps((prelude, case)), 0)

    def begin_step(self, name: str, calls: int = 0) -> None:
        """Note the name or statement that is about to run, after so many calls of the case."""
        self._steps[0] += 1
        note = f"{self._steps[0]} {calls} {name}".encode(errors="replace")
        os.pwrite(self._step, note[:_STEP_BYTES].ljust(_STEP_BYTES), 0)

    def step(self) -> bytes:
        """Read the step in progress. It is another value for each step."""
        return os.pread(self._step, _STEP_BYTES, 0)

    def entries(self) -> list[Entry]:
        """Read the entries."""
        found = []
        # The worker may have been killed in the middle of one.
        with (self.folder / "entries").open("rb") as stream, suppress(EOFError, pickle.PickleError):
            while True:
                found.append(pickle.load(stream))
        return found

    @ensure(lambda trouble, result: result.got[:99] == trouble.cause[:99], "Shows the cause")
    def failure(self, trouble: Trouble) -> Failure:
        """Describe trouble as a failure of the step that was in progress."""
        _, calls, name = (self.step().decode(errors="replace") or "0 0 ").split(" ", 2)
        with suppress(EOFError, pickle.PickleError):
            prelude, case = pickle.loads((self.folder / "case").read_bytes())
            case = case[: int(calls)]
            return trouble.at(name.strip(), "; ".join(map(str, case)), reproduction(prelude, case))
        return trouble.at(name.strip())
