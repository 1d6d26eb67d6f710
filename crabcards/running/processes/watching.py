"""Reads what a running child prints, until it ends or exceeds a limit."""

import os
import selectors
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass, replace

from crabcards.reports.early_ends import EarlyEnd
from crabcards.running.limits import MEGABYTE, Limits, Usage, exceeded_limit, time_used, timed_out
from crabcards.running.processes.family import Family

_POLL_SECONDS = 0.02
# Measuring means listing all processes, so it is not done at every poll.
_MEASURING_SECONDS = 0.1
_READ_BYTES = 2**16
# We notice a new step late, so the end of what was read before may belong to it.
_BYTES_KEPT_AT_NEW_STEP = 4096
# Of a longer output we keep only so much at the start, and as much at the end.
_BYTES_KEPT_AT_AN_END = 8 * MEGABYTE


@dataclass(frozen=True)
class ChildOutput:
    """What a child printed since its last step began."""

    stdout: bytearray
    stderr: bytearray
    #: Why it must be stopped, or None if it has ended by itself.
    early_end: EarlyEnd | None
    #: Its processor time when that was last measured. A very short run has 0.
    seconds: float = 0


def watch(child: "subprocess.Popen[bytes]", family: Family, limits: Limits) -> ChildOutput:
    """Collect the output of ``child``. A cancelled child counts as one that ran out of time."""
    stdout = bytearray()
    stderr = bytearray()
    step = limits.current_step()
    clock_started = time.monotonic()
    last_measured = clock_started
    measured = Usage(0, 0, 0)
    processor_time_before = 0.0
    printed_bytes = 0
    with selectors.DefaultSelector() as pipes:
        for pipe, printed in (child.stdout, stdout), (child.stderr, stderr):
            if pipe is not None:
                pipes.register(pipe, selectors.EVENT_READ, data=printed)
        while limits.cancel is None or not limits.cancel.is_set():
            readable = _wait_for_output(child, pipes)
            if child.returncode is not None and not readable:
                return ChildOutput(stdout, stderr, None, measured.seconds)
            now = time.monotonic()

            latest_step = limits.current_step()
            if latest_step != step:
                step = latest_step
                del stdout[:-_BYTES_KEPT_AT_NEW_STEP]
                del stderr[:-_BYTES_KEPT_AT_NEW_STEP]
                printed_bytes = len(stdout) + len(stderr)
                if limits.per_step:
                    clock_started = now
                    processor_time_before = measured.seconds
            printed_bytes += _read(pipes, readable)
            if now > last_measured + _MEASURING_SECONDS:
                last_measured = now
                measured = family.measure(child.pid)

            seconds = time_used(measured.seconds - processor_time_before, now - clock_started)
            allowed = limits
            if limits.per_step and seconds > limits.seconds:
                allowed = replace(limits, seconds=limits.seconds * limits.time_factor())
            usage = Usage(seconds, measured.megabytes, printed_bytes)
            early_end = exceeded_limit(usage, allowed)
            if early_end is not None:
                return ChildOutput(stdout, stderr, early_end, measured.seconds)
    return ChildOutput(stdout, stderr, timed_out(limits))


def _wait_for_output(
    child: "subprocess.Popen[bytes]", pipes: selectors.BaseSelector
) -> list[selectors.SelectorKey]:
    """Wait a moment for output or for the child's end, and return the pipes that can be read."""
    if not pipes.get_map():  # The child has closed its pipes, and may run on without them.
        with suppress(subprocess.TimeoutExpired):
            child.wait(_POLL_SECONDS)
        return []
    # Once the child has ended, we do not wait for a descendant that holds its pipes open.
    seconds = _POLL_SECONDS if child.poll() is None else 0
    return [pipe for pipe, _ in pipes.select(seconds)]


def _read(pipes: selectors.BaseSelector, readable: list[selectors.SelectorKey]) -> int:
    """Add to each pipe's output what it holds now, and count those bytes. Forget a closed pipe."""
    count = 0
    for pipe in readable:
        data = os.read(pipe.fd, _READ_BYTES)
        count += len(data)
        pipe.data.extend(data)
        if len(pipe.data) > 3 * _BYTES_KEPT_AT_AN_END:
            del pipe.data[_BYTES_KEPT_AT_AN_END:-_BYTES_KEPT_AT_AN_END]
        if not data:
            pipes.unregister(pipe.fd)
    return count
