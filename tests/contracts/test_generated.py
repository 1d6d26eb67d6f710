"""The library's own generated tests. A new function joins them by itself."""

import asyncio
import inspect
from contextlib import nullcontext, suppress
from copy import copy
from importlib import import_module
from itertools import chain, permutations
from types import SimpleNamespace

import pytest
from icontract._represent import generate_message
from icontract._types import Contract

from crabcards import Deck, EndlessGameError, Stack, Suit, contracts
from crabcards.combat.words import pool, sizes
from tests.contracts import calling, formats
from tests.contracts.generation import (
    EXAMPLES_ONLY,
    GENERATED,
    REPLAYED,
    STRATEGIES,
    TARGETS,
    generated_for,
    same_examples,
    sample,
)
from tests.contracts.package import CONTRACTED, clauses_of, recorded
from tests.support import split


def _won_by(player):
    return lambda result, **_: sizes(result)[player - 1] > 0


def _outcome(winner, by_repetition):
    return lambda result, **_: (result.winner, result.by_repetition) == (winner, by_repetition)


# What some clause of a function must be run on, or its test would be hollow.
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
        "an endless deal": lambda self, **_: isinstance(self, EndlessGameError),
    },
    "play_recursive": {
        "a win for player 1": _outcome(1, False),
        "a win for player 2": _outcome(2, False),
        "a repetition in the outermost game": _outcome(1, True),
        "card 0": lambda split, **_: 0 in pool(split),
        "a huge card": lambda split, **_: max(pool(split)) > 2**32,
        "unequal decks": lambda split, **_: sizes(split)[0] > 2 * sizes(split)[1],
    },
    "rounds": {"nested sub-games": lambda self: self.depth > 1},
    "is_locked": {"a lock": lambda even, odd, result: result and len(even) > 2},
    "Stack.draw": {
        "a full stack": lambda OLD, **_: len(OLD.cards) == 52,
        "drawing all": lambda self, result, OLD: len(result) == len(OLD.cards) > 0,
    },
    "Stack.deal": {
        "a full stack": lambda OLD, **_: len(OLD.cards) == 52,
        "unequal piles": lambda result, **_: len(result[0]) != len(result[1]),
    },
    "Stack.__eq__": {"equal stacks": lambda self, other, result: result is True and len(self) > 1},
}
# Whose clauses see what a function raises or yields.
ALSO_WATCHED = {"play": ["EndlessGameError.__init__"], "rounds": ["Round"]}

_STACK = Stack(["AS"])
_COROUTINE = asyncio.sleep(0)
_COROUTINE.close()
_JUNK = [
    -1,
    0,
    99,
    True,
    False,
    None,
    (),
    [],
    {},
    "",
    " a\n\r\x00",
    "Player 1:\n1",
    ["a b c d"],
    (-1, -1),
    Deck([1]),
    split([1], []),
]
# Mixing up the values of two calls, or putting junk in, falsifies most clauses. Not these.
WRONG = {
    ("Split", "No overlapping cards"): {"self": SimpleNamespace(deck1=Deck([1]), deck2=Deck([1]))},
    ("count_suits", "No negative count"): {"result": {Suit.CLUBS: -1}},
    ("read_text", "At most 1 MB"): {"result": "1" * (2**20 + 1)},
    ("Opening", "It needs a sub-game"): {"self": SimpleNamespace(split=split([2], [1]))},
    ("finish", "Only a cycle leaves both players with cards"): {"result": (((1,), (2,)), 0, 0)},
    **formats.WRONG,
    ("expression_of", "Only of a lambda"): {"clause": contracts.Clause("", len, ()), "result": "0"},
    ("bare", "No wrapper on top"): {"result": Stack.draw},
    ("snapshots", "Distinct names"): {"result": contracts.snapshots(Stack.draw) * 2},
    ("Rehearsal", "A bound method's instance is among the arguments"): {
        "self": SimpleNamespace(function=_STACK.draw)
    },
    ("Rehearsal._evaluate", "Awaited, or it would count as true"): {"result": _COROUTINE},
    ("Stack.__getitem__", "Never this very stack"): {"self": _STACK, "result": _STACK},
    ("Stack.draw", "A new stack"): {"self": _STACK, "result": _STACK},
    ("Stack.shuffled", "A new stack"): {"self": _STACK, "result": _STACK},
    ("Stack.__add__", "A new stack"): {"self": Stack([]), "other": _STACK, "result": _STACK},
    ("Stack.deal", "Two new stacks"): {"self": Stack([]), "result": (_STACK, _STACK)},
}


