"""What our entry points do to a project that only has crabcards installed."""

import pytest
from hypothesis import find
from icontract import require

from tests.support import python

PAIR = """
from icontract import DBC, require


class Pair(DBC):
    @require(lambda low, high: len(str(low)) < high)
    def __init__(self, low: int, high: "Later") -> None: ...


class Percent(DBC):
    @require(lambda number: 0 <= number <= 100)
    def __init__(self, number: int) -> None:
        self.number = number


Later = int
"""
TEST = """
import sys
{imports}
from hypothesis import given, strategies as st


@given(st.from_type(pair.Percent))
def test_icontract_hypothesis_still_builds_what_it_can(percent):
    assert 0 <= percent.number <= 100
    assert "crabcards" not in sys.modules
"""


def test_importing_hypothesis_loads_neither_crabcards_nor_icontract():
    # icontract-hypothesis has an entry point too, and that one imports icontract.
    code = (
        "import sys, types; sys.modules['icontract_hypothesis'] = types.ModuleType('absent');"
        "import hypothesis;"
        "print(*sorted({'_crabcards_hypothesis', 'crabcards', 'icontract'} & set(sys.modules)))"
    )
    assert python("-c", code).stdout == "_crabcards_hypothesis\n"


@pytest.mark.parametrize("order", ["hypothesis, crabcards", "crabcards, hypothesis"])
@pytest.mark.slow
def test_our_types_are_registered_once_both_are_imported(order):
    code = (
        f"import {order}; from hypothesis import find, strategies as st;"
        "print(find(st.from_type(crabcards.Stack), len), find(st.from_type(crabcards.Deck), len))"
    )
    assert python("-c", code).stdout == "2C Deck([0])\n"


@pytest.mark.slow
def test_pytest_loads_no_icontract_before_a_conftest_can_set_its_switch(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import sys\ndef test(): assert not {'icontract', 'crabcards'} & set(sys.modules)"
    )
    assert "1 passed" in python("-m", "pytest", cwd=tmp_path).stdout


@pytest.mark.parametrize("imports", ["import hypothesis, pair", "import pair, hypothesis"])
@pytest.mark.slow
def test_under_pytest_a_class_cannot_crash_icontract_hypothesis(imports, tmp_path):
    (tmp_path / "pair.py").write_text(PAIR)
    (tmp_path / "test_pair.py").write_text(TEST.format(imports=imports))
    assert "1 passed" in python("-m", "pytest", cwd=tmp_path).stdout


@pytest.mark.slow
def test_the_plugin_for_pytest_is_still_needed(tmp_path):
    (tmp_path / "pair.py").write_text(PAIR)
    assert "NameError" in python("-c", "import hypothesis, pair", cwd=tmp_path).stderr


def test_icontract_hypothesis_still_needs_preconditions_restated():
    import icontract_hypothesis

    @require(lambda items, n: 0 <= n <= len(items))
    def take(items: list[int], n: int): ...

    with pytest.raises(Exception, match="index out of range"):
        find(icontract_hypothesis.infer_strategy(take), bool)


HARMLESS = """
from crabcards import Split
import sys
from hypothesis import find, strategies as st


def test_our_types_are_known_although_crabcards_came_first():
    assert repr(find(st.from_type(Split), bool)) == "Split(Deck([0]), Deck([1]))"


def test_our_modules_are_not_rewritten():
    import crabcards.testing

    ours = [module for name, module in sys.modules.items() if name.startswith("crabcards")]
    assert [module for module in ours if "@pytest_ar" in vars(module)] == []


def test_each_finder_can_be_hashed():
    assert len(set(sys.meta_path)) == len(sys.meta_path)
"""


@pytest.mark.parametrize("first", ["pytest", "crabcards, pytest"])
@pytest.mark.slow
def test_our_plugins_do_no_harm(first, tmp_path):
    (tmp_path / "test_it.py").write_text(HARMLESS)
    # As pytest does by itself, unless crabcards is installed in editable mode.
    marking = "import pytest; pytest.register_assert_rewrite('crabcards')"
    (tmp_path / "conftest.py").write_text(marking)
    code = (
        f"import sys, {first}; pytest.main(['-W', 'error']);"
        "print([finder for finder in sys.meta_path if 'for_pytest' in repr(finder)])"
    )
    shown = python("-c", code, cwd=tmp_path).stdout
    assert " 3 passed" in shown and shown.endswith("\n[]\n")
