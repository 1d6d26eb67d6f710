"""What an audit found, as data and as plain text."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from fractions import Fraction
from math import floor

from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.display import plain
from crabcards.reports.early_ends import Reason
from crabcards.reports.outcomes import Failed, NotJudged
from crabcards.reports.rows import rows


class AuditVerdict(StrEnum):
    """The verdict on one audited function, or on a whole file. The value is its JSON."""

    COMPLETE = "complete"
    TOO_WEAK = "too weak"
    TOO_STRONG = "too strong"
    NO_WEAKNESS = "no weakness found"
    SEVERAL = "allowed several results"
    PARTLY_JUDGED = "partly judged"
    NOT_JUDGED = "not judged"
    FAILS = "fails"
    NOTHING = "nothing to check"


#: The verdicts on a file with which an audit passes.
STRONG = AuditVerdict.COMPLETE, AuditVerdict.NO_WEAKNESS
#: The reasons why a contract is too weak, and a note on a likely cause.
ACCEPTS_WRONG = "every clause accepts a wrong result"
NO_POSTCONDITION = "it has no postcondition"
NO_COPY = "the snapshot OLD.{} is no copy: it changes with the argument"


def percent(share: Fraction) -> float:
    """Return a share in percent, rounded down to one decimal, so that only 1 gives 100."""
    return floor(share * 1000) / 10


@invariant(
    lambda self: (
        (self.verdict in (AuditVerdict.COMPLETE, AuditVerdict.NO_WEAKNESS)) == (self.bound != "")
    ),
    "A verdict of strength, and no other, states its bound",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: self.tried == 0 or (self.refused < self.tried) == (self.verdict == "too weak"),
    "A share is below 100% just if the contract is too weak",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class FunctionReport:
    """How strong the clauses of one function are."""

    name: str
    verdict: AuditVerdict
    reason: str = ""
    input: str = ""
    #: The wrong result that every clause accepts, and the right one.
    wrong: str = ""
    right: str = ""
    #: The clause that refuses too much.
    clause: str = ""
    #: How much was tried.
    bound: str = ""
    #: Postconditions of which any one could go, since the others refuse all that it does.
    redundant: tuple[str, ...] = ()
    note: str = ""
    #: A call on which the body violates a contract, and the error.
    violation: str = ""
    #: Whether it is not judged because crabcards broke down.
    is_our_fault: bool = False
    #: How many wrong results its contract refused, and how many were tried. Both are 0 if they
    #: were not counted.
    refused: int = 0
    tried: int = 0

    @property
    def share(self) -> Fraction:
        """The share of the wrong results that were refused, if any were tried."""
        return Fraction(self.refused, self.tried)

    def as_json(self) -> dict[str, object]:
        """Return the object that ``--json`` prints."""
        return asdict(self) | {"share": percent(self.share) if self.tried > 0 else None}

    def __str__(self) -> str:
        heading = f"{plain(self.name)} is {self.verdict}"
        if self.verdict == AuditVerdict.NO_WEAKNESS:
            heading = f"{plain(self.name)}: {self.verdict}"
        if self.reason:
            heading += f": {plain(self.reason)}"
        redundant = "; ".join(f'"{plain(label)}"' for label in self.redundant)
        if len(self.redundant) > 1:
            redundant += " (any one of them)"
        details = rows(
            input=self.input,
            clause=self.clause,
            wrong=self.wrong,
            right=self.right,
            bound=self.bound,
            redundant=redundant,
            violation=self.violation,
            note=self.note,
        )
        return "\n".join([heading, *details])


def unjudged(name: str, outcome: NotJudged) -> FunctionReport:
    """Return the report on a function that could not be judged."""
    return FunctionReport(
        name, AuditVerdict.NOT_JUDGED, outcome.cause, is_our_fault=outcome.is_our_fault
    )


def stopped(name: str, effect: str, culprit: str) -> FunctionReport:
    """Return the report on a function that was stopped before an effect of ``culprit``."""
    advice = f"To allow that, name {culprit} with --allow-effects, or in allow_effects."
    return FunctionReport(name, AuditVerdict.NOT_JUDGED, effect, note=advice)


@invariant(
    lambda self: (
        self.verdict != AuditVerdict.COMPLETE
        or {function.verdict for function in self.functions} == {AuditVerdict.COMPLETE}
    ),
    "A complete file has functions, and all are complete",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: self.verdict not in STRONG or self.is_finished,
    "An audit that ended early finds no file strong",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class FileReport:
    """The audit of one file or module."""

    target: str
    #: If their code ended the audit early, the reason stands here, and the rest in ``failures``.
    verdict: AuditVerdict | Reason
    functions: Sequence[FunctionReport] = ()
    failures: Sequence[Failed] = ()
    #: The contracted functions that only an audit of all functions would try.
    not_audited: Sequence[str] = ()
    #: Why the audit ended early or did not begin, if their code is not to blame.
    obstacle: NotJudged | None = None

    @property
    def is_finished(self) -> bool:
        """Whether the audit has got to every function."""
        return not self.failures and self.obstacle is None

    def as_json(self) -> dict[str, object]:
        """Return the object that ``--json`` prints."""
        return {
            "target": self.target,
            "verdict": self.verdict,
            "functions": [entry.as_json() for entry in self._entries()],
            "failures": list(map(asdict, self.failures)),
            "not_audited": self.not_audited,
        }

    def __str__(self) -> str:
        lines = [f"{plain(self.target)}: {self.verdict}"]
        lines += map(str, self._entries())
        lines += map(str, self.failures)
        if self.not_audited:
            lines.append(f"Not audited without --all: {plain(', '.join(self.not_audited))}")
        return "\n".join(lines)

    def _entries(self) -> list[FunctionReport]:
        """Return what is printed: the functions, and the obstacle in the same form."""
        if self.obstacle is None:
            return list(self.functions)
        return [*self.functions, unjudged("the file", self.obstacle)]
