"""What a check found, as data and as plain text."""

from dataclasses import dataclass, field

from crabcards.errors import clipped, plain

CONFORMS, FAILS, NOTHING = "conforms", "fails", "nothing to check"
PASSED, FAILED, UNFINISHED = "passed", "failed", "unfinished"


@dataclass(frozen=True)
class Failure:
    """One thing that went wrong. The fields are its JSON keys."""

    name: str
    clause: str
    input: str
    got: str
    expected: str
    reproduce: str

    def __post_init__(self) -> None:
        # The checked code chooses this text, and so its length.
        object.__setattr__(self, "got", clipped(self.got, 2000))

    def __str__(self) -> str:
        # A solver's input is a file of several lines, which we wrote ourselves.
        rows = {
            "input": ("\n" + " " * 13).join(map(plain, self.input.splitlines())),
            "got": plain(self.got),
            "expected": plain(self.expected),
            "reproduce": plain(self.reproduce),
        }
        lines = [f"  {key + ':':11}{text}" for key, text in rows.items() if text]
        return "\n".join([f'{self.name or "loading the file"} breaks "{self.clause}"', *lines])


@dataclass(frozen=True)
class Report:
    """The verdict on one file or solver. The fields are its JSON keys."""

    target: str
    verdict: str
    checked: dict[str, str]
    failures: list[Failure]
    #: The preconditions that the code does not enforce, which is no failure by default.
    unguarded: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"{plain(self.target)}: {self.verdict}", *map(str, self.failures)]
        if self.verdict == NOTHING:
            lines.append(
                "It defines none of the specified names. Those imported from us do not count."
            )
        return "\n".join(lines)


def stopped(verdict: str, cause: str, where: dict[str, str]) -> Failure:
    """Describe a run that ended before its result, on the case that ``where`` locates."""
    clause = {
        "timeout": "Finishes in time",
        "flood": "Prints within bounds",
        "input": "Reads no input",
        "exit": "Does not exit",
        "syntax error": "Is valid Python",
        "crash": "Does not crash",
    }[verdict]
    return Failure(clause=clause, got=cause, expected="", **where)
