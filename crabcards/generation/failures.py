"""Turns a failing trial into the user's own error, with their line and the code to repeat it."""

import inspect
import sys
from types import FrameType, TracebackType
from typing import Any

from crabcards.generation.cache import cached
from crabcards.generation.calls.endings import Failing, PreconditionRaised
from crabcards.generation.targets.origins import is_handwritten
from crabcards.generation.trial import Trial

_TOOLS = (
    "crabcards.generation.",
    "crabcards.running.",
    "crabcards.contracts.",
    "icontract.",
    "hypothesis",
    "asyncio.",
    "importlib",
)


def description_of(trial: Trial) -> str:
    """Return what is printed below the error: the call, and how to repeat it."""
    heading = "Failing call"
    if isinstance(trial.ending, PreconditionRaised):
        heading = "A precondition raised, and so neither allowed nor refused this call"
    lines = [f"{heading}:", trial.code.indented(), *trial.remarks]
    if trial.imports:
        lines.append(f"To repeat it, run it after: {'; '.join(trial.imports)}")
    return "\n".join(lines)


def error_of(trial: Trial) -> BaseException:
    """Return the error of a failing trial, with only the user's frames in its traceback."""
    assert isinstance(trial.ending, Failing)
    error = trial.ending.error
    trace = users_frames(error.__traceback__)
    if trace is None and trial.target is not None:
        # A contract is checked before or after the body, so no frame of theirs was running.
        function = inspect.unwrap(trial.target.function)
        trace = _entry_at(function if is_handwritten(function) else trial.target.owner)
    return error.with_traceback(trace)


def keep_users_frames(error: BaseException) -> None:
    """Take out the frames that Hypothesis has added to one failure, or to a group of them."""
    error.__traceback__ = users_frames(error.__traceback__)
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            keep_users_frames(inner)


def users_frames(trace: TracebackType | None) -> TracebackType | None:
    """Return a traceback without our frames and icontract's, which pytest would print."""
    entries = []
    while trace is not None:
        entries.append(trace)
        trace = trace.tb_next
    kept = None
    for entry in reversed(entries):
        if not str(entry.tb_frame.f_globals.get("__name__")).startswith(_TOOLS):
            kept = TracebackType(kept, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return kept


@cached
def _entry_at(definition: Any) -> TracebackType | None:
    """Return a traceback that points at a ``def`` or ``class``, below its decorators."""
    try:
        lines, first = inspect.getsourcelines(definition)
    except (OSError, TypeError):  # It has no file.
        return None
    is_heading = [line.lstrip().startswith(("def ", "async def ", "class ")) for line in lines]
    line = first + (is_heading.index(True) if True in is_heading else 0)
    code = compile("current_frame()", inspect.getfile(definition), "eval")
    code = code.replace(co_name=definition.__name__, co_firstlineno=first)
    frame: FrameType = eval(code, {"current_frame": sys._getframe})
    return TracebackType(None, frame, -1, line)
