"""What an audit found, as data and as plain text."""

from dataclasses import dataclass
from enum import StrEnum

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.display import plain
from crabcards.reports.early_ends import Reason
from crabcards.reports.outcomes import Failed
from crabcards.reports.rows import rows


class Verdict(StrEnum):
    """The word on one audited function, or on a whole file. The value is its JSON."""

    COMPLETE = "complete"
    TOO_WEAK = "too weak"
    TOO_STRONG = "too strong"
    NO_WEAKNESS = "no weakness found"
    SEVERAL = "allowed several results"
    PARTLY_JUDGED = "partly judged"
    NOT_JUDGED = "not judged"
    FAILS = "fails"
    NOTHING = "nothing to check"


#: The verdicts on a function that need no reason.
WITHOUT_FAULT = Verdict.COMPLETE, Verdict.NO_WEAKNESS, Verdict.SEVERAL
#: The verdicts on a file with which an audit passes.
GOOD_AUDITS = Verdict.COMPLETE, Verdict.NO_WEAKNESS, Verdict.PARTLY_JUDGED
#: The reasons why a contract is too weak, and a note on a likely cause.
ACCEPTS_WRONG = "every clause accepts a wrong result"
NO_POSTCONDITION = "it has no postcondition"
NO_COPY = "the snapshot OLD.{} is no copy: it changes with the argument"


@invariant(
    lambda self: (self.verdict in (Verdict.COMPLETE, Verdict.NO_WEAKNESS)) == (self.bound != ""),
    "Complete, or without a weakness, only up to a bound",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: (self.verdict in WITHOUT_FAULT) == (self.reason == ""),
    "Any other verdict has a reason",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Finding:
    """How strong the clauses of one function are. The fields are its JSON keys."""

    name: str
    verdict: Verdict
    reason: str = ""
    input: str = ""
    #: The wrong result that every clause accepts, and the right one.
    wrong: str = ""
    right: str = ""
    #: The clause that refuses too much.
    clause: str = ""
    bound: str = ""
    #: Postconditions of which any one could go, since the others refuse all that it does.
    redundant: tuple[str, ...] = ()
    note: str = ""
    #: A call on which the body violates a contract, and the error.
    violation: str = ""
    #: Whether it is not judged because crabcards broke down.
    is_our_fault: bool = False

    @ensure(
        lambda self, result: all(
            plain(line) in result
            for line in [*self.clause.splitlines(), *self.redundant, *self.note.splitlines()]
        ),
        "Shows the clause that refuses too much, the redundant ones and the note",
    )
    @ensure(
        lambda self, result: all(
            plain(text) in result.split("\n")[0] for text in [self.name, self.verdict, self.reason]
        ),
        "The first line has the name, the verdict and the reason",
    )
    @ensure(
        lambda self, result: all(
            plain(line) in result
            for text in [self.input, self.wrong, self.right, self.violation]
            for line in text.splitlines()
        ),
        "Shows the witness and the violation",
    )
    @ensure(
        lambda self, result: all(plain(line) in result for line in self.bound.splitlines()),
        "Never says complete without the bound",
    )
    def __str__(self) -> str:
        heading = f"{plain(self.name)} is {self.verdict}"
        if self.verdict == Verdict.NO_WEAKNESS:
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


@invariant(
    lambda self: (
        self.verdict != Verdict.COMPLETE
        or (
            {finding.verdict for finding in self.functions} == {Verdict.COMPLETE}
            and not self.failures
        )
    ),
    "Complete only if some function is, and all are",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Audit:
    """The findings on one file. The fields are its JSON keys."""

    target: str
    verdict: Verdict | Reason
    functions: list[Finding]
    failures: list[Failed]
    #: The contracted functions that only an audit of all functions would try.
    not_audited: tuple[str, ...] = ()

    @ensure(
        lambda self, result: result.split("\n")[0] == f"{plain(self.target)}: {self.verdict}",
        "The first line is the target and its verdict",
    )
    @ensure(
        lambda self, result: all(plain(name) in result for name in self.not_audited),
        "Names each function that was left out",
    )
    @ensure(
        lambda self, result: all(str(part) in result for part in [*self.functions, *self.failures]),
        "Shows every finding and every failure",
    )
    def __str__(self) -> str:
        lines = [f"{plain(self.target)}: {self.verdict}"]
        lines += map(str, self.functions)
        lines += map(str, self.failures)
        if self.not_audited:
            lines.append(f"Not audited without --all: {plain(', '.join(self.not_audited))}")
        return "\n".join(lines)
