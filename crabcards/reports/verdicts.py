"""What a check or an audit found, as data and as plain text."""

from dataclasses import dataclass, field
from enum import StrEnum

from icontract import snapshot

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.display import clipped, plain

# The checked code chooses what we got, and so its length.
_MAX_SHOWN = 2000
# The column in which the text of a row starts.
_INDENT = 13


class Verdict(StrEnum):
    """The word on a whole file or solver, or on one audited function. The value is its JSON."""

    CONFORMS = "conforms"
    FAILS = "fails"
    NOTHING = "nothing to check"
    NOT_JUDGED = "not judged"
    NOT_CONNECTED = "not connected"
    COMPLETE = "complete"
    TOO_WEAK = "too weak"
    TOO_STRONG = "too strong"
    NO_WEAKNESS = "no weakness found"
    SEVERAL = "allowed several results"
    PARTLY_JUDGED = "partly judged"
    TIMEOUT = "timeout"
    FLOOD = "flood"
    MEMORY = "memory"
    INPUT = "input"
    EXIT = "exit"
    SYNTAX_ERROR = "syntax error"
    CRASH = "crash"


#: The verdicts on a function that need no reason.
WITHOUT_FAULT = Verdict.COMPLETE, Verdict.NO_WEAKNESS, Verdict.SEVERAL
#: The verdicts on a file with which an audit passes.
GOOD_AUDITS = Verdict.COMPLETE, Verdict.NO_WEAKNESS, Verdict.PARTLY_JUDGED
#: The reasons why a contract is too weak, and a note on a likely cause.
ACCEPTS_WRONG = "every clause accepts a wrong result"
NO_POSTCONDITION = "it has no postcondition"
NO_COPY = "the snapshot OLD.{} is no copy: it changes with the argument"


class State(StrEnum):
    """How far one name, item or part got."""

    PASSED = "passed"
    FAILED = "failed"
    UNFINISHED = "unfinished"
    NOT_CHECKED = "not checked"


# For each way in which a run can end early, the label of what it breaks.
_BROKEN = {
    Verdict.TIMEOUT: "Finishes in time",
    Verdict.FLOOD: "Prints within bounds",
    Verdict.MEMORY: "Keeps within the memory limit",
    Verdict.INPUT: "Reads no input",
    Verdict.EXIT: "Does not exit",
    Verdict.SYNTAX_ERROR: "Is valid Python",
    Verdict.CRASH: "Does not crash",
}


@ensure(
    lambda _KWARGS, result: all(
        plain(line) in row
        for text, row in zip(filter(None, _KWARGS.values()), result, strict=True)
        for line in text.splitlines()
    ),
    "Each row has every line of its text",
)
@ensure(
    lambda _KWARGS, result: (
        [row.split(":")[0].strip() for row in result]
        == [name for name, text in _KWARGS.items() if text]
    ),
    "A row for each text that is not empty, under its name",
)
@ensure(
    lambda result: all(row.replace("\n", "").isprintable() for row in result),
    "No control characters",
)
@ensure(
    lambda result: all(line.startswith("  ") for row in result for line in row.split("\n")),
    "Each line is indented, so that none can pass for a verdict",
)
def rows(**texts: str) -> list[str]:
    """Set texts under each other, each after its name. An empty text gets no row."""
    new_line = "\n" + " " * _INDENT
    return [
        f"  {name}:".ljust(_INDENT) + new_line.join(map(plain, text.splitlines()))
        for name, text in texts.items()
        if text
    ]


@invariant(lambda self: self.clause != "", "Names its clause", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Failure:
    """One thing that went wrong. The fields are its JSON keys."""

    name: str
    clause: str
    input: str = ""
    got: str = ""
    expected: str = ""
    reproduce: str = ""

    @snapshot(lambda self: dict(vars(self)), name="fields")
    @ensure(
        lambda self, OLD: vars(self) == OLD.fields | {"got": self.got}, "No other field changes"
    )
    @ensure(
        lambda self, OLD: self.got[:_MAX_SHOWN] == OLD.fields["got"][:_MAX_SHOWN],
        "What we got is cut only at the limit",
    )
    @ensure(lambda self: len(self.got) <= _MAX_SHOWN + 3, "Short enough")
    def __post_init__(self) -> None:
        object.__setattr__(self, "got", clipped(self.got, _MAX_SHOWN))

    @ensure(
        lambda self, result: all(plain(line) in result for line in self.input.splitlines()),
        "Shows the input",
    )
    @ensure(
        lambda self, result: all(
            plain(text) in result.split("\n")[0] for text in [self.name, self.clause]
        ),
        "The first line says what breaks which clause",
    )
    @ensure(
        lambda self, result: all(
            plain(text) in result for text in [self.got, self.expected, self.reproduce]
        ),
        "Shows what we got, what we expected, and how to see it again",
    )
    @ensure(lambda result: result.replace("\n", "").isprintable(), "No control characters")
    def __str__(self) -> str:
        heading = f'{plain(self.name) or "loading the file"} breaks "{plain(self.clause)}"'
        details = rows(
            input=self.input,
            got=plain(self.got),
            expected=plain(self.expected),
            reproduce=plain(self.reproduce),
        )
        return "\n".join([heading, *details])


@invariant(lambda self: self.verdict in _BROKEN, "A way to end early", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Trouble:
    """Why a run ended before its result."""

    verdict: Verdict
    cause: str

    @ensure(
        lambda given, reproduce, result: (
            (result.input, result.reproduce, result.expected) == (given, reproduce, "")
        ),
        "Shows the input and how to run it, and expects no result",
    )
    @ensure(lambda name, result: result.name == name, "Laid on the name that was running")
    @ensure(
        lambda self, result: result.clause == _BROKEN[self.verdict],
        "Its clause is the one that such an end breaks",
    )
    @ensure(lambda self, result: result.got[:99] == self.cause[:99], "Shows the cause")
    def at(self, name: str, given: str = "", reproduce: str = "") -> Failure:
        """Describe it as a failure on the input that was running."""
        return Failure(name, _BROKEN[self.verdict], given, self.cause, "", reproduce)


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
    "Conforms only if all is finished",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: self.verdict != Verdict.NOT_JUDGED or (self.notes and not self.failures),
    "What is not judged has a cause, and no blame",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Report:
    """The verdict on one file or solver. The fields are its JSON keys."""

    target: str
    verdict: Verdict
    checked: dict[str, State]
    failures: list[Failure]
    #: The preconditions that the code does not enforce, which is no failure by default.
    unguarded: list[str] = field(default_factory=list)
    #: The known mistake that a solver behaves like.
    diagnosis: str | None = None
    notes: list[str] = field(default_factory=list)

    @ensure(
        lambda self, result: result.split("\n")[0] == f"{plain(self.target)}: {self.verdict}",
        "The first line is the target and its verdict",
    )
    @ensure(
        lambda self, result: all(
            plain(text) in result for text in [*self.notes, self.diagnosis or ""]
        ),
        "Shows every note, and the diagnosis",
    )
    @ensure(
        lambda self, result: all(str(failure) in result for failure in self.failures),
        "Shows every failure",
    )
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
        (name in self.longest_game) == (state is not State.NOT_CHECKED)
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
    verdict: Verdict
    functions: list[Finding]
    failures: list[Failure]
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
