"""The arguments for each contracted function: inferred from its contracts wherever that works."""

import inspect
from contextlib import contextmanager
from copy import deepcopy
from random import Random
from unittest.mock import patch

import icontract_hypothesis
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants
from hypothesis.statistics import collector

from crabcards import (
    Deck,
    EndlessGameError,
    Fairness,
    Outcome,
    Round,
    RoundLimitError,
    Split,
    Stack,
    Suit,
    play_recursive,
    rounds,
    suit_fairness,
)
from crabcards import contracts as clauses
from crabcards.cards.words import spellings
from crabcards.checker.python.cases import input_lines
from crabcards.combat.words import position
from crabcards.testing import card_names, decks, input_texts, splits, stacks
from tests import textbook
from tests.contracts.inference_patch import as_filter
from tests.contracts.package import CONTRACTED
from tests.support import split

# These touch files or processes, so the tests beside each name stand in for generated ones.
EXAMPLES_ONLY = {
    "read_text": "tests/combat/test_text.py",
    "read_split": "tests/combat/test_text.py",
    "check": "tests/testing/test_check.py",
}
GENERATED = sorted(set(CONTRACTED) - set(EXAMPLES_ONLY))


def _named(*names):
    return lambda values: dict(zip(names, values, strict=True))


def _decks_of(deal):
    return deal.deck1, deal.deck2


def _cycle(deal):
    """Give the first cycle in the classic game, or else in a known endless deal."""
    *final, seen = textbook.game(*position(deal), recursive=False)
    if not all(final):
        return _cycle(split([1, 3, 5], [2, 4]))
    lead_in = seen.index(tuple(final))
    return {"start": deal, "split": split(*final), "rounds": lead_in, "period": len(seen) - lead_in}


@st.composite
def _about_to_recurse(draw):
    one, two = position(draw(splits(min_size=4, max_size=30)))
    top1 = draw(st.integers(0, len(one)))
    top2 = draw(st.integers(0, len(two)).filter(lambda top: top != top1))
    return {
        "split": split([top1, *(card + 31 for card in one)], [top2, *(card + 31 for card in two)])
    }


@st.composite
def _deck_and_index(draw):
    deck = draw(decks(min_size=1))
    return {
        "self": deck,
        "index": draw(st.integers(-len(deck), len(deck) - 1) | st.slices(len(deck))),
    }


@st.composite
def _comparison(draw, values, kind):
    value = draw(values)
    cards = list(value)
    other = draw(st.sampled_from([cards, cards[::-1], cards[1:]]) | values.map(list))
    return {"self": value, "other": draw(st.sampled_from([kind, list, tuple, str]))(other)}


@st.composite
def _two_stacks(draw):
    stack = draw(stacks())
    return {"self": stack.draw(draw(st.integers(0, len(stack)))), "other": stack}


@st.composite
def typed_cards(draw):
    words = [draw(st.sampled_from(sorted(spellings(card)))) for card in draw(stacks(max_size=12))]
    separator = draw(st.sampled_from([" ", ",", ", ", "\r\n", "\ufe0f "]))
    return draw(st.sampled_from([str.lower, str.upper, str.title]))(separator.join(words))


def _bounds(least, most):
    sizes = st.lists(st.integers(least, most), min_size=2, max_size=2)
    return sizes.map(sorted).map(_named("min_size", "max_size"))


def _sequences(values, kinds):
    return st.builds(lambda value, kind: {"cards": kind(value)}, values, st.sampled_from(kinds))


def _with(strategy, **more):
    return st.builds(lambda first, rest: first | rest, strategy, st.fixed_dictionaries(more))


_CYCLES = st.sampled_from([5, 7, 9]).flatmap(lambda n: splits(min_size=n, max_size=n)).map(_cycle)
_COUNTS = st.sampled_from([9, 300, 10**9]).flatmap(
    lambda most: st.fixed_dictionaries(dict.fromkeys(Suit, st.integers(0, most)))
)
_COUNTS |= st.integers(0, 9).map(lambda count: dict.fromkeys(Suit, count))
_MAX_CARD = st.none() | st.integers(49, 1000)

