"""Why an example, or a whole test, does not get as far as a verdict."""

from importlib.util import find_spec


class Rejected(Exception):
    """These values will not do, but others may."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(cause, advice)
        self.cause = cause
        self.advice = advice


class TooLarge(Exception):
    """A strategy gave a value that is larger than this run allows."""


class CannotBuild(Exception):
    """No value of this kind can ever be drawn. The message gives the cause and the cure."""


class CallOverLimit(Exception):
    """A call took too long or too much memory. The message says which, and shows the call."""

    def __init__(self, message: str, step: str | None) -> None:
        super().__init__(message)
        #: The method that was called, if that was only to bring an object into some state.
        self.step = step


class Stopped(Exception):
    """A call would have had an effect, so its target is not tested."""

    def __init__(self, effect: str, culprit: str, step: str | None = None) -> None:
        super().__init__(effect, culprit, step)
        #: What it would have done, and at which line.
        self.effect = effect
        #: The function to allow effects for. It may be the constructor of an argument.
        self.culprit = culprit
        #: The method that was called, if that was only to bring an object into some state.
        self.step = step


class NotTested(Exception):
    """A function got no call, or too few for a pass to mean anything."""

    def __init__(self, message: str, *, is_due_to_limit: bool = False) -> None:
        super().__init__(message)
        #: Whether a higher time limit may help.
        self.is_due_to_limit = is_due_to_limit


def need_generation(what: str) -> None:
    """Raise ``ModuleNotFoundError`` if icontract-hypothesis is missing, without importing it."""
    if not find_spec("icontract_hypothesis"):
        raise ModuleNotFoundError(f"{what} needs icontract-hypothesis: install crabcards[generate]")
