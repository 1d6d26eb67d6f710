"""Reads a student's file as text in whatever encoding it has, and finds its syntax error."""

import ast
import codecs
import re
import warnings
from pathlib import Path

from icontract import ensure

from crabcards import InputError

_MAX_MEGABYTES = 20
_BYTE_ORDER_MARK = "\ufeff"
# Python looks for a comment such as "# coding: latin-1" in the first two lines.
_ENCODING_DECLARATION = re.compile(r"\A((?:.*\n)?#.*coding)[:=]")


def read_source(path: Path) -> str:
    """Give the text of a Python file or a notebook.

    :raises InputError: if the file is too large.
    """
    if path.stat().st_size > _MAX_MEGABYTES * 2**20:
        raise InputError(f"it is larger than {_MAX_MEGABYTES} MB")
    return decode_source(path.read_bytes())


@ensure(lambda data, result: not data.isascii() or result.encode() == data, "ASCII is unchanged")
@ensure(lambda result: not result.startswith(_BYTE_ORDER_MARK), "No byte order mark")
def decode_source(data: bytes) -> str:
    """Decode UTF-16 if it is marked as that, or else UTF-8, or else Windows' Western encoding."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace").lstrip(_BYTE_ORDER_MARK)
    try:
        return data.decode().lstrip(_BYTE_ORDER_MARK)
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


@ensure(
    lambda source, result: (
        result.split(b"\n")[2:] == source.encode(errors="replace").split(b"\n")[2:]
    ),
    "From the third line on, every line is the same and has the same number",
)
def encode_source(source: str) -> bytes:
    """Encode a source as UTF-8, and disarm the comment that declares its old encoding."""
    return _ENCODING_DECLARATION.sub(r"\1 was", source).encode(errors="replace")


def syntax_error_in(source: str) -> str | None:
    """Give the line and the cause of the first syntax error, if there is one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return describe_parse_error(error)
    return None


@ensure(
    lambda error, result: (
        not getattr(error, "lineno", None) or result.startswith(f"line {error.lineno}: ")
    ),
    "Starts with the line, if Python names one",
)
def describe_parse_error(error: Exception) -> str:
    """Say why Python could not parse a source. Code that is nested too deeply has no line."""
    if not isinstance(error, SyntaxError):
        return type(error).__name__
    cause = error.msg or type(error).__name__
    return f"line {error.lineno}: {cause}" if error.lineno else cause
