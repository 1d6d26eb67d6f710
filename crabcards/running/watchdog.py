"""Ends the whole run if a call cannot be interrupted, and names that call.

Python handles no signal and runs no other thread during a loop inside one built-in, such as
``x in itertools.cycle(items)``. So only another process can notice it.
"""

import os
import shutil
import struct
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count

import psutil

from crabcards.display import plain
from crabcards.running.effects import Guard, guard_to_the_end, temporary_folder

_POLL_SECONDS = 0.1
# Such a loop may also fill the memory, so it is ended sooner if it takes this many more bytes.
_MEMORY = 2**32
# What the watchdog is told: a number that is new for each call, its seconds, and its text.
_NOTE = struct.Struct("qd2000s")
_NO_CALL = _NOTE.pack(0, 0, b"")
_numbers = count(1)
# The call that is being watched, if any, with its seconds.
_watched: list[tuple[str, float]] = []


@contextmanager
def watching(call: str, seconds: float | None) -> Iterator[None]:
    """Kill this process, and name the call, if the block uses so much processor time.

    Nothing is watched with None, or on Windows.
    """
    if seconds is None or not hasattr(os, "fork"):
        yield
        return
    _watched.append((call, seconds))
    try:
        start_over()
        yield
    finally:
        _watched.pop()
        os.pwrite(_start(os.getpid()), _NO_CALL, 0)


def start_over() -> None:
    """Give the block that is being watched, if there is one, all of its time again."""
    if _watched:
        call, seconds = _watched[-1]
        note = _NOTE.pack(next(_numbers), seconds, call.encode(errors="replace"))
        os.pwrite(_start(os.getpid()), note, 0)


@cache  # It stays to the end of the process, since forking is slow.
def _start(pid: int) -> int:
    """Start the watchdog of a process, and return the file through which it is told of calls."""
    notes, name = tempfile.mkstemp(dir=temporary_folder())
    os.unlink(name)
    os.write(notes, _NO_CALL)
    parent = psutil.Process(pid)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()  # Python warns if there are other threads.
    if child == 0:
        try:
            guard_to_the_end(Guard([], is_lifted=True))
            # It is a grandchild, so that the user's tests find no child that they did not start.
            if os.fork() == 0:
                _watch(parent, notes)
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    return notes


def _watch(parent: psutil.Process, notes: int) -> None:
    # What pytest has captured is lost when it is killed.
    plugin = sys.modules.get("_crabcards_hypothesis.for_pytest")
    stderr = [2, *getattr(plugin, "uncaptured_stderr", [])][-1]
    # The parent's pipes, sockets and locks must end when the parent closes them.
    for descriptor in set(map(int, os.listdir("/dev/fd"))) - {notes, stderr}:
        with suppress(OSError):  # That of the listing is closed already.
            os.close(descriptor)
    last_number = 0
    time_limit = memory_limit = 0.0
    while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
        time.sleep(_POLL_SECONDS)
        number, seconds, call = _NOTE.unpack(os.pread(notes, _NOTE.size, 0))
        times = parent.cpu_times()
        processor_time = times.user + times.system
        memory = parent.memory_info().rss
        if number == 0 or number != last_number:
            last_number = number
            time_limit = processor_time + seconds
            memory_limit = memory + _MEMORY
        elif processor_time > time_limit or memory > memory_limit:
            text = plain(call.rstrip(b"\0").decode(errors="replace"))
            message = f"\ncrabcards ends this run, since this call goes on and on: {text}\n"
            os.write(stderr, message.encode())
            parent.kill()
            shutil.rmtree(temporary_folder(), ignore_errors=True)
            return
