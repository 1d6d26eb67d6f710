"""Why somebody's code did not run to its end."""

from dataclasses import dataclass
from enum import StrEnum

from crabcards.reports.outcomes import Failed


class Reason(StrEnum):
    """The kinds of early end. A report gives the value as its verdict."""

    TIMEOUT = "timeout"
    FLOOD = "flood"
    MEMORY = "memory"
    INPUT = "input"
    EXIT = "exit"
    SYNTAX_ERROR = "syntax error"
    CRASH = "crash"


_CLAUSES = {
    Reason.TIMEOUT: "Finishes in time",
    Reason.FLOOD: "Prints within bounds",
    Reason.MEMORY: "Keeps within the memory limit",
    Reason.INPUT: "Reads no input",
    Reason.EXIT: "Does not exit",
    Reason.SYNTAX_ERROR: "Is valid Python",
    Reason.CRASH: "Does not crash",
}


@dataclass(frozen=True)
class EarlyEnd:
    """A reason, and the same in words, such as "still running after 30 seconds"."""

    reason: Reason
    cause: str

    def as_failure(self, name: str, given: str = "", reproduce: str = "") -> Failed:
        """Return it as a failure of ``name``, on the input that was ``given``."""
        return Failed(name, _CLAUSES[self.reason], given, self.cause, reproduce=reproduce)
