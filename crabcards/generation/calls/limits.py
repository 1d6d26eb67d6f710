"""Runs the user's code under a time limit for each call, and a budget for a whole test."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType
from typing import Any

from hypothesis.errors import UnsatisfiedAssumption

from crabcards.generation.calls.endings import Returned
from crabcards.running.boundary import Raised
from crabcards.running.effects import Effect, Guard
from crabcards.running.fork import Child, Fate
from crabcards.running.limits import time_used
from crabcards.running.watchdog import watching

OUT_OF_MEMORY = "ran out of memory"
_REPEAT = 0.05  # The code may swallow an interruption, so it comes again after so many seconds.
# A call that no signal can interrupt gets so many more seconds before it ends the whole run.
_GRACE_SECONDS = 5
_AT_ONCE = 1e-6  # A timer of 0 seconds would be none.
# How Python refuses a size that no memory could hold.
_TOO_LARGE = "index-sized integer", "C ssize_t", "too many digits", "too long", "too many items"


class LimitExceeded(Exception):
    """A call passed the time limit, or ran out of memory. The message says which."""


class OutOfTime(BaseException):
    """The budget of the test is spent. Hypothesis would shrink an ``Exception``."""


class _Interrupted(BaseException):
    """It is no ``Exception``, so that the user's ``except Exception`` lets it pass."""


def is_out_of_memory(error: BaseException) -> bool:
    """Tell whether an error says that a value is too large for the memory."""
    if isinstance(error, OverflowError):
        return any(words in str(error) for words in _TOO_LARGE)
    return isinstance(error, MemoryError)


def can_interrupt() -> bool:
    """Tell whether a time limit can be enforced: not on Windows, nor outside the main thread."""
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


class Limit:
    """The limits of one test. Make the calls of each example inside ``with limit.enforced()``.

    :param seconds: what one call may take.
    :param budget: the processor time for the whole test.
    """

    def __init__(
        self,
        seconds: float | None,
        guard: Guard | None = None,
        child: Child | None = None,
        budget: float | None = None,
    ) -> None:
        self.seconds = seconds
        #: The guard of the run. Outside a run, there is one that is never asked.
        self.guard = guard or Guard([])
        self.child = child
        self.budget = budget
        self._processor_start = time.process_time()
        self._clock_start = time.monotonic()
        self._needs_child = False
        self._is_running = False
        self._has_expired = False

    def share_spent(self) -> float:
        """Return the share of the budget that is used up, the child's time included."""
        if self.budget is None:
            return 0
        processor_time = time.process_time() - self._processor_start
        if self.child:
            processor_time += self.child.processor_time
        return time_used(processor_time, time.monotonic() - self._clock_start) / self.budget

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Borrow the alarm signal, which pytest-timeout uses too, and then give it back.

        :raises OutOfTime: if the budget is spent.
        """
        if self.share_spent() >= 1:
            raise OutOfTime
        self._needs_child = False
        if self.seconds is None:
            yield
            return
        started = time.monotonic()
        remaining, interval = signal.setitimer(signal.ITIMER_REAL, 0)
        handler = signal.signal(signal.SIGALRM, self._interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
            if remaining > 0:
                remaining -= time.monotonic() - started
                signal.setitimer(signal.ITIMER_REAL, max(remaining, _AT_ONCE), interval)

    def run_in_child_first(self) -> None:
        """Have the child try each further call of this example first."""
        self._needs_child = True

    def run(
        self, action: Callable[[], Any], call: str, *, may_fork: bool = True
    ) -> Returned | Raised:
        """Call the user's code, and return how that ended. Only an error in there is theirs.

        :param call: what to name, if it cannot be interrupted.
        :param may_fork: whether it is worth a child of its own, if it cannot be pickled.
        :raises LimitExceeded: if it passes the limit, or did in the child.
        """
        if self.child and self._needs_child:
            fate = self.child.try_first(action, may_fork=may_fork)
            if fate is Fate.TOO_SLOW:
                raise LimitExceeded(f"took more than {self.seconds:g} s")
            if fate is Fate.OUT_OF_MEMORY:
                raise LimitExceeded(OUT_OF_MEMORY)
        return self.run_here(action, call)

    def run_here(self, action: Callable[[], Any], call: str) -> Returned | Raised:
        """Do as ``run`` does, without the child."""
        if self.seconds is None:
            return _ending_of(action)
        self._has_expired = False
        with watching(call, self.seconds + _GRACE_SECONDS):
            ending = _ending_of(partial(self._timed, action, self.seconds))
        if self._has_expired:
            raise LimitExceeded(f"took more than {self.seconds:g} s")
        return ending

    def _timed(self, action: Callable[[], Any], seconds: float) -> Any:
        tracer = sys.gettrace()
        self._is_running = True
        signal.setitimer(signal.ITIMER_REAL, seconds, _REPEAT)
        try:
            return action()
        finally:
            self._is_running = False
            signal.setitimer(signal.ITIMER_REAL, 0)
            if self._has_expired:
                sys.settrace(tracer)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if not self._is_running:
            return
        if self._has_expired:
            # A bare ``except`` has swallowed it. So raise in there too, where nothing catches.
            sys.settrace(lambda *_: None)
            while frame is not None and frame.f_globals is not globals():
                frame.f_trace = _interrupt_next_line
                frame = frame.f_back
        self._has_expired = True
        raise _Interrupted


def _interrupt_next_line(frame: FrameType, event: str, argument: Any) -> Any:
    # icontract must be left to clean up, or it would skip this function's contracts next time.
    if event == "line" and not frame.f_globals.get("__name__", "").startswith("icontract"):
        raise _Interrupted
    return _interrupt_next_line


def _ending_of(action: Callable[[], Any]) -> Returned | Raised:
    try:
        return Returned(action())
    except UnsatisfiedAssumption:  # It came from ``hypothesis.assume``.
        raise
    except (Exception, SystemExit, BaseExceptionGroup, Effect, _Interrupted) as error:
        return Raised(error)
