"""The three ways in which a judgement ends: passed, failed, or not judged with the cause."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypeVar

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.display import clipped, plain
from crabcards.errors import InputError
from crabcards.reports.rows import rows

Result = TypeVar("Result")

OUR_FAULT = "A fault in crabcards, not in your code"
OUR_PACKAGE = Path(__file__).resolve().parents[1]
# The checked code chooses what we got, and so its length.
_MAX_SHOWN = 2000


@invariant(lambda self: self.trials > 0, "A pass rests on at least one trial", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Passed:
    """Every case was tried, and none went wrong."""

    #: How many calls or runs of the user's code that rests on.
    trials: int


@dataclass(frozen=True)
class Failed:
    """The user's code breaks a clause. The fields are its JSON keys."""

    name: str
    clause: str
    input: str = ""
    got: str = ""
    expected: str = ""
    reproduce: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "got", clipped(self.got, _MAX_SHOWN))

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


@dataclass(frozen=True)
class NotJudged:
    """We cannot tell. That earns no mark, and costs none."""

    cause: str
    #: True if crabcards broke down, and False if the code is of a kind that it cannot judge.
    is_our_fault: bool = False


CheckOutcome: TypeAlias = Passed | Failed | NotJudged


def our_fault(error: BaseException) -> NotJudged:
    """Describe an exception of our own, well enough for a bug report."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if Path(frame.filename).resolve().is_relative_to(OUR_PACKAGE)]
    place = f" in {Path(ours[-1].filename).name}, line {ours[-1].lineno}" if ours else ""
    message = clipped(" ".join(str(error).split()), 200)
    cause = f"{OUR_FAULT}, kept it from being judged: {type(error).__name__}{place}: {message}"
    return NotJudged(cause, is_our_fault=True)


def module_not_found(error: BaseException) -> str | None:
    """Return the module that an import could not find, or None for any other exception."""
    return error.name if isinstance(error, ModuleNotFoundError) else None


def module_missing(module: str) -> NotJudged:
    """Describe a call or a script that needs a module which is neither installed nor handed in.

    ``check`` and ``grade`` differ only on an import at the top of a file of definitions. ``check``
    loads the file as Python does, and reports a crash. ``grade`` skips the statement.
    """
    return NotJudged(f"It needs the module {module}, which is missing here, so it is not judged.")


def or_not_judged(work: Callable[[], Result]) -> Result | NotJudged:
    """Call ``work``, and return its result, or ``NotJudged`` if our own code breaks down in it.

    Bad input, a closed pipe, Ctrl-C and ``boundary.TheyStopped`` are no faults of ours, and pass.
    """
    try:
        return work()
    except (InputError, BrokenPipeError):
        raise
    except Exception as error:
        return our_fault(error)
