"""Why an example, or a whole test, does not get as far as a verdict."""

from importlib.util import find_spec

ON_TIME_LIMITS = "If that is no fault, raise the time_limit of generated_tests, or set it to None."


class Obstacle(Exception):
    """Something that keeps a call from being made."""

    #: The class of which no instance could be built, if that is the obstacle.
    unbuilt: type | None = None


class Rejected(Obstacle):
    """These values will not do, but others may."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(cause, advice)
        self.cause = cause
        self.advice = advice


class TooLarge(Exception):
    """A strategy gave a value that is larger than this run allows."""


class CannotBuild(Obstacle):
    """No value of this kind can ever be drawn. The message gives the cause and the cure."""


class TooMany(Exception):
    """There are too many inputs to try them all."""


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

    def __init__(self, message: str, *, advice: str = "", unbuilt: type | None = None) -> None:
        super().__init__(message)
        #: Which argument of ``generated_tests`` may help.
        self.advice = advice
        #: The class of which no instance could be built, if that is why.
        self.unbuilt = unbuilt


def need_generation(what: str) -> None:
    """Raise ``ModuleNotFoundError`` if icontract-hypothesis is missing, without importing it."""
    if not find_spec("icontract_hypothesis"):
        raise ModuleNotFoundError(f"{what} needs icontract-hypothesis: install crabcards[generate]")
