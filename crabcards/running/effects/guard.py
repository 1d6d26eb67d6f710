"""The audit hook that stops an effect, and its switch."""

import atexit
import sys
import tempfile
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import FrameType
from typing import Any

from crabcards.running.effects.callers import callers_of, is_excused, line_among
from crabcards.running.effects.events import (
    EVENTS,
    FILE_EVENTS,
    OTHER_EVENTS,
    all_events_raised,
    change_outside,
    only_reads,
)
from crabcards.running.effects.leftovers import Leftovers

#: The names of all our temporary folders start with this.
PREFIX = "crabcards-"


class Effect(BaseException):
    """Stands in for an effect. It is no ``Exception``, so that ``except Exception`` lets it pass.

    Its message reads as in ``it would delete 'notes.txt', at store.py, line 10``.
    """


@dataclass(eq=False)
class Guard:
    """What the user's code may do, and the first effect that it was kept from."""

    #: It may change what lies below these.
    folders: Collection[Path]
    #: Whether it may start processes and use the network.
    only_files: bool = False
    #: Is told of each effect, before that is raised.
    on_effect: Callable[[Effect], None] = lambda effect: None
    is_lifted: bool = False
    _stopped: Effect | None = None

    @contextmanager
    def lifted(self, is_lifted: bool = True) -> Iterator[None]:
        """Allow all effects within this block, or with ``False`` stop them again."""
        before = self.is_lifted
        self.is_lifted = is_lifted
        try:
            yield
        finally:
            self.is_lifted = before

    def take_stopped(self) -> Effect | None:
        """Return the first effect since the last call, even if their code has swallowed it."""
        effect = self._stopped
        self._stopped = None
        return effect

    def check(self, event: str, arguments: tuple[Any, ...], frames: list[FrameType]) -> None:
        """Raise ``Effect`` if this audit event is one. ``frames`` start with the innermost."""
        if event in FILE_EVENTS:
            action = change_outside(self.folders, event, arguments)
        else:
            action = None if self.only_files else OTHER_EVENTS[event]
        if action is None or self.is_lifted or is_excused(frames):
            return
        effect = Effect(f"it would {action}, at {line_among(frames)}")
        self._stopped = self._stopped or effect
        self.on_effect(effect)
        raise effect


# The last one counts. An audit hook cannot be removed, so this is also its switch.
_guards: list[Guard] = []
_leftovers = Leftovers()


@cache
def _temporary_directory() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True)


def temporary_folder() -> Path:
    """Return the folder in which guarded code may write.

    It lasts until the process ends, since that code may remember a path from one test to the next.
    """
    folder = Path(_temporary_directory().name).resolve()
    folder.mkdir(exist_ok=True)  # That code may have removed it.
    return folder


@contextmanager
def guarded(guard: Guard) -> Iterator[Guard]:
    """Stop effects within this block, in all threads, and point ``tempfile`` at our folder."""
    _add_hook()
    folder = str(temporary_folder())
    settings = [
        (tempfile, "tempdir", folder),
        (sys, "dont_write_bytecode", True),
        (sys, "unraisablehook", partial(_unless_an_effect, sys.unraisablehook)),
        (threading, "excepthook", partial(_unless_an_effect, threading.excepthook)),
    ]
    with all_events_raised(), ExitStack() as restoring:
        for module, name, value in settings:
            restoring.callback(setattr, module, name, getattr(module, name))
            setattr(module, name, value)
        _guards.append(guard)
        restoring.callback(_guards.remove, guard)
        yield guard


def _unless_an_effect(report: Callable[[Any], object], uncaught: Any) -> None:
    """Report an exception that ended a thread or a finaliser. Of an effect, the guard tells."""
    if not isinstance(uncaught.exc_value, Effect):
        report(uncaught)


@contextmanager
def leftovers_guarded(module: str) -> Iterator[None]:
    """Stop, for the rest of the process, the effects of the code that this block leaves behind.

    :param module: the name of the module whose code the block calls.
    """
    at_exit = Guard([temporary_folder()])
    older = _leftovers.present()
    _leftovers.modules.add(module)
    # Exit handlers run in reverse order, so this one and the one below enclose those of the block.
    atexit.register(_guards.remove, at_exit)
    try:
        yield
    finally:
        atexit.register(_guards.append, at_exit)
        _leftovers.add(older, module)


def guard_to_the_end(guard: Guard) -> None:
    """Stop effects for the rest of this process."""
    _add_hook()
    _guards.append(guard)


@cache
def _add_hook() -> None:
    sys.addaudithook(_hook)


# ``events`` is bound here, since the hook still runs when Python has emptied this module at exit.
def _hook(event: str, arguments: tuple[Any, ...], events: frozenset[str] = EVENTS) -> None:
    # Most events are harmless and must pass quickly: icontract raises one for each clause.
    if event not in events or only_reads(event, arguments):
        return
    if not _guards and not _leftovers.modules:
        return
    frames = callers_of(sys._getframe())
    if _leftovers.is_running(frames):
        # No test that runs now is to blame for it.
        Guard([Path(_temporary_directory().name).resolve()]).check(event, arguments, frames)
    elif _guards:
        _guards[-1].check(event, arguments, frames)
