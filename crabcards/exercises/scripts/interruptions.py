"""Decides how a script goes on when one of its statements raises."""

from enum import Enum, auto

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


def after(raised: Raised, *, is_in_notebook: bool, has_drawn: bool, has_counted: bool) -> Next:
    """Return what to run after a statement has raised.

    :param has_drawn: whether that statement drew a card before it raised.
    :param has_counted: whether the script has printed counts since its last draw.
    """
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
