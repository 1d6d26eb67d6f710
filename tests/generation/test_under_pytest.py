"""Hypothesis's own features work on generated tests. These also run on the newest Hypothesis."""

import re

import pytest

from tests.support import pytest_in

pytestmark = pytest.mark.slow  # Each of these starts pytest.

MODULE = """
from icontract import DBC, ensure, require


class Pair(DBC):
    @require(lambda low, high: low < high)
    def __init__(self, low: int, high: int) -> None: ...


@ensure(lambda result: result < 40)
def wrong(number: int) -> int:
    return number


@ensure(lambda number, result: result == number)
def right(number: int) -> int:
    return number
"""
TESTS = """
import mine
from hypothesis import Phase, reproduce_failure, seed, settings
from crabcards.testing import generated_tests

settings.register_profile("own", settings.get_profile("default"), {profile})
settings.load_profile("own")
test_mine = {decorator}(generated_tests(mine))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "mine.py").write_text(MODULE)

    def run(*arguments, profile="", decorator=""):
        (tmp_path / "test_mine.py").write_text(TESTS.format(profile=profile, decorator=decorator))
        return pytest_in(tmp_path, "-W", "error", "--hypothesis-seed=1", *arguments)

    return run


def test_a_failure_is_remembered_although_other_functions_pass(tmp_path):
    (tmp_path / "mine.py").write_text(MODULE)
    for phases in "list(Phase)", "[Phase.reuse]":
        tests = TESTS.format(profile=f"phases={phases}", decorator="")
        (tmp_path / "test_mine.py").write_text(tests)
        assert "wrong(40)" in pytest_in(tmp_path, "-k", "wrong or right")


def test_profiles_and_statistics(run):
    shown = run("--hypothesis-show-statistics", "-k", "not wrong", profile="max_examples=7")
    assert " 2 passed" in shown
    assert re.search(r"test_mine\[right\]:\s+- during generate phase", shown)
    assert shown.count("settings.max_examples=7") == 2


def test_settings_and_seed_as_decorators(run):
    decorator = "(lambda test: seed(3)(settings(max_examples=4)(test)))"
    shown = run("--hypothesis-show-statistics", "-k", "right", decorator=decorator)
    assert "settings.max_examples=4" in shown


def test_a_printed_blob_reproduces_the_failure(run):
    shown = run("-k", "wrong", profile="print_blob=True")
    decorator = re.search(r"@(reproduce_failure\(.*?\))", shown)[1]
    shown = run("-k", "wrong", profile="phases=[Phase.explicit]", decorator=decorator)
    assert "wrong(40)" in shown
