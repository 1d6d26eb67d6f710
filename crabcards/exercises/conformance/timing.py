"""Keeps the time that each item has used."""

import time
from collections import defaultdict

from crabcards.running.limits import time_used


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

    def seconds(self) -> dict[str, float]:
        """Return the time that counts against the limit, for each subject so far."""
        return {
            subject: time_used(processor_time, self._clock_time[subject])
            for subject, processor_time in self._processor_time.items()
        }
