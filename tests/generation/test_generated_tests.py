"""``generated_tests`` in somebody else's project."""

import re

import pytest

from tests.support import pytest_in, python

MYGAME = """
from dataclasses import dataclass

from icontract import DBC, ensure, invariant, require

from crabcards import Deck, Split, Stack, play


class Pair(DBC):
    @require(lambda low, high: low < high)
    def __init__(self, low: int, high: "Later") -> None:
        self.low, self.high = low, high

    @property
    @ensure(lambda result: result > 0)
    def width(self) -> int:
        return self.high - self.low

    @classmethod
    @ensure(lambda result: result.width == 1)
    def unit(cls, low: int) -> "Pair":
        return cls(low, low + 1)


Later = int


@invariant(lambda self: self.count >= 0)
@dataclass
class Pot:
    count: int

    def double(self) -> None:
        self.count *= 2

    def _private(self) -> None: ...


@require(lambda stack, n: 0 <= n <= len(stack))
@ensure(lambda n, result: len(result) == n)
def take(stack: Stack, n: int, /) -> Stack:
    return stack.draw(n)


@require(lambda split: len(split.deck1) > 0 and len(split.deck2) > 0)
def winner(split: Split) -> int:
    return 1 // (len(split.deck1) % 3)


@ensure(lambda deck, result: result in deck)
@require(lambda deck: len(deck) > 0)
def wrong(deck: Deck) -> int:
    return deck[0] + (len(deck) > 3)


@require(lambda text: text.lower() == "player 1:")
def heading(text: str) -> str:
    return text


@require(lambda card: card)
def untyped(card): ...


def uncontracted(): ...
"""
TESTS = """
import mygame
from crabcards.testing import generated_tests
from hypothesis import settings, strategies as st

settings.register_profile("seeded", derandomize=True, max_examples=20)
settings.load_profile("seeded")
test_plain = generated_tests(mygame)
test_helped = generated_tests(
    mygame,
    strategies={mygame.heading: {"text": st.just("Player 1:")}, "untyped": st.just({"card": 1})},
    raises={mygame.winner: ZeroDivisionError, "wrong": Exception},
    skip=["Pot.double"],
)
"""


@pytest.mark.parametrize("first", ["", "import hypothesis"])
@pytest.mark.slow
def test_one_test_for_each_contracted_function(tmp_path, first):
    (tmp_path / "mygame.py").write_text(MYGAME)
    (tmp_path / "test_mygame.py").write_text(first + TESTS)
    shown = pytest_in(tmp_path, *(["-k", "Pair"] if first else []))
    results = {
        (test, name): end
        for end, test, name in re.findall(r"(?m)^(PASSED|FAILED) \S+::test_(\w+)\[(\S+)\]", shown)
    }
    names = ["Pair.__init__", "Pair.width", "Pair.unit"]
    names += (
        []
        if first
        else ["Pot.__init__", "Pot.double", "take", "winner", "wrong", "heading", "untyped"]
    )
    fails = {"plain": ["winner", "wrong", "heading", "untyped"], "helped": ["wrong"]}
    assert results == {
        (test, name): "FAILED" if name in fails[test] else "PASSED"
        for test in fails
        for name in names
        if (test, name) != ("helped", "Pot.double")
    }, shown
    if not first:
        assert "examples for heading were rejected" in shown and "strategies={'heading'" in shown
        assert "untyped needs a type annotation or a strategy for ['card']" in shown


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("generated_tests(os)", "has no contracts"),
        ("generated_tests(steps, skip='play')", "are lists of functions"),
        ("generated_tests(steps, raises=ValueError)", "are dictionaries"),
        ("generated_tests(steps, skip=['typo'])", "['typo'] are not among"),
    ],
)
@pytest.mark.slow
def test_nothing_passes_in_silence(call, error):
    code = "import os; from crabcards.combat import steps; from crabcards.testing import *; "
    assert error in python("-c", code + call).stderr


@pytest.mark.slow
def test_the_ghostwritten_tests_of_the_steps_pass_unedited(tmp_path):
    tool = "from icontract_hypothesis.pyicontract_hypothesis.main import entry_point; entry_point()"
    written = python("-c", tool, "ghostwrite", "--module", "crabcards.combat.steps", cwd=tmp_path)
    (tmp_path / "test_written.py").write_text(written.stdout)
    (tmp_path / "conftest.py").write_text(
        "import hypothesis as h\n"
        "h.settings.register_profile('ci', derandomize=True, deadline=None, "
        "suppress_health_check=[h.HealthCheck.too_slow])\n"
        "h.settings.load_profile('ci')"
    )
    assert " 4 passed" in pytest_in(tmp_path)
