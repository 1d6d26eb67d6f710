"""Keeps the time that each item has used."""

import time
from collections import defaultdict

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.running.clocks import time_used


@invariant(
    lambda self: self._processor_time.keys() == self._clock_time.keys(),
    "Both times for each subject",
    check_on=WHEN_BUILT,
)
class Stopwatch:
    """Charges the time to one subject after another."""

    def __init__(self) -> None:
        self._processor_time: dict[str, float] = defaultdict(float)
        self._clock_time: dict[str, float] = defaultdict(float)
        #: The subject that is being charged, with the processor time and the clock at its start.
        self._running: tuple[str | None, float, float] = None, 0.0, 0.0

    def switch_to(self, subject: str | None) -> None:
        """Charge the time from now on to ``subject``, or to nobody."""
        processor_time, clock_time = time.process_time(), time.monotonic()
        last, processor_start, clock_start = self._running
        if last is not None:
            self._processor_time[last] += processor_time - processor_start
            self._clock_time[last] += clock_time - clock_start
        self._running = subject, processor_time, clock_time

    @ensure(
        lambda self, limit, result: all(
            subject in result
            for subject, seconds in self._processor_time.items()
            if seconds > limit
        ),
        "No processor time goes uncounted",
    )
    def over(self, limit: float) -> dict[str, float]:
        """Give the subjects that have used more than ``limit`` seconds, each with its time."""
        found = {}
        for subject, processor_time in self._processor_time.items():
            clock_time = self._clock_time[subject]
            if max(processor_time, clock_time) <= limit:
                continue
            seconds = time_used(processor_time, clock_time)
            if seconds > limit:
                found[subject] = seconds
        return found
