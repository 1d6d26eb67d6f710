"""Decides how a script goes on when one of its statements raises."""

from enum import Enum, auto

from crabcards.contracts import ensure
from crabcards.exercises.scripts.steering import TooManyDraws, needs_what_is_missing
from crabcards.running.boundary import Raised


class Next(Enum):
    """What comes after the statement."""

    STATEMENT = auto()
    CELL = auto()
    #: The run ends, as it might have for its author.
    END = auto()
    #: The run ends, and has failed.
    CRASH = auto()


@ensure(
    lambda raised, result: isinstance(raised.error, Exception) or result is not Next.CRASH,
    "An exit is no crash",
)
@ensure(
    lambda raised, is_in_notebook, has_drawn, has_counted, result: (
        has_drawn
        or has_counted
        or not isinstance(raised.error, Exception)
        or (result is Next.CRASH) == (not is_in_notebook and not needs_what_is_missing(raised))
    ),
    "Before the deals, an error is a crash just in a file that lacks nothing here",
)
@ensure(
    lambda raised, result: (
        result is Next.CRASH or (result is Next.STATEMENT) == needs_what_is_missing(raised)
    ),
    "Short of a crash, it goes on to the next statement just if something is missing here",
)
@ensure(
    lambda raised, is_in_notebook, result: (
        not is_in_notebook or (result is Next.END) == isinstance(raised.error, TooManyDraws)
    ),
    "A notebook ends only for too many draws",
)
@ensure(
    lambda has_counted, result: not (has_counted and result is Next.CRASH),
    "Counts that were printed stand",
)
@ensure(
    lambda raised, has_drawn, has_counted, result: (
        result is Next.CRASH
        or has_counted
        or not has_drawn
        or not isinstance(raised.error, Exception)
    ),
    "An error in the middle of the deals is never passed over",
)
@ensure(
    lambda is_in_notebook, result: is_in_notebook or result is not Next.CELL, "A file has no cells"
)
def after(raised: Raised, *, is_in_notebook: bool, has_drawn: bool, has_counted: bool) -> Next:
    """Decide, by whether the statement has drawn and the script has printed counts since."""
    is_error = isinstance(raised.error, Exception)
    if isinstance(raised.error, TooManyDraws):
        return Next.END
    if is_error and has_drawn and not has_counted:
        return Next.CRASH
    if needs_what_is_missing(raised):
        return Next.STATEMENT
    if is_in_notebook:
        return Next.CELL
    return Next.CRASH if is_error and not has_counted else Next.END
