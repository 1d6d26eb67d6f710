"""Why an example, or a whole test, does not get as far as a verdict."""

from icontract import require


class Rejected(Exception):
    """These values will not do, but others may."""

    @require(lambda cause, advice: cause and advice, "Says why, and what helps", enabled=True)
    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(cause, advice)
        self.cause = cause
        self.advice = advice


class CannotBuild(Exception):
    """No value of this kind can ever be drawn. The message gives the cause and the cure."""


class NotTested(Exception):
    """A function got no call, or too few for a pass to mean anything."""


class LimitExceeded(Exception):
    """A call passed the time limit, or ran out of memory. The message says which."""


class SmallCallOverLimit(Exception):
    """A call on small arguments passed the time limit, or ran out of memory."""
