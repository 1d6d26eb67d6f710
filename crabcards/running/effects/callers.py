"""Tells from the call stack whose effect an audit event is, and at which line."""

import re
import sys
import traceback
from pathlib import Path
from types import FrameType

# What these do in the middle of a test is their own work: debuggers, coverage, and Hypothesis's
# example database.
_TOOLS = re.compile(
    r"(bdb|pydevd|_pydevd?_bundle|coverage|hypothesis\.database|hypothesis\.extra\.redis)(\..*)?"
)
# These functions may raise events themselves: our own that fork, the steps of an rmtree that was
# allowed, and the one that gives asyncio its sockets on Windows.
_EXCUSED_CALLERS = {
    ("crabcards.running.fork", "_fork"),
    ("crabcards.running.fork", "close"),
    ("crabcards.running.watchdog", "_start"),
    ("shutil", "_rmtree_safe_fd"),
    ("shutil", "_rmtree_safe_fd_step"),
    ("socket", "socketpair"),
    ("socket", "_fallback_socketpair"),
}


def callers_of(frame: FrameType) -> list[FrameType]:
    """Return the frames from this one outwards, up to where crabcards handed over control."""
    frames: list[FrameType] = []
    for caller, _ in traceback.walk_stack(frame):
        module = module_of(caller)
        if module.startswith("crabcards.running.effects."):
            continue
        if module.startswith("crabcards.") and frames:
            break
        frames.append(caller)
    return frames


def module_of(frame: FrameType) -> str:
    """Name the module whose code runs in a frame."""
    return str(frame.f_globals.get("__name__"))


def is_excused(frames: list[FrameType]) -> bool:
    """Tell whether an event is the work of a tool, or of an installed package as it is imported."""
    if frames and (module_of(frames[0]), frames[0].f_code.co_name) in _EXCUSED_CALLERS:
        return True
    if any(_TOOLS.fullmatch(module_of(frame)) for frame in frames):
        return True
    for frame in frames:
        if _is_installed(frame) and frame.f_code.co_name == "<module>":
            return module_of(frame) != "__main__"
        if not _is_installed(frame) and not _is_standard(frame):
            break
    return False


def line_among(frames: list[FrameType]) -> str:
    """Name the innermost line of the user's own code, or else that of a library."""
    if not frames:  # The effect is an exit handler itself.
        return "the end of the program"
    in_packages = [frame for frame in frames if not _is_standard(frame)]
    own = [frame for frame in in_packages if not _is_installed(frame)]
    frame = (own or in_packages or frames)[0]
    return f"{Path(frame.f_code.co_filename).name}, line {frame.f_lineno}"


def _is_installed(frame: FrameType) -> bool:
    return "-packages" in frame.f_code.co_filename


def _is_standard(frame: FrameType) -> bool:
    return module_of(frame).partition(".")[0] in sys.stdlib_module_names
