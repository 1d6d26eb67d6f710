"""Decodes and parses a student's Python file."""

import ast
import json
import threading
import warnings
from importlib.util import decode_source
from pathlib import Path

from crabcards import InputError
from crabcards.running.limits import MEGABYTE

MAX_CODE_MEGABYTES = 20
# Students are graded in threads, and early versions of Python 3.11 cannot parse in two at once.
_PARSING = threading.Lock()


def importable(data: bytes) -> bytes:
    """Return a source as it is, or as UTF-8 if it was saved in a way that Python refuses."""
    if _is_readable(data):
        return data
    return data.decode(json.detect_encoding(data), errors="replace").encode()


def _is_readable(data: bytes) -> bool:
    try:
        decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        return False
    return True


def parse(source: str | bytes) -> ast.Module:
    """Parse a source, without Python's warnings about its style.

    :raises InputError: with the line and the cause of its first syntax error.
    """
    try:
        with _PARSING, warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(describe_parse_error(error)) from None


def is_python(source: str) -> bool:
    """Tell whether a source has no syntax error."""
    try:
        parse(source)
    except InputError:
        return False
    return True


def describe_parse_error(error: Exception) -> str:
    """Say why Python could not parse a source. Code that is nested too deeply has no line."""
    if not isinstance(error, SyntaxError):
        return type(error).__name__
    cause = error.msg or type(error).__name__
    return f"line {error.lineno}: {cause}" if error.lineno else cause


def is_too_large(file: Path) -> bool:
    """Tell whether a file of code is too large to be read."""
    return file.stat().st_size > MAX_CODE_MEGABYTES * MEGABYTE
