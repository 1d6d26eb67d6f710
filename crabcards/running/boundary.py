"""The one place that calls the user's code. Only what comes out of here is theirs.

Call their code, even a ``repr``, only through ``call_theirs`` or ``result_of``, and do none of our
own work inside. Any other exception is a fault of ours: see ``reports.outcomes.or_not_judged``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from traceback import format_exception_only
from typing import ParamSpec, TypeVar

from crabcards.contracts import WHEN_BUILT, invariant

Result = TypeVar("Result")
Parameters = ParamSpec("Parameters")

# Faults of ours that arose inside a call of their code, which may have swallowed them.
_our_faults: list[Exception] = []


@invariant(
    lambda self: not isinstance(self.error, TheirError | TheyStopped),
    "The error is the user's own, and not our wrapper around it",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Raised:
    """Their code raised an exception."""

    error: BaseException

    def __str__(self) -> str:
        return as_raised(self.error)


class TheirError(Exception):
    """Carries an exception of theirs through our code, to the place that judges it."""

    def __init__(self, raised: Raised) -> None:
        self.raised = raised


class TheyStopped(BaseException):
    """Their code exits, waits for input, or cannot be loaded. That ends the worker."""

    def __init__(self, raised: Raised) -> None:
        self.raised = raised


def as_raised(error: BaseException) -> str:
    """Return an exception's type and message, even if its ``__str__`` is broken."""
    return "raises " + "".join(format_exception_only(error)).strip()


def call_theirs(
    call: Callable[[], Result], *, also: tuple[type[BaseException], ...] = ()
) -> Result | Raised:
    """Call their code, and return its result or the ``Exception`` that it raises.

    :param also: the other exceptions that are given as a value, such as ``SystemExit``.
    :raises TheyStopped: for the rest.
    """
    try:
        return call()
    except TheyStopped:
        raise
    except BaseException as error:
        if isinstance(error, (Exception, *also)):
            return Raised(error)
        raise TheyStopped(Raised(error)) from None
    finally:
        if _our_faults:
            fault = _our_faults[0]
            _our_faults.clear()
            raise fault


def result_of(call: Callable[[], Result]) -> Result:
    """Call their code where it should not raise.

    :raises TheirError: if it does.
    """
    result = call_theirs(call)
    if isinstance(result, Raised):
        raise TheirError(result)
    return result


def called_back(ours: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Mark a function of ours that their code calls, so that its faults stay ours."""

    @wraps(ours)
    def noting_faults(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        try:
            return ours(*args, **kwargs)
        except TheirError as error:  # Ours has called theirs in turn.
            raise error.raised.error from None
        except (RecursionError, MemoryError):
            raise  # Their code has used up the stack or the memory, and we were merely next.
        except Exception as fault:
            _our_faults.append(fault)
            raise

    return noting_faults
