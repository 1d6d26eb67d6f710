"""Has Linux refuse a child's writes outside some folders, whatever language it is written in.

This uses Landlock, which needs Linux 6.2 for all kinds of write. Elsewhere it does nothing.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

# These numbers are those of linux/landlock.h, linux/prctl.h and the table of system calls.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_FOR_VERSION = 1
_PATH_BENEATH = 1
_SET_NO_NEW_PRIVILEGES = 38
# All rights of version 3 but those to execute, to read a file and to list a folder.
_WRITING = 0b111_1111_1111_0010
_LEAST_VERSION = 3


def can_confine() -> bool:
    """Tell whether this system can keep a child from writing."""
    if sys.platform != "linux":
        return False
    return _system_call(_CREATE_RULESET, None, 0, _ASK_FOR_VERSION) >= _LEAST_VERSION


def confined(start: Callable[[], Result], folders: Collection[Path]) -> Result:
    """Call ``start``, so that the processes which it starts can write only below ``folders``."""
    if Path("/") in folders or not can_confine():
        return start()
    # The restriction holds for one thread and its children, and can never be lifted.
    with ThreadPoolExecutor(1, initializer=_restrict, initargs=([*folders, Path("/dev")],)) as pool:
        return pool.submit(start).result()


def _restrict(folders: Collection[Path]) -> None:
    rights = struct.pack("=Q", _WRITING)
    ruleset = _system_call(_CREATE_RULESET, rights, len(rights), 0)
    for folder in folders:
        descriptor = os.open(folder, os.O_RDONLY)
        _system_call(_ADD_RULE, ruleset, _PATH_BENEATH, rights + struct.pack("=i", descriptor), 0)
        os.close(descriptor)
    ctypes.CDLL(None).prctl(_SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    has_failed = _system_call(_RESTRICT_SELF, ruleset, 0) != 0
    os.close(ruleset)
    if has_failed:
        raise OSError("Linux refused to confine a child")


def _system_call(*arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(word) if isinstance(word, int) else word for word in arguments]
    return int(ctypes.CDLL(None).syscall(*words))
