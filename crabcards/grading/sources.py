"""Reads a student's Python file, and finds its syntax error."""

import ast
import json
import threading
import warnings
from importlib.util import decode_source

from crabcards.contracts import ensure

MAX_CODE_MEGABYTES = 20
# Students are graded in threads, and early versions of Python 3.11 cannot parse in two at once.
_PARSING = threading.Lock()


@ensure(
    lambda data, result: result == data or not _is_readable(data),
    "What Python can read stays as it is",
)
def importable(data: bytes) -> bytes:
    """Give a source as it is, or as UTF-8 if it was saved in a way that Python refuses."""
    if _is_readable(data):
        return data
    return data.decode(json.detect_encoding(data), errors="replace").encode()


def _is_readable(data: bytes) -> bool:
    try:
        decode_source(data)
    except (SyntaxError, UnicodeError, LookupError):
        return False
    return True


def syntax_error_in(source: str | bytes) -> str | None:
    """Give the line and the cause of the first syntax error, if there is one."""
    try:
        parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return describe_parse_error(error)
    return None


def parse(source: str | bytes) -> ast.Module:
    """Parse a source, without Python's warnings about its style."""
    with _PARSING, warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def describe_parse_error(error: Exception) -> str:
    """Say why Python could not parse a source. Code that is nested too deeply has no line."""
    if not isinstance(error, SyntaxError):
        return type(error).__name__
    cause = error.msg or type(error).__name__
    return f"line {error.lineno}: {cause}" if error.lineno else cause
