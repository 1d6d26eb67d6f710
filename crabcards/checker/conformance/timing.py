"""Keeps the time that each item has used."""

import time
from collections import defaultdict

from icontract import ensure, invariant

from crabcards.checker.process.limits import time_used
from crabcards.contracts import WHEN_BUILT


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
        self._subject: str | None = None
        self._since = 0.0, 0.0

    def switch_to(self, subject: str | None) -> None:
        """Charge the time from now on to ``subject``, or to nobody."""
        processor_time, clock_time = time.process_time(), time.monotonic()
        if self._subject is not None:
            self._processor_time[self._subject] += processor_time - self._since[0]
            self._clock_time[self._subject] += clock_time - self._since[1]
        self._subject = subject
        self._since = processor_time, clock_time

    @ensure(
        lambda self, result: all(result[one] >= self._processor_time[one] for one in result),
        "No processor time goes uncounted",
    )
    def seconds(self) -> dict[str, float]:
        """Give the time that counts against each subject's limit."""
        return {
            subject: time_used(processor_time, self._clock_time[subject])
            for subject, processor_time in self._processor_time.items()
        }