# Arguments that must fit each other, or a grammar. Inference would reject nearly all of them, or
# would never reach the interesting case, such as two equal decks.
JOINT = {
    "Deck.__init__": _sequences(decks(), [list, tuple]),
    "Deck.__add__": splits(allow_empty=True).map(_decks_of).map(_named("self", "other")),
    "Deck.__eq__": _comparison(decks(), Deck),
    "Deck.__getitem__": _deck_and_index(),
    "Split.__init__": splits(allow_empty=True).map(_decks_of).map(_named("deck1", "deck2")),
    "EndlessGameError.__init__": _CYCLES,
    "deal_sub_game": _about_to_recurse(),
    "parse_lines": st.fixed_dictionaries({"lines": input_lines()}),
    "parse_split": st.fixed_dictionaries({"text": input_texts()}),
    "Stack.__init__": _sequences(stacks(), [list, tuple]),
    "Stack.__add__": _two_stacks(),
    "Stack.__eq__": _comparison(stacks(), Stack),
    "Stack.__contains__": st.fixed_dictionaries(
        {"self": stacks(), "card": card_names() | st.text()}
    ),
    "Stack.parse": st.fixed_dictionaries({"text": typed_cards()}),
    "phrases": st.fixed_dictionaries({"text": typed_cards() | st.text("of ,\nA")}),
    "suit_fairness": st.fixed_dictionaries({"counts": _COUNTS}),
    "decks": _with(_bounds(0, 50), max_card=_MAX_CARD),
    "splits": _with(_bounds(2, 50), max_card=_MAX_CARD, allow_empty=st.booleans()),
    "stacks": _bounds(0, 52),
    "input_texts": _bounds(2, 50),
}

# Bounds on sizes. The reference replays these games, and a recursive one grows exponentially.
_SMALL = (
    splits(max_size=20)
    | splits(min_size=5, max_size=12, max_card=12)
    | splits(min_size=16, max_size=20, max_card=20)
)
SPLITS_FOR = {"play": splits() | _SMALL, "play_recursive": _SMALL, "rounds": _SMALL}
INTEGERS_BELOW = {"deals": 2000, "max_size": 5, "limit": 100}

st.register_type_strategy(Random, st.builds(Random, st.integers(0, 2**32)))
st.register_type_strategy(RoundLimitError, st.builds(RoundLimitError, st.integers(0)))
st.register_type_strategy(EndlessGameError, _CYCLES.map(lambda cycle: EndlessGameError(**cycle)))
st.register_type_strategy(Outcome, splits(max_size=10).map(play_recursive))
st.register_type_strategy(Fairness, _COUNTS.map(suit_fairness))
st.register_type_strategy(
    Round, splits(max_size=10).flatmap(lambda s: st.sampled_from(list(rounds(s, recursive=True))))
)


@contextmanager
def _splits_for(name):
    usual = st.from_type(Split)
    st.register_type_strategy(Split, SPLITS_FOR.get(name, usual))
    try:
        yield
    finally:
        st.register_type_strategy(Split, usual)


def arguments_for(name):
    """Give a strategy for the keyword arguments of a contracted function."""
    function = CONTRACTED[name]
    if name in JOINT:
        strategy = JOINT[name]
        for clause in clauses.preconditions(function):
            strategy = strategy.filter(as_filter(clause))
        return strategy
    with _splits_for(name):
        inferred = icontract_hypothesis.infer_strategy(function)
    parameters = inspect.signature(function).parameters
    optional = {key for key, each in parameters.items() if each.default is not each.empty}

    def bounded(arguments, omit):
        return {
            key: value % INTEGERS_BELOW[key] if key in INTEGERS_BELOW else value
            for key, value in arguments.items()
            if key not in omit
        }

    return st.builds(
        bounded, inferred, st.sets(st.sampled_from(sorted(optional))) if optional else st.just(())
    )


def generate(name, examples, visit):
    """Call ``visit`` on each example, and give the share of examples that were rejected."""
    thing = CONTRACTED[name]
    strategy = st.from_type(thing) if inspect.isclass(thing) else arguments_for(name)

    @settings(max_examples=examples, derandomize=True, database=None, deadline=None)
    @given(strategy)
    def run(example):
        visit(example)

    reports = []
    # Hypothesis mixes in constants from whichever modules are loaded, which would undo the seed.
    with (
        collector.with_value(reports.append),
        patch.object(providers, "_get_local_constants", Constants),
        patch.object(providers, "CONSTANTS_CACHE", {}),
    ):
        run()
    statuses = [case["status"] for case in reports[0]["generate-phase"]["test-cases"]]
    # An "overrun" is no rejection: Hypothesis cuts off its first examples to keep them short.
    return statuses.count("invalid") / (statuses.count("invalid") + statuses.count("valid"))


def sample(name, examples):
    """Give the generated examples themselves."""
    found = []
    generate(name, examples, lambda example: found.append(deepcopy(example)))
    return found
