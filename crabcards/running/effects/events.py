"""Tells which of Python's audit events would change something outside the process."""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

#: For each event that changes files: the verb, and the places of the paths among its arguments.
FILE_EVENTS = {
    "open": ("write", [0]),
    "os.truncate": ("write", [0]),
    "os.mkdir": ("create", [0]),
    "os.mkfifo": ("create", [0]),
    "os.symlink": ("create", [1]),
    "os.link": ("link", [0, 1]),
    "os.rename": ("rename", [0, 1]),
    "os.remove": ("delete", [0]),
    "os.rmdir": ("delete", [0]),
    "shutil.rmtree": ("delete", [0]),
    "os.chflags": ("change", [0]),
    "os.chmod": ("change", [0]),
    "os.chown": ("change", [0]),
    "os.removexattr": ("change", [0]),
    "os.setxattr": ("change", [0]),
    "os.utime": ("change", [0]),
    "dbm.open": ("open the database", [0]),
    "sqlite3.change": ("change the database", [0]),
    "sqlite3.connect": ("open the database", [0]),
}
#: The events that are always an effect, each with its words.
OTHER_EVENTS = {
    "_posixsubprocess.fork_exec": "start a process",
    "os.exec": "start a process",
    "os.fork": "start a process",
    "os.forkpty": "start a process",
    "os.posix_spawn": "start a process",
    "os.spawn": "start a process",
    "os.startfile": "start a process",
    "os.system": "start a process",
    "subprocess.Popen": "start a process",
    "os.kill": "signal a process",
    "os.killpg": "signal a process",
    "socket.bind": "use the network",
    "socket.connect": "use the network",
    "socket.getaddrinfo": "use the network",
    "socket.gethostbyaddr": "use the network",
    "socket.gethostbyname": "use the network",
    "socket.getnameinfo": "use the network",
    "socket.sendmsg": "use the network",
    "socket.sendto": "use the network",
}
EVENTS = frozenset([*FILE_EVENTS, *OTHER_EVENTS])
# Python raises no event for these functions, so we wrap them for as long as a guard is on.
# multiprocessing calls the last.
_SILENT = "dbm.open", "os.mkfifo", "_posixsubprocess.fork_exec"
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# The names by which SQLite opens a database in memory, or for reading only.
_UNCHANGING_DATABASE = re.compile(r"|:memory:|file::memory:.*|file:.*[?&]mode=(memory|ro)\b.*")
# These keep nothing that is written to them.
_NO_FILES = os.devnull, "/dev/stdout", "/dev/stderr", "/dev/tty"


def only_reads(event: str, arguments: tuple[Any, ...]) -> bool:
    """Tell whether one of the ``EVENTS`` just opens a file for reading."""
    return event == "open" and not arguments[2] & _WRITING


def change_outside(folders: Collection[Path], event: str, arguments: tuple[Any, ...]) -> str | None:
    """Describe one of the ``FILE_EVENTS``, or return None if it stays inside the folders.

    >>> change_outside([], "os.remove", ("notes.txt", -1))
    "delete 'notes.txt'"
    """
    verb, places = FILE_EVENTS[event]
    for place in places:
        if not isinstance(arguments[place], str | bytes | os.PathLike):
            continue  # It is the descriptor of a file that is open already.
        name = os.fsdecode(arguments[place])
        if not _is_harmless(event, name) and not _lies_in(folders, name):
            return f"{verb} {name!r}"
    return None


def _is_harmless(event: str, name: str) -> bool:
    if event == "open":
        return name in _NO_FILES
    if event == "os.mkdir":
        return os.path.isdir(name)
    if event == "sqlite3.connect":
        return _UNCHANGING_DATABASE.fullmatch(name) is not None
    return False


def _lies_in(folders: Collection[Path], name: str) -> bool:
    """Tell whether a path leads into one of the folders, once its links are followed."""
    return any(map(Path(os.path.realpath(name)).is_relative_to, folders))


@contextmanager
def all_events_raised() -> Iterator[None]:
    """Have the functions for which Python has no event raise one, within this block."""
    with ExitStack() as restoring:
        for event in _SILENT:
            module_name, name = event.split(".")
            names = vars(import_module(module_name)) if find_spec(module_name) else {}
            if name in names:  # Windows lacks some.
                restoring.callback(names.update, {name: names[name]})
                names[name] = _raising(event, names[name])
        yield


def _raising(event: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def with_event(*args: Any, **kwargs: Any) -> Any:
        sys.audit(event, *args, *kwargs.values())
        return function(*args, **kwargs)

    return with_event
