"""The verdict on a whole file or solver, as data and as plain text."""

from dataclasses import dataclass, field
from enum import StrEnum

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.display import plain
from crabcards.reports.early_ends import Reason
from crabcards.reports.outcomes import Failed


class Verdict(StrEnum):
    """The word on a whole file or solver. The value is its JSON."""

    CONFORMS = "conforms"
    FAILS = "fails"
    NOTHING = "nothing to check"
    NOT_JUDGED = "not judged"
    NOT_CONNECTED = "not connected"


class State(StrEnum):
    """How far one name, item or part got."""

    PASSED = "passed"
    FAILED = "failed"
    UNFINISHED = "unfinished"
    #: The JSON has its own word for this, which programs rely on.
    NOT_JUDGED = "not checked"


@invariant(
    lambda self: (
        self.verdict != Verdict.CONFORMS
        or (not self.failures and State.PASSED in self.checked.values())
    ),
    "Conforms only if something passed and nothing failed",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: self.verdict != Verdict.CONFORMS or State.UNFINISHED not in self.checked.values(),
    "Conforms only if no check is unfinished",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: self.verdict != Verdict.NOT_JUDGED or (self.notes and not self.failures),
    "A report that is not judged has a note, and no failure",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Report:
    """The verdict on one file or solver. The fields are its JSON keys."""

    target: str
    #: If their code ended the check early, the reason stands here.
    verdict: Verdict | Reason
    checked: dict[str, State]
    failures: list[Failed]
    #: The preconditions that the code does not enforce, which is no failure by default.
    unguarded: list[str] = field(default_factory=list)
    #: The known mistake that a solver behaves like.
    diagnosis: str | None = None
    notes: list[str] = field(default_factory=list)

    @ensure(lambda result: result.replace("\n", "").isprintable(), "No control characters")
    def __str__(self) -> str:
        lines = [f"{plain(self.target)}: {self.verdict}"]
        lines += map(plain, self.notes)
        lines += map(str, self.failures)
        if self.diagnosis:
            lines.append(plain(self.diagnosis))
        return "\n".join(lines)


@invariant(
    lambda self: all(
        (name in self.longest_game) == (state is not State.NOT_JUDGED)
        for name, state in self.checked.items()
    ),
    "Each part that is checked has a longest game, and no other",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class SolverReport(Report):
    """The verdict on a solver, which has one more JSON key."""

    #: For each part, the rounds of the longest game that it got right, sub-games included.
    longest_game: dict[str, int] = field(default_factory=dict)
