"""Tries a call in a forked child process first, since that can be killed.

A signal interrupts Python code, but no loop inside one C function, such as ``sum(range(n))``, and
it cannot stop a huge allocation. Forking is slow, so one child stays for a whole test and gets each
call as a pickle. A call that cannot be pickled gets a new child, which inherits it.

Nothing that the child does may be noticed later. So it has none of the parent's open files, and it
ends where it would write any file or have another effect.
"""

import io
import os
import pickle
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum, auto
from functools import reduce
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import psutil

from crabcards.running.effects import Guard, guard_to_the_end

_MEMORY = 2**30  # What the child may allocate, in bytes.
_EXIT_OUT_OF_MEMORY = 75
_EXIT_CANNOT_UNPICKLE = 76
# A call that used less than this share of its time on the processor was waiting.
_BUSY = 0.05
_ALWAYS_SENT = type(None), bool, int, float, str, bytes
_PICKLED_BY_NAME = FunctionType, type, ModuleType


class Fate(Enum):
    """What became of a call in the child."""

    SURVIVED = auto()
    TOO_SLOW = auto()
    OUT_OF_MEMORY = auto()
    #: It waited, perhaps for a thread, which a child lacks. That says nothing of the parent.
    BLOCKED = auto()
    NOT_TRIED = auto()


class Child:
    """The parent's side of the child. Each call may take ``seconds``.

    :param inherited: values that need not be sent, such as a module's large tables.
    """

    def __init__(self, seconds: float, inherited: Iterable[object] = ()) -> None:
        self.seconds = seconds
        self.is_usable = not _shares_memory()
        #: The processor time of all children so far.
        self.processor_time = 0.0
        #: The part of that which the present child has reported.
        self._reported = 0.0
        self._inherited = {id(value): value for value in inherited}
        self._pid = 0
        self._connection: Connection | None = None

    def try_first(self, action: Callable[[], object], *, may_fork: bool = True) -> Fate:
        """Run ``action`` in the child. Without ``may_fork``, pass over what cannot be pickled."""
        if not self.is_usable:
            return Fate.NOT_TRIED
        inherited = len(self._inherited)
        message = self._pickled(action)
        if len(self._inherited) > inherited:
            self.close()  # It may be older than what it should inherit.
        fate = Fate.NOT_TRIED
        is_first = message is not None and self._connection is None
        if message and self._connection:
            with suppress(OSError):  # It has been killed, as the answer will show.
                self._connection.send_bytes(message)
            fate = self._answer()
        if fate is Fate.NOT_TRIED and (may_fork or is_first):
            self._fork(action)
            fate = self._answer()
        self.is_usable = fate is not Fate.BLOCKED  # The next child would wait too.
        return fate

    def close(self) -> int:
        """End the child, if there is one, and return its exit status."""
        if self._connection is None:
            return 0
        os.kill(self._pid, signal.SIGKILL)
        _, status, usage = os.wait4(self._pid, 0)
        self._connection.close()
        self._connection = None
        self.processor_time += usage.ru_utime + usage.ru_stime - self._reported
        self._reported = 0.0
        return os.waitstatus_to_exitcode(status)

    def _pickled(self, action: Callable[[], object]) -> bytes | None:
        stream = io.BytesIO()
        try:
            _Pickler(stream, self._inherited).dump(action)
        except Exception:  # It runs the user's ``__reduce__``, which may raise anything.
            return None
        return stream.getvalue()

    def _fork(self, action: Callable[[], object]) -> None:
        self.close()
        ours, theirs = Pipe()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pid = os.fork()  # Python warns if there are other threads.
        if pid == 0:
            try:
                _confine(keep=theirs.fileno())
                self._serve(action, theirs)
            finally:
                os._exit(0)
        theirs.close()
        self._pid = pid
        self._connection = ours

    def _answer(self) -> Fate:
        """Wait until the child has made its call, or has ended."""
        assert self._connection is not None
        try:
            seconds = float(self._connection.recv_bytes())
        except (EOFError, OSError):
            before = self.processor_time
            status = self.close()
            return fate_of(status, (self.processor_time - before) / self.seconds)
        self.processor_time += seconds - self._reported
        self._reported = seconds
        return Fate.SURVIVED

    def _serve(self, action: Callable[[], object], parent: Connection) -> None:
        """Make one call after another. This is the child's main loop."""
        signal.setitimer(signal.ITIMER_REAL, self.seconds)
        while True:
            try:
                action()
            except MemoryError:
                os._exit(_EXIT_OUT_OF_MEMORY)
            except BaseException:  # The parent will meet it too, and judge it.
                pass
            signal.setitimer(signal.ITIMER_REAL, 0)
            parent.send_bytes(str(time.process_time()).encode())
            message = io.BytesIO(parent.recv_bytes())
            signal.setitimer(signal.ITIMER_REAL, self.seconds)
            try:
                action = _Unpickler(message, self._inherited).load()
            except Exception:
                os._exit(_EXIT_CANNOT_UNPICKLE)


class _Pickler(pickle.Pickler):
    """Refers to what the child inherits by its address, and adds to that what has no name."""

    def __init__(self, stream: io.BytesIO, inherited: dict[int, object]) -> None:
        super().__init__(stream)
        self.inherited = inherited

    def persistent_id(self, value: object) -> int | None:
        if type(value) in _ALWAYS_SENT:
            return None
        if issubclass(type(value), _PICKLED_BY_NAME) and not _has_a_name(value):
            self.inherited[id(value)] = value
        return id(value) if id(value) in self.inherited else None


class _Unpickler(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, inherited: dict[int, object]) -> None:
        super().__init__(stream)
        self.inherited = inherited

    def persistent_load(self, reference: int) -> object:
        return self.inherited[reference]


def _has_a_name(value: Any) -> bool:
    """Tell whether ``pickle`` can look it up, which it cannot with a lambda or a local class."""
    try:
        return (
            reduce(getattr, value.__qualname__.split("."), sys.modules[value.__module__]) is value
        )
    except (AttributeError, KeyError):
        return False


def _shares_memory() -> bool:
    """Tell whether a child could change our memory, as in a ``memmap``. Only Linux tells."""
    maps = Path("/proc/self/maps")
    return maps.exists() and b" rw-s " in maps.read_bytes()


def fate_of(status: int, busy_share: float) -> Fate:
    """Return the fate of a call, by the status and the share of the limit spent computing."""
    if status == -signal.SIGALRM:
        return Fate.TOO_SLOW if busy_share >= _BUSY else Fate.BLOCKED
    if status in (_EXIT_OUT_OF_MEMORY, -signal.SIGKILL):
        return Fate.OUT_OF_MEMORY
    if status == _EXIT_CANNOT_UNPICKLE:
        return Fate.NOT_TRIED
    return Fate.SURVIVED  # If it crashed, the parent will, and that must not be hidden.


def _confine(keep: int) -> None:
    """Have the child change nothing, die of the alarm signal, and keep within its memory."""
    import resource  # Windows lacks it.

    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in set(map(int, os.listdir("/dev/fd"))) - {keep}:
        os.dup2(nothing, descriptor)
    guard_to_the_end(Guard([], on_effect=lambda effect: os._exit(0)))
    _, hard = resource.getrlimit(resource.RLIMIT_AS)
    with suppress(ValueError, OSError):  # macOS refuses, and so does a lower limit of the user's.
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + _MEMORY, hard))
