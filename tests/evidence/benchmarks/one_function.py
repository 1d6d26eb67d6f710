"""Tests one function of a module with one tool, and prints how that ended as the last line.

Usage: one_function.py TOOL MODULE FUNCTION. Each function gets an interpreter of its own, so that
a hang can be ended, and so that plain icontract-hypothesis runs without crabcards.
"""

import resource
import sys
import traceback
from functools import reduce
from importlib import import_module

# The lines in icontract-hypothesis, and below, that call the function under test.
_CALLS = "func_to_execute(", "cls(**values)"


def _seeded():
    from hypothesis import HealthCheck, settings

    options = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
    settings.register_profile("bench", derandomize=True, database=None, **options)
    settings.load_profile("bench")


def _first_of(error):
    return _first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def with_crabcards(module_name, function):
    import pytest

    from crabcards.testing import generated_tests

    _seeded()
    try:
        generated_tests(import_module(module_name))(function)
    except pytest.skip.Exception as skipped:
        return "no verdict", str(skipped)
    except pytest.fail.Exception as failed:
        if str(failed).startswith(f"{function} fails: "):
            return "fails", f"Timeout {failed}"
        return "no verdict", str(failed)
    except Exception as errors:
        error = _first_of(errors)
        notes = " ".join(getattr(error, "__notes__", []))
        names_the_call = "Failing call:" in notes or "A precondition raised" in notes
        return "fails" if names_the_call else "crashes", f"{type(error).__name__} {notes}"
    return "passes", ""


def with_icontract_hypothesis(module_name, function):
    try:
        import icontract_hypothesis

        _seeded()
        found = reduce(getattr, function.split("."), import_module(module_name))
        if function.endswith((".__init__", ".__new__")):
            owner = reduce(getattr, function.split(".")[:-1], import_module(module_name))
            _test_constructor(owner, icontract_hypothesis.infer_strategy(found))
        else:
            icontract_hypothesis.test_with_inferred_strategy(getattr(found, "fget", found))
    except Exception as errors:
        error = _first_of(errors)
        if type(error).__module__.startswith("hypothesis"):
            return "no verdict", type(error).__name__
        lines = [frame.line or "" for frame in traceback.extract_tb(error.__traceback__)]
        came_from_the_call = any(line.startswith(_CALLS) for line in lines)
        return "fails" if came_from_the_call else "crashes", type(error).__name__
    return "passes", ""


def _test_constructor(cls, arguments):
    from hypothesis import given

    @given(arguments)
    def execute(values):
        cls(**values)

    execute()


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (2**32, 2**32))
    tool, *names = sys.argv[1:]
    end, detail = (with_crabcards if tool == "crabcards" else with_icontract_hypothesis)(*names)
    print(f"\n{end}\t{ascii(' '.join(detail.split()))[1:-1]}")