def _holds(claim, values):
    with suppress(Exception):  # Values that do not belong together may not even be comparable.
        return bool(claim(**values))
    return None


def _violation(clause, values):
    """Give icontract's message, if the clause is false."""
    with suppress(Exception):
        if not clause.condition(**values):
            return generate_message(Contract(clause.condition, clause.label), values)
    return None


def _spoilt(calls):
    """Yield the values of a real call, with one value or one field of it replaced."""
    spread = calls[:: len(calls) // 8 + 1]
    for first, second in permutations(spread + calls[-25:], 2):
        yield from (first | {key: second[key]} for key in first)
    for values, junk in ((values, junk) for values in calls[-10:] for junk in _JUNK):
        for key, value in values.items():
            yield values | {key: junk}
            for field in [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]:
                with suppress(Exception):
                    twin = copy(value)
                    if twin is not value:  # A function is its own copy, and must not be spoilt.
                        object.__setattr__(twin, field, junk)
                        yield values | {key: twin}


def assert_each_clause_runs_and_can_fail(name, calls):
    for kind, clause in clauses_of(CONTRACTED[name]):
        if kind != "requires":
            assert calls[name, clause.label], f"{clause.label} is never evaluated"
            known = [WRONG[name, clause.label]] if (name, clause.label) in WRONG else []
            candidates = chain(known, _spoilt(calls[name, clause.label]))
            messages = (_violation(clause, each) for each in candidates)
            assert f"{clause.label}: " in next(filter(None, messages), ""), "it cannot fail"


@pytest.mark.parametrize("name", GENERATED)
def test_contracts_hold_on_generated_arguments(name):
    """The quick version of the two tests below. Its batches end within its short games."""
    module = import_module(TARGETS[name].function.__module__)
    batches = calling.batches_of(3) if name in REPLAYED else nullcontext()
    with batches, same_examples():
        generated_for(module, 30, short_games=True)(name)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.long if name == "play_recursive" else pytest.mark.slow)
        for name in GENERATED
    ],
)
def test_contracts_hold_on_more_arguments_and_each_can_fail(name):
    module = import_module(TARGETS[name].function.__module__)
    watched = [name, *ALSO_WATCHED.get(name, [])] if name in CONTRACTED else []
    with recorded(*watched, most=10**4) as calls, same_examples():
        generated_for(module, 400 if name in MUST_OCCUR else 60)(name)
    every = list(chain.from_iterable(calls.values()))
    missing = [
        what
        for what, occurs in MUST_OCCUR.get(name, {}).items()
        if not any(_holds(occurs, each) for each in every)
    ]
    assert missing == []
    if watched:
        assert_each_clause_runs_and_can_fail(name, calls)


@pytest.mark.long
@pytest.mark.parametrize("name", ["play", "play_recursive", "game_length"])
@pytest.mark.parametrize("rounds", [1, 3, 7])
def test_games_hold_in_tiny_batches(name, rounds):
    with calling.batches_of(rounds), same_examples():
        generated_for(import_module("crabcards.combat.games"), 60)(name)


@pytest.mark.parametrize(
    "name", [name for name, thing in CONTRACTED.items() if inspect.isclass(thing)]
)
def test_invariants_hold_of_generated_instances(name):
    with recorded(name, most=10**3) as calls:
        assert all(isinstance(each, CONTRACTED[name]) for each in sample(name, 60))
    assert_each_clause_runs_and_can_fail(name, calls)


def test_the_tables_name_only_what_exists():
    assert {*STRATEGIES, *MUST_OCCUR, *calling.RAISES} <= set(GENERATED)
    assert {name for name, each in CONTRACTED.items() if not inspect.isclass(each)} <= {
        *GENERATED,
        *EXAMPLES_ONLY,
    }
