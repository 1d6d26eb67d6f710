"""Runs the rest of an example in a forked copy of the process first, since that can be killed.

A signal interrupts Python code, but no loop inside one C function, such as ``sum(range(n))``, and
it cannot stop a huge allocation. The copy draws the same values, so it makes the same calls in the
same order, and it tells the original the number of the call that it did not survive.
"""

import mmap
import os
import signal
import struct
import sys
import time
import warnings
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import NoReturn

import psutil
from icontract import ensure, invariant, require

from crabcards.contracts import WHEN_BUILT

_MEMORY = 2**30  # What the copy may allocate, in bytes.
_BETWEEN_CALLS = 10  # After so many seconds in our own code, the copy is stuck.
_EXIT_OUT_OF_MEMORY = 75
# A call that used less than this share of its time on the processor was waiting.
_BUSY = 0.05
# What the copy tells before each call: its number, and the processor time so far.
_PROGRESS = struct.Struct("qd")


class Fate(Enum):
    """How the copy ended."""

    SURVIVED = auto()
    TOO_SLOW = auto()
    OUT_OF_MEMORY = auto()
    #: It waited, perhaps for a thread, which a copy lacks. That says nothing of the original.
    BLOCKED = auto()


@invariant(lambda self: self.last_call >= 0, "Calls count from 1", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Report:
    """What the original learns. ``last_call`` is 0 if the copy made no call."""

    fate: Fate
    last_call: int


@invariant(lambda self: len(self.shared) == _PROGRESS.size, "Room to tell", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Copy:
    """What the copy needs to tell the original how far it got."""

    shared: mmap.mmap

    @require(lambda number, seconds: number > 0 and seconds > 0, "A call, and time", enabled=True)
    def begin_call(self, number: int, seconds: float) -> None:
        """Tell which call comes next, and die if it takes too long."""
        self.shared[:] = _PROGRESS.pack(number, time.process_time())
        signal.setitimer(signal.ITIMER_REAL, seconds)

    def end_call(self, error: BaseException | None) -> None:
        """Note the end of a call, which is the copy's own end if the memory ran out."""
        if isinstance(error, MemoryError):
            os._exit(_EXIT_OUT_OF_MEMORY)
        signal.setitimer(signal.ITIMER_REAL, _BETWEEN_CALLS)

    def leave(self) -> NoReturn:
        """End the copy, before it can return to Hypothesis or pytest."""
        os._exit(0)


def fork(seconds: float) -> Copy | Report:
    """Return at once in the copy. In the original, wait for the copy and tell how it ended."""
    shared = mmap.mmap(-1, _PROGRESS.size)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()  # Python warns if there are other threads.
    if child == 0:
        _confine()
        return Copy(shared)
    try:
        _, status, usage = os.wait4(child, 0)
    except BaseException:  # Such as Ctrl-C.
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        raise
    last_call, busy_before = _PROGRESS.unpack(shared)
    busy_share = (usage.ru_utime + usage.ru_stime - busy_before) / seconds
    return Report(fate_of(os.waitstatus_to_exitcode(status), busy_share), last_call)


@ensure(
    lambda busy_share, result: result is not Fate.TOO_SLOW or busy_share > 0,
    "A copy that only waited is never too slow",
)
@ensure(lambda status, result: status != 0 or result is Fate.SURVIVED, "A normal end is no fault")
def fate_of(status: int, busy_share: float) -> Fate:
    """Judge the copy by its exit status, and by how much of its time its last call computed."""
    if status == -signal.SIGALRM:
        return Fate.TOO_SLOW if busy_share >= _BUSY else Fate.BLOCKED
    if status in (_EXIT_OUT_OF_MEMORY, -signal.SIGKILL):
        return Fate.OUT_OF_MEMORY
    return Fate.SURVIVED  # If it crashed, the original will, and that must not be hidden.


def _confine() -> None:
    """Have the copy print nothing, die of the alarm signal, and keep within its memory."""
    import resource  # Windows lacks it.

    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, _BETWEEN_CALLS)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    for stream in 1, 2:
        os.dup2(sys.stdout.fileno(), stream)
    _, hard = resource.getrlimit(resource.RLIMIT_AS)
    with suppress(ValueError, OSError):  # macOS refuses, and so does a lower limit of the user's.
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + _MEMORY, hard))
