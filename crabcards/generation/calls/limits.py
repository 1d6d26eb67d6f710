"""Runs the user's code under a time limit."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from types import FrameType
from typing import Any

from hypothesis.errors import UnsatisfiedAssumption

from crabcards.contracts import ensure
from crabcards.generation.calls import child
from crabcards.generation.calls.child import Child, ChildExit, ChildReport
from crabcards.generation.calls.endings import Returned
from crabcards.running.boundary import Raised
from crabcards.running.effects import Effect, Guard
from crabcards.running.watchdog import Watchdog

OUT_OF_MEMORY = "ran out of memory"
_REPEAT = 0.05  # The code may swallow an interruption, so it comes again after so many seconds.
_AT_ONCE = 1e-6  # A timer of 0 seconds would be none.
# How Python refuses a size that no memory could hold.
_TOO_LARGE = "index-sized integer", "C ssize_t", "too many digits", "too long", "too many items"


class LimitExceeded(Exception):
    """A call passed the time limit, or ran out of memory. The message says which."""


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
    """The limit on each call of one example. Make the calls inside ``with limit.enforced()``."""

    def __init__(
        self,
        seconds: float | None,
        guard: Guard | None = None,
        watchdog: Watchdog | None = None,
        *,
        may_fork: bool = True,
    ) -> None:
        self.seconds = seconds
        #: The guard of the run. Outside a run, there is one that is never asked.
        self.guard = guard or Guard([])
        self.watchdog = watchdog
        #: It is taken back if a child is blocked, since the next one would be too.
        self.may_fork = may_fork
        self._calls = 0
        self._needs_child = False
        self._is_running = False
        self._has_expired = False
        self._child: Child | None = None  # Only the child process has one.
        self._report: ChildReport | None = None

    @property
    def is_in_child(self) -> bool:
        """Whether this process only tries the example first, to see if it keeps the limit."""
        return self._child is not None

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Borrow the alarm signal, which pytest-timeout uses too, and then give it back."""
        if self.seconds is None:
            yield
            return
        started = time.monotonic()
        remaining, interval = signal.setitimer(signal.ITIMER_REAL, 0)
        handler = signal.signal(signal.SIGALRM, self._interrupt)
        try:
            yield
        finally:
            if self._child is not None:
                self._child.leave()
            signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
            if remaining > 0:
                remaining -= time.monotonic() - started
                signal.setitimer(signal.ITIMER_REAL, max(remaining, _AT_ONCE), interval)

    def run_in_child_first(self) -> None:
        """Have a child process run the example first, from its next call on, unless one has."""
        self._needs_child = True

    def _fork(self) -> None:
        if self.seconds is None or not self.may_fork or self._child or self._report:
            return
        result = child.fork(self.seconds)
        if isinstance(result, Child):
            self._child = result
        else:
            self._report = result
            self.may_fork = result.exit is not ChildExit.BLOCKED

    @ensure(
        lambda self: (
            not self.seconds or self._child or signal.getitimer(signal.ITIMER_REAL)[0] == 0
        ),
        "No timer is left to interrupt our own code",
    )
    def run(self, action: Callable[[], Any], call: str) -> Returned | Raised:
        """Call the user's code, and return how that ended. Only an error in there is theirs.

        :param call: what to name, if it cannot be interrupted.
        :raises LimitExceeded: if it passes the limit, or did in the child.
        """
        if self._needs_child:
            self._fork()  # Not before now, so that the child need not repeat our drawing.
        self._calls += 1
        if self.seconds is None:
            return _ending_of(action)
        if self._child is not None:
            self._child.begin_call(self._calls, self.seconds)
            ending = _ending_of(action)
            self._child.end_call(ending)
            return ending
        return self._run_in_parent(action, call, self.seconds)

    @ensure(
        lambda result: not (isinstance(result, Raised) and isinstance(result.error, _Interrupted)),
        "Our signal is not theirs",
    )
    def _run_in_parent(
        self, action: Callable[[], Any], call: str, seconds: float
    ) -> Returned | Raised:
        too_slow = f"took more than {seconds:g} s"
        costs = {ChildExit.TOO_SLOW: too_slow, ChildExit.OUT_OF_MEMORY: OUT_OF_MEMORY}
        report = self._report
        if report is not None and report.last_call == self._calls and report.exit in costs:
            # The example may go on, and the child did not get to what follows.
            self._report = None
            raise LimitExceeded(costs[report.exit])
        self._has_expired = False
        with self.watchdog.watching(call) if self.watchdog else nullcontext():
            ending = _ending_of(partial(self._timed, action, seconds))
        if self._has_expired:
            raise LimitExceeded(too_slow)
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
