"""What a worker tells the parent."""

from dataclasses import dataclass
from typing import TypeAlias

from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.exercises.interface.submission import OURS
from crabcards.reports.outcomes import CheckOutcome, Failed, NotJudged
from crabcards.reports.verdicts import WITHOUT_FAULT, Finding, Trouble, Verdict

_OF_AN_AUDIT = *WITHOUT_FAULT, Verdict.TOO_WEAK, Verdict.TOO_STRONG, Verdict.NOT_JUDGED


@invariant(lambda self: self.name in OURS, "A specified name", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Found:
    """The submission defines this name. An outcome follows, if the worker gets that far."""

    name: str


@invariant(
    lambda self: not isinstance(self.outcome, Failed) or self.outcome.failure.name == self.subject,
    "A failure is laid on its own subject",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Judged:
    """The outcome of an item or a name. A later one replaces it, with a smaller example."""

    subject: str
    outcome: CheckOutcome


@invariant(lambda self: self.name in OURS, "A specified name", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Unguarded:
    """Their function or class accepts a call that this precondition forbids."""

    name: str
    label: str


@invariant(lambda self: self.text.strip() != "", "Says something", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Note:
    """A remark for the report, on which no outcome depends."""

    text: str


@invariant(
    lambda self: self.name.isidentifier() or self.name == "*",
    "What a statement binds",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Unavailable:
    """A name of the submission stays undefined, since a module that it needs is not installed."""

    name: str
    module: str


@invariant(
    lambda self: self.finding.verdict in _OF_AN_AUDIT, "A verdict of an audit", check_on=WHEN_BUILT
)
@dataclass(frozen=True)
class Audited:
    """The finding on one function."""

    finding: Finding


@invariant(lambda self: len(set(self.names)) == len(self.names), "Each once", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class NotAudited:
    """The contracted functions that only an audit of all functions would try."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Ended:
    """The worker's last word: their code has stopped it, or it cannot judge, or it is done."""

    cause: Trouble | NotJudged | None = None


Message: TypeAlias = Found | Judged | Unguarded | Note | Unavailable | Audited | NotAudited | Ended
