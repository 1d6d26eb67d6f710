"""What a child process may use, and whether it has used more."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from crabcards.reports.early_ends import EarlyEnd, Reason

MEGABYTE = 2**20
MEMORY_MB = 1024
#: Where processor time counts, the clock may run this many times as long, for code that sleeps.
CLOCK_FACTOR = 10


@dataclass(frozen=True)
class Limits:
    """What a child may use."""

    #: Processor time. The clock may run ``CLOCK_FACTOR`` times as long.
    seconds: float
    megabytes: int = MEMORY_MB
    output_bytes: int = 64 * MEGABYTE
    #: A new step begins each time that this gives a new value, and each step has its own count of
    #: output. By default the whole run is one step.
    current_step: Callable[[], object] = lambda: 0
    #: Whether ``seconds`` holds for each step, and not for the whole run.
    per_step: bool = False
    #: With ``per_step``, gives how many times ``seconds`` the step in progress may take.
    time_factor: Callable[[], int] = lambda: 1
    #: Ends the child early when it is set.
    cancel: threading.Event | None = None


@dataclass(frozen=True)
class Usage:
    """How much of each limit a child has used."""

    seconds: float
    megabytes: float
    output_bytes: int


def timed_out(limits: Limits) -> EarlyEnd:
    """Describe a child that was stopped before it had finished."""
    return EarlyEnd(Reason.TIMEOUT, f"still running after {limits.seconds:g} seconds")


def exceeded_limit(usage: Usage, limits: Limits) -> EarlyEnd | None:
    """Return the reason to stop a child, if there is one."""
    # Output comes first: a loop that prints without end uses up its time as well.
    if usage.output_bytes > limits.output_bytes:
        return EarlyEnd(Reason.FLOOD, f"prints more than {limits.output_bytes // MEGABYTE} MB")
    if usage.seconds > limits.seconds:
        return timed_out(limits)
    if usage.megabytes > limits.megabytes:
        return EarlyEnd(Reason.MEMORY, f"uses more than {limits.megabytes:,} MB")
    return None


def time_used(processor_time: float, clock_time: float) -> float:
    """Return the seconds that count against a limit on processor time."""
    return max(processor_time, clock_time / CLOCK_FACTOR)
