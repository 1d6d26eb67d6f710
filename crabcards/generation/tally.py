"""Counts what became of the examples of one run, and tells whether they make a test."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from crabcards.generation.calls.endings import Returned, Unchecked
from crabcards.generation.errors import NotTested, Rejected


@dataclass(eq=False)
class Tally:
    """The counts of one run."""

    #: How many calls had each class of ending.
    endings: Counter[type] = field(default_factory=Counter)
    rejections: list[Rejected] = field(default_factory=list)
    #: How many examples were dropped for their size alone.
    too_large: int = 0
    #: What Hypothesis counted. Only it sees the examples that a strategy filters out.
    statistics: list[Any] = field(default_factory=list)

    @property
    def calls(self) -> int:
        """How many calls were made."""
        return self.endings.total()

    def rejected_share(self) -> float:
        """Return the share of the examples that got no call."""
        if not self.endings:
            return 1.0
        if not self.statistics:  # The run was given up, so Hypothesis reported nothing.
            return len(self.rejections) / (len(self.rejections) + self.calls)
        phases = [counts.get("generate-phase", {}) for counts in self.statistics]
        cases = [case for phase in phases for case in phase.get("test-cases", [])]
        statuses = Counter(case["status"] for case in cases)
        # An "overrun" is no rejection: Hypothesis cuts off its first examples to keep them short.
        rejected = max(0, statuses["invalid"] - self.too_large)
        return rejected / max(1, rejected + statuses["valid"])

    def hardly_tested(self, name: str, notes: list[str]) -> NotTested:
        """Return the error for a function with too many rejected examples, with advice."""
        share = f"{self.rejected_share():.0%} of the examples for {name} were rejected"
        also = "".join(f"\nAlso, {note}" for note in notes)
        if not self.rejections:
            return NotTested(
                f"{share}, so it is hardly tested. A strategy filtered them out, or they were too"
                " large for Hypothesis. Pass a strategy that builds small, valid arguments"
                f" outright.{also}"
            )
        counts = Counter(rejection.cause for rejection in self.rejections)
        usual = max(self.rejections, key=lambda rejection: counts[rejection.cause])
        return NotTested(
            f"{share}, so it is hardly tested. Most often {usual.cause}. {usual.advice}{also}",
            unbuilt=usual.unbuilt,
        )

    def caveats(self) -> list[str]:
        """Return why these calls say less than they seem to, if they do."""
        if self.endings[Unchecked] == self.calls:
            return ["its decorator answered every call itself, so no contract was checked"]
        if not self.endings[Returned]:
            return ["every call raised an allowed exception, so no postcondition was checked"]
        return []


def is_hopeless(rejected: int, calls: int, max_rejected: float) -> bool:
    """Tell whether to give up: at least ten calls are due, and not a third of them were made."""
    due = (1 - max(max_rejected, 0.9)) * (rejected + calls)
    return due >= 10 and calls < due / 3
