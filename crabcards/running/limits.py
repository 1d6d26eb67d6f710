"""What a child process may use, and whether it has used more."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.reports.early_ends import EarlyEnd, Reason

MEGABYTE = 2**20
MEMORY_MB = 1024


@invariant(
    lambda self: min(self.seconds, self.megabytes, self.output_bytes) > 0,
    "Every limit is above zero",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Limits:
    """What a child may use."""

    #: Processor time. The clock may run ``CLOCK_FACTOR`` times as long.
    seconds: float
    megabytes: int = MEMORY_MB
    output_bytes: int = 64 * MEGABYTE
    #: A new step begins each time that this gives a new value, and each step has its own count of
    #: output. The default always gives 0, so that the whole run is one step.
    progress: Callable[[], object] = int
    #: Whether ``seconds`` holds for each step, and not for the whole run.
    per_step: bool = False
    #: With ``per_step``, gives how many times ``seconds`` the step in progress may take.
    time_factor: Callable[[], int] = lambda: 1
    #: Ends the child early when it is set.
    cancel: threading.Event | None = None


@invariant(
    lambda self: min(self.seconds, self.megabytes, self.output_bytes) >= 0,
    "No amount is negative",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Usage:
    """How much of each limit a child has used."""

    seconds: float
    megabytes: float
    output_bytes: int


@ensure(
    lambda limits, result: f" {limits.seconds:g} seconds" in result.cause, "Names the time limit"
)
def timed_out(limits: Limits) -> EarlyEnd:
    """Describe a child that was stopped before it had finished."""
    return EarlyEnd(Reason.TIMEOUT, f"still running after {limits.seconds:g} seconds")


@ensure(
    lambda usage, limits, result: (
        result is None
        or (result.verdict is Reason.FLOOD and usage.output_bytes > limits.output_bytes)
        or (result.verdict is Reason.TIMEOUT and usage.seconds > limits.seconds)
        or (result.verdict is Reason.MEMORY and usage.megabytes > limits.megabytes)
    ),
    "The limit that it names was exceeded",
)
@ensure(
    lambda usage, limits, result: (
        result is not None
        or all(used <= getattr(limits, name) for name, used in vars(usage).items())
    ),
    "A child may go on only within every limit",
)
def exceeded_limit(usage: Usage, limits: Limits) -> EarlyEnd | None:
    """Give the reason to stop a child, if there is one."""
    # Output comes first: a loop that prints without end uses up its time as well.
    if usage.output_bytes > limits.output_bytes:
        return EarlyEnd(Reason.FLOOD, f"prints more than {limits.output_bytes // MEGABYTE} MB")
    if usage.seconds > limits.seconds:
        return timed_out(limits)
    if usage.megabytes > limits.megabytes:
        return EarlyEnd(Reason.MEMORY, f"uses more than {limits.megabytes:,} MB")
    return None
