"""Runs the generated test of one function of a sample, and tells how it ended."""

import asyncio
import textwrap
import warnings
from typing import NamedTuple

import pytest

from crabcards.testing import generated_tests

_NO_CLOCK = {"time_limit": None, "budget": None}


class Verdict(NamedTuple):
    #: "passed", "skipped", "no verdict", or the name of the user's exception.
    end: str
    #: The failing call, or what is said of the test.
    text: str = ""


def verdict_on(module, function, examples=30, **options):
    test = generated_tests(module, examples=examples, **_NO_CLOCK | options)
    with warnings.catch_warnings(record=True) as notes:
        try:
            test(function)
        except pytest.skip.Exception as skipped:
            return Verdict("skipped", str(skipped))
        except pytest.fail.Exception as failed:
            return Verdict("no verdict", str(failed))
        except Exception as error:
            calls = [note for note in getattr(error, "__notes__", []) if "call:\n" in note]
            if not calls:
                raise
            code = [line for line in calls[0].splitlines() if line.startswith("    ")]
            return Verdict(type(error).__name__, textwrap.dedent("\n".join(code)))
    return Verdict("passed", "\n".join(str(note.message) for note in notes))


def error_of(module, function, **options):
    """Give the error of a generated test that must fail."""
    with pytest.raises(Exception) as raised:
        generated_tests(module, **_NO_CLOCK | options)(function)
    return raised.value


def ids_of(module, **options):
    (mark,) = generated_tests(module, **options).pytestmark
    return mark.args[1]


def marked(functions, *, slow):
    """Give the functions as parameters of a test, with those in ``slow`` marked as slow."""
    assert set(slow) <= set(functions)
    return [
        pytest.param(function, marks=pytest.mark.slow) if function in slow else function
        for function in functions
    ]


def paste(code, module):
    exec(code, vars(module) | {"asyncio": asyncio})
