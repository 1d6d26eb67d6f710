"""Tells whose code a function or a class is: the user's, Python's or crabcards's."""

import inspect
import sys
import sysconfig
from typing import Any

_GENERATED_FILES = "<string>", "<attrs "
_STANDARD_FILES = sysconfig.get_path("stdlib"), "<frozen "
_IMMUTABLE_TYPE = 1 << 8  # The flag of a class that is written in C.


def is_user_code(function: object) -> bool:
    """Tell whether this is Python code, and neither the standard library's nor icontract's."""
    if not callable(function) or inspect.isclass(function):
        return False
    body = inspect.unwrap(function)
    if not inspect.isfunction(body) or (body.__module__ or "").startswith("icontract."):
        return False
    return not _is_standard(body.__code__.co_filename)


def is_user_class(cls: type) -> bool:
    """Tell whether a class is written in Python, and not in the standard library."""
    if cls.__module__ in sys.builtin_module_names or cls.__flags__ & _IMMUTABLE_TYPE:
        return False
    file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return not _is_standard(file or "")


def _is_standard(file: str) -> bool:
    return file.startswith(_STANDARD_FILES) and "-packages" not in file


def is_handwritten(function: Any) -> bool:
    """Tell whether somebody wrote this function. ``dataclass`` and the like generate theirs."""
    if not is_user_code(function) or function in (from_nothing, from_a_value):
        return False
    return not inspect.unwrap(function).__code__.co_filename.startswith(_GENERATED_FILES)


def is_ours(thing: Any) -> bool:
    """Tell whether a class or a function is one of crabcards's own."""
    return str(thing.__module__).startswith("crabcards.")


def is_from_a_framework(method: Any, cls: type) -> bool:
    """Tell whether a class inherits this method from an installed package, as from pydantic."""
    package = str(method.__module__).partition(".")[0]
    is_installed = "-packages" in inspect.unwrap(method).__code__.co_filename
    return is_installed and package not in (cls.__module__.partition(".")[0], "crabcards")


def from_nothing(self: object) -> None:
    """Stand in for the missing constructor of a class that takes no arguments."""


def from_a_value(self: object, value: Any, /) -> None:
    """Stand in for the missing constructor of a subclass of ``int``, ``list`` or the like."""
