"""Runs the rest of an example in a forked child process first, since that can be killed.

A signal interrupts Python code, but no loop inside one C function, such as ``sum(range(n))``, and
it cannot stop a huge allocation. The child draws the same values, so it makes the same calls in the
same order, and it tells the parent the number of the call that it did not survive.

Nothing that the child does may be noticed later. So it has none of the parent's open files, and it
ends where it would write any file or have another effect.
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
from pathlib import Path
from typing import NoReturn

import psutil

from crabcards.generation.calls.endings import Returned
from crabcards.running.boundary import Raised
from crabcards.running.effects import Guard, guard_to_the_end

_MEMORY = 2**30  # What the child may allocate, in bytes.
_BETWEEN_CALLS = 10  # After so many seconds in our own code, the child is stuck.
_EXIT_OUT_OF_MEMORY = 75
# A call that used less than this share of its time on the processor was waiting.
_BUSY = 0.05
# What the child tells before each call: its number, and the processor time so far.
_PROGRESS = struct.Struct("qd")


class ChildExit(Enum):
    """How the child ended."""

    SURVIVED = auto()
    TOO_SLOW = auto()
    OUT_OF_MEMORY = auto()
    #: It waited, perhaps for a thread, which a child lacks. That says nothing of the parent.
    BLOCKED = auto()


@dataclass(frozen=True)
class ChildReport:
    """What the parent learns. ``last_call`` is 0 if the child made no call."""

    exit: ChildExit
    last_call: int


@dataclass(frozen=True)
class Child:
    """What the child needs to tell the parent how far it got."""

    shared: mmap.mmap

    def begin_call(self, number: int, seconds: float) -> None:
        """Tell which call comes next, and die if it takes too long."""
        self.shared[:] = _PROGRESS.pack(number, time.process_time())
        signal.setitimer(signal.ITIMER_REAL, seconds)

    def end_call(self, ending: Returned | Raised) -> None:
        """Note the end of a call, which is the child's own end if the memory ran out."""
        if isinstance(ending, Raised) and isinstance(ending.error, MemoryError):
            os._exit(_EXIT_OUT_OF_MEMORY)
        signal.setitimer(signal.ITIMER_REAL, _BETWEEN_CALLS)

    def leave(self) -> NoReturn:
        """End the child, before it can return to Hypothesis or pytest."""
        os._exit(0)


def shares_memory() -> bool:
    """Tell whether a child could change our memory, as in a ``memmap``. Only Linux tells."""
    maps = Path("/proc/self/maps")
    return maps.exists() and b" rw-s " in maps.read_bytes()


def fork(seconds: float) -> Child | ChildReport:
    """Return at once in the child. In the parent, wait for the child and tell how it ended."""
    shared = mmap.mmap(-1, _PROGRESS.size)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pid = os.fork()  # Python warns if there are other threads.
    if pid == 0:
        _confine()
        return Child(shared)
    try:
        _, status, usage = os.wait4(pid, 0)
    except BaseException:  # Such as Ctrl-C.
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        raise
    last_call, busy_before = _PROGRESS.unpack(shared)
    shared.close()
    busy_share = (usage.ru_utime + usage.ru_stime - busy_before) / seconds
    return ChildReport(exit_of(os.waitstatus_to_exitcode(status), busy_share), last_call)


def exit_of(status: int, busy_share: float) -> ChildExit:
    """Return how the child ended, by its status and the share of the limit spent computing."""
    if status == -signal.SIGALRM:
        return ChildExit.TOO_SLOW if busy_share >= _BUSY else ChildExit.BLOCKED
    if status in (_EXIT_OUT_OF_MEMORY, -signal.SIGKILL):
        return ChildExit.OUT_OF_MEMORY
    return ChildExit.SURVIVED  # If it crashed, the parent will, and that must not be hidden.


def _confine() -> None:
    """Have the child change nothing, die of the alarm signal, and keep within its memory."""
    import resource  # Windows lacks it.

    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, _BETWEEN_CALLS)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in os.listdir("/dev/fd"):
        os.dup2(nothing, int(descriptor))
    guard_to_the_end(Guard([], on_effect=lambda effect: os._exit(0)))
    _, hard = resource.getrlimit(resource.RLIMIT_AS)
    with suppress(ValueError, OSError):  # macOS refuses, and so does a lower limit of the user's.
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + _MEMORY, hard))
