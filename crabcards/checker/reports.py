"""What a check found, as data and as plain text."""

from dataclasses import dataclass, field
from enum import StrEnum
from traceback import format_exception_only

from icontract import ensure, invariant, require

from crabcards.contracts import WHEN_BUILT
from crabcards.display import clipped, plain

# The checked code chooses what we got, and so its length.
_MAX_SHOWN = 2000


class Verdict(StrEnum):
    """The word on a whole file or solver, or on one audited function. The value is its JSON."""

    CONFORMS = "conforms"
    FAILS = "fails"
    NOTHING = "nothing to check"
    NOT_CONNECTED = "not connected"
    COMPLETE = "complete"
    TOO_WEAK = "too weak"
    TOO_STRONG = "too strong"
    TIMEOUT = "timeout"
    FLOOD = "flood"
    MEMORY = "memory"
    INPUT = "input"
    EXIT = "exit"
    SYNTAX_ERROR = "syntax error"
    CRASH = "crash"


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


@invariant(lambda self: len(self.got) <= _MAX_SHOWN + 3, "Short enough", check_on=WHEN_BUILT)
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

    @ensure(lambda self: len(self.got) <= _MAX_SHOWN + 3, "Short enough")
    def __post_init__(self) -> None:
        object.__setattr__(self, "got", clipped(self.got, _MAX_SHOWN))

    @ensure(lambda result: result.replace("\n", "").isprintable(), "No control characters")
    def __str__(self) -> str:
        heading = f'{plain(self.name) or "loading the file"} breaks "{plain(self.clause)}"'
        return "\n".join(
            [
                heading,
                *rows(
                    input=self.input,
                    got=plain(self.got),
                    expected=plain(self.expected),
                    reproduce=plain(self.reproduce),
                ),
            ]
        )


@ensure(lambda _KWARGS, result: len(result) == sum(map(bool, _KWARGS.values())), "No empty row")
def rows(**texts: str) -> list[str]:
    """Set texts under each other, each after its name."""
    return [
        f"  {name + ':':11}" + ("\n" + " " * 13).join(map(plain, text.splitlines()))
        for name, text in texts.items()
        if text
    ]


@invariant(lambda self: self.verdict in _BROKEN, "A way to end early", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Trouble:
    """Why a run ended before its result."""

    verdict: Verdict
    cause: str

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

    @ensure(lambda self, result: result.startswith(f"{plain(self.target)}: "), "Names its target")
    def __str__(self) -> str:
        return "\n".join(
            [
                f"{plain(self.target)}: {self.verdict}",
                *map(plain, self.notes),
                *map(str, self.failures),
                *([plain(self.diagnosis)] if self.diagnosis else []),
            ]
        )


@invariant(
    lambda self: (self.verdict == Verdict.COMPLETE) == (self.bound != "") != (self.reason != ""),
    "Complete up to a bound, or else not for a reason",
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

    @ensure(lambda self, result: result.startswith(f"{self.name} is {self.verdict}"), "The verdict")
    def __str__(self) -> str:
        heading = f"{self.name} is {self.verdict}" + (
            f": {plain(self.reason)}" if self.reason else ""
        )
        spare = "; ".join(f'"{plain(label)}"' for label in self.redundant)
        spare += " (any one of them)" * (len(self.redundant) > 1)
        shown = {key: getattr(self, key) for key in ("input", "clause", "wrong", "right", "bound")}
        return "\n".join([heading, *rows(**shown, redundant=spare, note=self.note)])


@invariant(
    lambda self: (
        self.verdict != Verdict.COMPLETE
        or ({each.verdict for each in self.functions} == {Verdict.COMPLETE} and not self.failures)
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

    @ensure(lambda self, result: result.startswith(f"{plain(self.target)}: "), "Names its target")
    def __str__(self) -> str:
        parts = [*self.functions, *self.failures]
        return "\n".join([f"{plain(self.target)}: {self.verdict}", *map(str, parts)])


@require(lambda error: isinstance(error, BaseException), "An exception", enabled=True)
def raised(error: BaseException) -> str:
    """Give an exception's type and message, even if its ``__str__`` is broken."""
    return "raises " + "".join(format_exception_only(error)).strip()
