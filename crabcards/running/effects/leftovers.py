"""The code that a test leaves behind, and that runs later: threads, finalisers, exit handlers."""

import sys
import threading
import weakref
from dataclasses import dataclass, field
from types import FrameType

from crabcards.running.effects.callers import callers_of, module_of


def _pending_finalisers() -> set[object]:
    return set(getattr(weakref.finalize, "_registry", ()))


@dataclass
class Leftovers:
    """All that the tests so far have left behind."""

    #: The names of the modules that were tested. Their state holds generated values.
    modules: set[str] = field(default_factory=set)
    threads: "weakref.WeakSet[threading.Thread]" = field(default_factory=weakref.WeakSet)
    finalisers: set[object] = field(default_factory=set)

    def present(self) -> set[object]:
        """Return the threads and the finalisers that there are now."""
        return {*threading.enumerate(), *_pending_finalisers()}

    def add(self, older: set[object], module: str) -> None:
        """Note all that is not ``older``, and the threads that run the tested module's code."""
        self.finalisers |= _pending_finalisers() - older
        self.finalisers &= _pending_finalisers()
        running = sys._current_frames()
        for thread in set(threading.enumerate()) - {threading.current_thread()}:
            frame = running.get(thread.ident or 0)
            if thread not in older or (frame and module in map(module_of, callers_of(frame))):
                self.threads.add(thread)

    def is_running(self, frames: list[FrameType]) -> bool:
        """Tell whether the present thread, with these frames, is running something left behind."""
        if sys.is_finalizing():  # Only finalisers run now, and modules have lost their names.
            return len(self.modules) > 0
        modules = set(map(module_of, frames))
        # The threads of a pool go on to work for other tests.
        is_of_a_pool = "concurrent.futures.thread" in modules
        if threading.current_thread() in self.threads and not is_of_a_pool:
            return True
        is_exiting = not threading.main_thread().is_alive()
        if is_exiting and not modules.isdisjoint(self.modules):
            return True
        return any(map(self._is_a_finaliser, frames))

    def _is_a_finaliser(self, frame: FrameType) -> bool:
        if frame.f_code is weakref.finalize.__call__.__code__:
            return frame.f_locals["self"] in self.finalisers
        return frame.f_code.co_name == "__del__" and module_of(frame) in self.modules
