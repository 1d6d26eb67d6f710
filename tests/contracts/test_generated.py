"""The tests that are generated from the contracts. A new function joins them by itself."""

import inspect
from copy import deepcopy

import icontract_hypothesis
import pytest

from crabcards import EndlessGameError, Outcome, Split, Stack
from crabcards.combat.words import pool, sizes
from tests.contracts import inference_patch
from tests.contracts.calling import call
from tests.contracts.generation import (
    EXAMPLES_ONLY,
    GENERATED,
    INTEGERS_BELOW,
    JOINT,
    SPLITS_FOR,
    generate,
)
from tests.contracts.package import CONTRACTED, unevaluated
from tests.support import ROOT


def _won_by(player):
    return lambda result, **_: isinstance(result, Split) and sizes(result)[player - 1] > 0


def _outcome(winner, by_repetition):
    return lambda result, **_: (
        isinstance(result, Outcome)
        and (result.winner, result.by_repetition) == (winner, by_repetition)
    )


# What must occur among a function's examples, or its test would be hollow.
MUST_OCCUR = {
    "compute_score": {"a full-size deck": lambda deck, **_: len(deck) == 50},
    "play_a_round": {
        "a full-size split": lambda split, **_: sum(sizes(split)) == 50,
        "a win for player 1": lambda split, result: sizes(result) > sizes(split),
        "a win for player 2": lambda split, result: sizes(result) < sizes(split),
    },
    "play": {
        "a full-size split": lambda split, **_: sum(sizes(split)) == 50,
        "a win for player 1": _won_by(1),
        "a win for player 2": _won_by(2),
        "an endless deal": lambda result, **_: isinstance(result, EndlessGameError),
    },
    "play_recursive": {
        "a win for player 1": _outcome(1, False),
        "a win for player 2": _outcome(2, False),
        "a repetition in the outermost game": _outcome(1, True),
        "card 0": lambda split, **_: 0 in pool(split),
        "a huge card": lambda split, **_: max(pool(split)) > 2**32,
        "unequal decks": lambda split, **_: sizes(split)[0] > 2 * sizes(split)[1],
    },
    "rounds": {
        "nested sub-games": lambda result, **_: (
            isinstance(result, list) and any(each.depth > 1 for each in result)
        )
    },
    "Stack.draw": {
        "a full stack": lambda self, **_: len(self) == 52,
        "drawing all": lambda self, n, result: n == len(self) > 0,
    },
    "Stack.deal": {
        "a full stack": lambda self, result: len(self) == 52,
        "unequal piles": lambda self, result: len(result[0]) != len(result[1]),
    },
    "Stack.__eq__": {"equal stacks": lambda self, other, result: result is True and len(self) > 1},
}


@pytest.mark.parametrize("name", GENERATED)
def test_contracts_hold_on_generated_arguments(name):
    thing = CONTRACTED[name]
    missing = dict(MUST_OCCUR.get(name, {}))

    def visit(example):
        if inspect.isclass(thing):
            assert repr(example) and isinstance(example, thing)
            return
        before = deepcopy(example) if missing else None
        result = call(thing, example)
        for what in [what for what, occurs in missing.items() if occurs(**before, result=result)]:
            del missing[what]

    with unevaluated(name) as never_run:
        rejected = generate(name, 400 if name in MUST_OCCUR else 60, visit)
    assert rejected < 0.2
    assert not list(missing)
    assert not never_run


def test_the_tables_name_only_what_exists():
    assert {*JOINT, *SPLITS_FOR, *MUST_OCCUR} <= set(GENERATED)
    parameters = {
        key for name in GENERATED for key in inspect.signature(CONTRACTED[name]).parameters
    }
    assert set(INTEGERS_BELOW) <= parameters


@pytest.mark.parametrize(("name", "tests"), EXAMPLES_ONLY.items())
def test_functions_without_generated_tests_have_examples(name, tests):
    assert name in CONTRACTED
    assert f"{name}(" in (ROOT / tests).read_text(encoding="utf-8")


def test_the_inference_patch_is_still_needed(monkeypatch):
    monkeypatch.setattr(
        icontract_hypothesis, "_rewrite_condition_as_filter_on_kwargs", inference_patch.ORIGINAL
    )
    with pytest.raises(IndexError):
        icontract_hypothesis.infer_strategy(Stack.draw)
