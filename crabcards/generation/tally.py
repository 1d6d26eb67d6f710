"""Counts what became of the examples of one run, and tells whether they make a test."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from crabcards.contracts import ensure
from crabcards.generation.calls.endings import Failing


@dataclass(eq=False)
class Tally:
    """The counts of one run of Hypothesis."""

    #: How many calls had each class of ending.
    endings: Counter[type] = field(default_factory=Counter)
    #: How often each cause rejected an example, by the cause and the advice on it.
    rejections: Counter[tuple[str, str]] = field(default_factory=Counter)
    #: How many examples were dropped for their size alone.
    too_large: int = 0
    #: What Hypothesis counted. Only it sees the examples that a strategy filters out.
    statistics: list[Any] = field(default_factory=list)

    def has_failure(self) -> bool:
        """Tell whether a call has failed, so that Hypothesis is shrinking it."""
        return any(issubclass(ending, Failing) for ending in self.endings)

    def rejected_share(self) -> float:
        """Return the share of the examples that got no call."""
        if not self.endings:
            return 1.0
        if not self.statistics:  # The run was given up, so Hypothesis reported nothing.
            return self.rejections.total() / (self.rejections.total() + self.endings.total())
        phases = [counts.get("generate-phase", {}) for counts in self.statistics]
        cases = [case for phase in phases for case in phase.get("test-cases", [])]
        statuses = Counter(case["status"] for case in cases)
        # An "overrun" is no rejection: Hypothesis cuts off its first examples to keep them short.
        rejected = max(0, statuses["invalid"] - self.too_large)
        return rejected / max(1, rejected + statuses["valid"])

    def why_hardly_tested(self, name: str) -> str:
        """Return the message for a function with too many rejected examples, with advice."""
        share = f"{self.rejected_share():.0%} of the examples for {name} were rejected"
        if not self.rejections:
            return (
                f"{share}, so it is hardly tested. A strategy filtered them out, or they were too"
                " large for Hypothesis. Pass a strategy that builds small, valid arguments"
                " outright."
            )
        (cause, advice), _ = self.rejections.most_common(1)[0]
        return f"{share}, so it is hardly tested. Most often {cause}. {advice}"


@ensure(
    lambda rejected, calls, max_rejected, result: (
        not result or rejected > max_rejected * (rejected + calls)
    ),
    "Only if too many are rejected",
)
def is_hopeless(rejected: int, calls: int, max_rejected: float) -> bool:
    """Tell whether to give up: at least ten calls are due, and not a third of them were made."""
    due = (1 - max(max_rejected, 0.9)) * (rejected + calls)
    return due >= 10 and calls < due / 3
