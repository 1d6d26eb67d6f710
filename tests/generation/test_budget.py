"""A test keeps to its budget, and reports what it has. The code under test moves the clock."""

import sys
from types import SimpleNamespace

import pytest
from icontract import ensure, require

from crabcards.generation.calls import limits
from tests.generation.verdicts import error_of, verdict_on

THIS = sys.modules[__name__]
clock = SimpleNamespace(now=0.0)


@pytest.fixture(autouse=True)
def own_clock(monkeypatch):
    clock.now = 0.0
    fake = SimpleNamespace(process_time=lambda: clock.now, monotonic=lambda: 0.0)
    monkeypatch.setattr(limits, "time", fake)


@ensure(lambda result: result is None)
def costs_half(text: str) -> None:
    clock.now += 0.5


@ensure(lambda result: result is None)
def costs_three(text: str) -> None:
    clock.now += 3


@ensure(lambda result: result is None)
def costs_if_long(cards: list[bool]) -> None:
    clock.now += 4 if len(cards) > 4 else 0.01


@require(lambda seat: 0 <= seat < 1000)
def few_but_costly(seat: int) -> None:
    clock.now += 0.125


@ensure(lambda result: result < 5)
def wrong(cards: list[int]) -> int:
    clock.now += 4 if len(cards) >= 5 else 0
    return len(cards)


def test_a_pass_gives_the_number_of_calls():
    verdict = verdict_on(THIS, "costs_half", examples=100, budget=10)
    assert verdict.end == "passed"
    assert 7 <= clock.now <= 10
    assert f"it passed on {clock.now / 0.5:g} calls" in verdict.text


def test_too_few_calls_are_no_pass():
    verdict = verdict_on(THIS, "costs_three", budget=10)
    assert verdict.end == "no verdict"
    assert "Raise the budget" in verdict.text


def test_smaller_values_are_tried_if_large_ones_leave_too_few_calls():
    verdict = verdict_on(THIS, "costs_if_long", budget=10)
    assert verdict.end == "passed"
    assert "larger ones took too long" in verdict.text


def test_inputs_that_were_not_all_tried_are_no_proof():
    verdict = verdict_on(THIS, "few_but_costly", examples=100, budget=10)
    assert verdict.end == "passed"
    assert "proved" not in verdict.text


def test_a_failure_is_reported_although_it_is_not_shrunk_to_the_end():
    error = error_of(THIS, "wrong", budget=10)
    assert type(error).__name__ == "ViolationError"
    assert "Failing call:\n    wrong([" in error.__notes__[0]
    assert "there may be a smaller call" in error.__notes__[1]
    assert clock.now == 12
