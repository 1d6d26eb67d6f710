"""The ways in which a call of the user's code ends.

Running any of their code gives ``Returned`` or ``Raised``. ``trial.py`` looks closer at the call
that is under test, and may put one of the other three in their place.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

from crabcards.running.boundary import Raised


# Without ``eq`` and ``repr``, which would run the user's code.
@dataclass(frozen=True, eq=False, repr=False)
class Returned:
    """It returned, and so kept all its contracts."""

    value: Any


@dataclass(frozen=True)
class Unchecked:
    """A decorator, such as a cache, answered without calling the function."""


@dataclass(frozen=True)
class RaisedAsAllowed:
    """It raised an exception that the user has allowed."""

    error: BaseException


@dataclass(frozen=True)
class PreconditionRaised:
    """A precondition raised, where it should have been true or false. The body did not run."""

    error: BaseException


#: The endings that fail a test.
Failing: TypeAlias = Raised | PreconditionRaised
Ending: TypeAlias = Returned | Unchecked | RaisedAsAllowed | Failing
