"""How processor time and the clock count against one limit."""

from crabcards.contracts import ensure

#: Where processor time counts, the clock may run this many times as long, for code that sleeps.
CLOCK_FACTOR = 10


@ensure(
    lambda processor_time, clock_time, result: (
        result >= processor_time and result >= clock_time / CLOCK_FACTOR
    ),
    "Neither working nor sleeping is free",
)
@ensure(
    lambda processor_time, clock_time, result: (
        result == processor_time or clock_time > 5 * processor_time
    ),
    "A machine that is five times as slow under load changes nothing",
)
def time_used(processor_time: float, clock_time: float) -> float:
    """Give the seconds that count against a limit on processor time."""
    return max(processor_time, clock_time / CLOCK_FACTOR)
