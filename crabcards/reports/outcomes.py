"""The three ways in which a judgement ends, and what becomes of a fault of ours."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypeVar

from crabcards import InputError
from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.display import clipped
from crabcards.reports.verdicts import Failure

Result = TypeVar("Result")

OUR_FAULT = "A fault in crabcards, not in your code"


@invariant(lambda self: self.trials > 0, "Nothing passes untried", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Passed:
    """Every case was tried, and none went wrong."""

    #: How many calls or runs of the user's code that rests on.
    trials: int


@invariant(lambda self: self.failure.got != "", "Shows what happened", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Failed:
    """The user's code did something wrong."""

    failure: Failure


@invariant(lambda self: self.cause.strip() != "", "Gives its cause", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class NotJudged:
    """We cannot tell. That earns no mark, and costs none."""

    cause: str
    #: True if the checker broke down, and False if the code is of a kind that it cannot judge.
    is_our_fault: bool = False


CheckOutcome: TypeAlias = Passed | Failed | NotJudged


@ensure(
    lambda result: result.is_our_fault and result.cause.startswith(OUR_FAULT),
    "Says that the fault is ours",
)
@ensure(lambda error, result: type(error).__name__ in result.cause, "Names the exception")
def our_fault(error: BaseException) -> NotJudged:
    """Describe an exception of the checker's own, well enough for a bug report."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if Path(__file__).parents[1] in Path(frame.filename).parents]
    place = f" in {Path(ours[-1].filename).name}, line {ours[-1].lineno}" if ours else ""
    message = clipped(" ".join(str(error).split()), 200)
    cause = f"{OUR_FAULT}, kept it from being judged: {type(error).__name__}{place}: {message}"
    return NotJudged(cause, is_our_fault=True)


@ensure(lambda result: not result.is_our_fault, "A missing module is no fault of ours")
@ensure(lambda module, result: module in result.cause, "Names what to install")
def for_want_of(module: str) -> NotJudged:
    """Describe code that needs a module which is neither installed nor handed in."""
    return NotJudged(f"It needs the module {module}, which is missing here, so it is not judged.")


def or_not_judged(work: Callable[[], Result]) -> Result | NotJudged:
    """Do some of the checker's work. An exception is our fault, unless it tells of the user's side.

    Those are bad input, a closed pipe, Ctrl-C, and ``boundary.TheyStopped``.
    """
    try:
        return work()
    except (InputError, BrokenPipeError):
        raise
    except Exception as error:
        return our_fault(error)
