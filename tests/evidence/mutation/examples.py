"""The example tests that a mutant meets: those of paths that raise first, the quickest first."""

import time
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pytest

from tests.evidence.mutation.processes import HarnessError, forked
from tests.evidence.mutation.reach import Reach
from tests.support import ROOT

_PATHS = ["tests/cards", "tests/combat", "tests/contracts/test_refusals.py"]
_OPTIONS = ["-xq", "--tb=no", "-p", "no:cacheprovider"]


class Test(NamedTuple):
    name: str
    is_raising: bool
    seconds: float


class _Survey:
    """A plugin that notes what each test takes, and which lines it runs."""

    def __init__(self, mutants):
        self.reach = Reach(mutants)
        self.tests = []

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item):
        started = time.process_time()
        with self.reach.noting(item.nodeid):
            result = yield
        is_raising = item.get_closest_marker("raising") is not None
        self.tests.append(Test(item.nodeid, is_raising, time.process_time() - started))
        return result

    def tests_of(self, mutant):
        names = self.reach.checks_of(mutant)
        tests = [test for test in self.tests if test.name in names]
        return sorted(tests, key=lambda test: (not test.is_raising, test.seconds))


class _Trial:
    """A plugin that runs just some tests, and changes the code once they are collected."""

    def __init__(self, tests, mutate):
        self.tests = {test.name: test for test in tests}
        self.mutate = mutate
        self.fate = "survived"

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[name] for name in self.tests]
        self.mutate()

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self.fate = "raising path" if self.tests[report.nodeid].is_raising else "example"


def _run(paths, plugin, folder):
    """Give pytest's exit code."""
    arguments = [*_OPTIONS, f"--basetemp={folder}", *(str(ROOT / path) for path in paths)]
    return pytest.main(arguments, [plugin])


def tests_for(mutants):
    """Run the tests on the code as it is, and give those that each mutant should meet."""
    survey = _Survey(mutants)

    def run(folder):
        if _run(_PATHS, survey, folder) != pytest.ExitCode.OK:
            raise HarnessError("the tests fail on the code as it is")
        return {mutant: survey.tests_of(mutant) for mutant in mutants}

    with TemporaryDirectory() as folder:
        return forked(lambda: run(folder), 600)


def fate(tests, mutate):
    """Tell which kind of test is the first to fail after ``mutate`` is called."""
    if not tests:
        return "survived"
    files = sorted({test.name.partition("::")[0] for test in tests})
    trial = _Trial(tests, mutate)

    def run(folder):
        code = _run(files, trial, folder)
        if code not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            raise HarnessError(f"pytest ended with {code!r} on {files}")
        return trial.fate

    seconds = 20 + 2 * sum(test.seconds for test in tests)
    with TemporaryDirectory() as folder:
        return forked(lambda: run(folder), seconds) or "time-out"
