"""Ends the whole run if a call cannot be interrupted, and names that call.

Python handles no signal and runs no other thread during a loop inside one built-in, such as
``x in itertools.cycle(items)``. So only another process can notice it.
"""

import mmap
import os
import shutil
import signal
import struct
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from crabcards.display import plain
from crabcards.running.effects import temporary_folder

_POLL_SECONDS = 0.1
# Such a loop may also fill the memory, so it is ended sooner if it takes this many more bytes.
_MEMORY = 2**32
# What the watchdog is told: a number that is new for each call, and the call as text.
_NOTE = struct.Struct("q2000s")


@dataclass
class Watchdog:
    """The parent's side of a watchdog. It writes into memory that both processes share."""

    shared: mmap.mmap | bytearray
    calls: int = 0

    @contextmanager
    def watching(self, call: str) -> Iterator[None]:
        """Tell the watchdog that this call runs within the block."""
        self.calls += 1
        self.shared[:] = _NOTE.pack(self.calls, call.encode(errors="replace"))
        try:
            yield
        finally:
            self.shared[:] = _NOTE.pack(0, b"")


@contextmanager
def watched(seconds: float | None) -> Iterator[Watchdog]:
    """Kill this process if one call of the block uses so much processor time.

    Nothing is watched with None, or on Windows.
    """
    if seconds is None or not hasattr(os, "fork"):
        yield Watchdog(bytearray(_NOTE.size))
        return
    shared = mmap.mmap(-1, _NOTE.size)
    parent = psutil.Process()
    temporary_folder()  # The child must know it, to remove it.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pid = os.fork()  # Python warns if there are other threads.
    if pid == 0:
        try:
            _watch(parent, shared, seconds)
        finally:
            os._exit(0)
    try:
        yield Watchdog(shared)
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        shared.close()


def _watch(parent: psutil.Process, shared: mmap.mmap, seconds: float) -> None:
    last_number = 0
    time_limit = memory_limit = 0.0
    while os.getppid() == parent.pid:
        time.sleep(_POLL_SECONDS)
        number, call = _NOTE.unpack(shared)
        times = parent.cpu_times()
        processor_time = times.user + times.system
        memory = parent.memory_info().rss
        if number == 0 or number != last_number:
            last_number = number
            time_limit = processor_time + seconds
            memory_limit = memory + _MEMORY
        elif processor_time > time_limit or memory > memory_limit:
            _say_why(call.rstrip(b"\0").decode(errors="replace"))
            parent.kill()
            shutil.rmtree(temporary_folder(), ignore_errors=True)
            return


def _say_why(call: str) -> None:
    # What pytest has captured is lost when it is killed.
    plugin = sys.modules.get("_crabcards_hypothesis.for_pytest")
    streams = [2, *getattr(plugin, "uncaptured_stderr", [])]
    message = f"crabcards ends this run, since this call goes on and on: {plain(call)}"
    os.write(streams[-1], f"\n{message}\n".encode())
