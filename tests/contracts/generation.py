"""The arguments for each contracted function: inferred from its contracts wherever that works."""

import inspect
import io
from collections import deque
from contextlib import contextmanager
from copy import deepcopy
from functools import cache, partial
from importlib import import_module
from random import Random
from unittest.mock import patch

from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from crabcards import (
    Deck,
    EndlessGameError,
    Fairness,
    Outcome,
    Round,
    RoundLimitError,
    Stack,
    Suit,
    contracts,
    play_recursive,
    rounds,
    suit_fairness,
)
from crabcards.cards.names import BLACK, RED, spellings
from crabcards.combat import engine
from crabcards.combat.course import Course, course
from crabcards.combat.meter import Meter
from crabcards.combat.reference import Opening, Referee, Table
from crabcards.combat.steps import play_a_round
from crabcards.combat.words import pool, position
from crabcards.contracts.calls import BrokenInvariant, broken_invariant
from crabcards.contracts.rehearsal import Rehearsal
from crabcards.exercises.examples.combat import input_lines
from crabcards.generation.calls.call import code_of
from crabcards.generation.calls.limits import Limit
from crabcards.generation.errors import Rejected
from crabcards.generation.options import Options
from crabcards.generation.targets.discovery import targets_of
from crabcards.generation.targets.origins import is_handwritten
from crabcards.generation.values.arguments import draw_call
from crabcards.generation.values.dispatch import draw_value
from crabcards.generation.values.example import Example, Plan
from crabcards.running.effects import temporary_folder
from crabcards.testing import card_names, decks, input_texts, splits, stacks
from tests import textbook
from tests.contracts import formats
from tests.contracts.calling import RAISES
from tests.contracts.package import CONTRACTED
from tests.subject import Subject
from tests.support import split

MODULES = sorted({import_module(thing.__module__) for thing in CONTRACTED.values()}, key=str)
#: The functions that ``generated_tests`` finds in the library. Its dataclasses are tested as types.
TARGETS = {
    name: target
    for module in MODULES
    for name, target in targets_of(module).items()
    if is_handwritten(target.function)
}
# These are about the whole process, so tests/contracts/test_guards.py stands in.
EXAMPLES_ONLY = ["watch_classes", "verify_reading"]
GENERATED = sorted(set(TARGETS) - set(EXAMPLES_ONLY))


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
    return split([top1, *(card + 31 for card in one)], [top2, *(card + 31 for card in two)])


@st.composite
def _with_an_index(draw, values):
    deck = draw(values)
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
    separator = draw(st.sampled_from([" ", ",", ", ", "\r\n", "\ufe0f ", "', '"]))
    text = draw(st.sampled_from([str.lower, str.upper, str.title]))(separator.join(words))
    return draw(st.sampled_from(["{}", "[{}]", "Stack(['{}'])"])).format(text)


def _sequences(values, kinds):
    return st.builds(lambda value, kind: kind(value), values, st.sampled_from(kinds))


@st.composite
def _games(draw, recursive=st.booleans(), goes_on=False):  # noqa: B008
    """Generate a game of the engine, some way in."""
    deal, recursive = position(draw(_SMALL)), draw(recursive)
    game, before = engine.Game(deal, recursive), None
    for _ in range(draw(st.integers(1, 12))):
        if not game.has_ended():
            before = deepcopy(game)
            engine.advance(game, draw(st.integers(1, 20)), Meter(10**9))
    return before if goes_on else game


def _played_out(deal):
    game = engine.Game(position(deal), False)
    while not game.has_ended():
        engine.advance(game, 100, Meter(10**9))
    return game


def _flat(game):
    """Play on to a round that needs no sub-game, or else give a game that has none."""
    return engine.Game(game.position(), False) if game.sub_deal() else game


def _about_to_drop(game):
    game.one += game.one[0], game.two[0]
    return game


@st.composite
def _nearly_locked(draw):
    """Generate a locked position, or one that just fails to be."""
    even, odd = draw(st.integers(0, 7)), draw(st.integers(0, 8))
    if draw(st.integers(0, 3)):
        even, odd = even // 2 * 2, odd // 2 * 2 + 1
    winners = [(0, at) for at in range(0, even, 2)] + [(1, at) for at in range(1, odd, 2)]
    others = [(0, at) for at in range(1, even, 2)] + [(1, at) for at in range(0, odd, 2)]
    order = draw(st.permutations(others)) + draw(st.permutations(winners))
    if draw(st.booleans()) and len(others) * len(winners):
        order[len(others) - 1 : len(others) + 1] = order[len(others)], order[len(others) - 1]
    lowest = draw(st.integers(0, 3))
    return {
        name: [lowest + order.index((deck, at)) for at in range(size)]
        for deck, (name, size) in enumerate([("even", even), ("odd", odd)])
    }


@st.composite
def _referees(draw):
    referee = Referee(draw(_SMALL), draw(st.booleans()))
    for _ in range(draw(st.integers(0, 12))):
        twin = deepcopy(referee)
        twin.step()
        referee = referee if twin.is_done() else twin
    return referee


@st.composite
def _rehearsals(draw):
    """Generate a call of ``Stack.draw`` that has ended."""
    stack = draw(stacks(max_size=4))
    count = draw(st.integers(0, len(stack)))
    rehearsal = Rehearsal(stack.draw, [count], {})
    rehearsal.take_snapshots()
    rehearsal.values["result"] = stack.draw(count)
    return rehearsal


def _tampered():
    stack = Stack(["AS"])
    stack._cards = ("AS", "AS")
    return len(stack)


def _error_of(action):
    try:
        action()
    except Exception as error:
        return error


def _file(text):
    file = temporary_folder() / f"{abs(hash(text))}.txt"
    file.write_bytes(text.encode())
    return file


# Bounds on sizes. The reference replays these games, and a recursive one grows exponentially.
_SMALL = (
    splits(max_size=20)
    | splits(min_size=5, max_size=12, max_card=12)
    | splits(min_size=16, max_size=20, max_card=20)
)
_DEALS = _SMALL.map(position)
_LIMITS = st.just(10**9) | st.integers(0)
_CYCLES = st.sampled_from([5, 7, 9]).flatmap(lambda n: splits(min_size=n, max_size=n)).map(_cycle)
_COUNTS = st.sampled_from([9, 300, 10**9]).flatmap(
    lambda most: st.fixed_dictionaries(dict.fromkeys(Suit, st.integers(0, most)))
)
_COUNTS |= st.integers(0, 9).map(lambda count: dict.fromkeys(Suit, count))
_EVEN_STACKS = stacks().map(lambda stack: tuple(stack)[len(stack) % 2 :])
_TEXTS = input_texts(max_size=12)
_FUNCTIONS = st.sampled_from([Stack.draw, Stack.deal, play_a_round, Deck.__len__, position, len])
_CLAUSES = st.sampled_from(contracts.preconditions(Stack.draw))
_DRAW_ENSURES = st.sampled_from(contracts.postconditions(Stack.draw))
_ERRORS = st.sampled_from([_tampered, partial(Stack, "AS"), partial(int, "x")]).map(_error_of)
_ANYTHING = st.sampled_from([0, True, 1.5, "a", b"a", [1], (), range(2), {1}, {}, None, Deck([1])])

#: The strategies that we wrote: for some parameters by name, or for all of them at once.
#: Inference would reject nearly all of these arguments, or never reach the case that matters.
STRATEGIES = {
    "__getattr__": {"name": st.sampled_from(["Stack", "Suit", "suit_of", "Fairness"])},
    "Clause.evaluate": {"self": _CLAUSES, "values": st.just({"self": Stack([]), "n": 1})},
    "clause_of": {"contract": st.sampled_from(contracts.listed(Stack.deal, "postconditions"))},
    "expression_of": {"clause": _CLAUSES},
    "refusing_clause": {
        "function": st.sampled_from([Stack.draw, Stack.__contains__]),
        "args": st.tuples(stacks(max_size=3), st.integers(-1, 4)),
        "kwargs": st.just({}),
    },
    "Rehearsal.__init__": {
        "function": stacks(max_size=3).map(lambda stack: stack.draw),
        "args": st.tuples(st.integers(0, 3)),
        "kwargs": st.just({}),
    },
    "Rehearsal.holds": {"clause": _CLAUSES | _DRAW_ENSURES},
    "Rehearsal._evaluate": {"clause": _CLAUSES | _DRAW_ENSURES},
    "_checks_invariants": {"function": _FUNCTIONS},
    "noting_checks": {"function": st.sampled_from([Stack.draw, play_a_round])},
    "broken_invariant": {"error": _ERRORS},
    "is_from_postcondition_or_invariant": {"error": _ERRORS},
    "listed": {
        "function": _FUNCTIONS,
        "kind": st.sampled_from(["preconditions", "postconditions"]),
    },
    "precondition_groups": {"function": _FUNCTIONS},
    "preconditions": {"function": _FUNCTIONS},
    "postconditions": {"function": _FUNCTIONS},
    "snapshots": {"function": _FUNCTIONS},
    "bare": {"function": _FUNCTIONS},
    "invariants": {"cls": st.sampled_from([Deck, Stack, int])},
    "name_of": {"clause": _CLAUSES},
    "is_integer": {"value": _ANYTHING},
    "is_sequence": {"value": _ANYTHING},
    "cannot_add": {"left": _ANYTHING, "right": _ANYTHING},
    "read_text": {"stream": (st.binary() | _TEXTS.map(str.encode)).map(io.BytesIO)},
    "Deck.__init__": {"cards": _sequences(decks(), [list, tuple])},
    "Deck.__add__": splits(allow_empty=True).map(_decks_of).map(_named("self", "other")),
    "Deck.__eq__": _comparison(decks(), Deck),
    "Deck.__getitem__": _with_an_index(decks(min_size=1)),
    "Split.__init__": splits(allow_empty=True).map(_decks_of).map(_named("deck1", "deck2")),
    "holder": splits().flatmap(
        lambda s: st.fixed_dictionaries(
            {"split": st.just(s), "card": st.sampled_from(sorted(pool(s)))}
        )
    ),
    "can_recurse": {"split": splits() | _about_to_recurse() | splits(max_size=8, max_card=8)},
    "deal_sub_game": {"split": _about_to_recurse()},
    "turn_over": _DEALS.map(lambda deal: map(deque, deal)).map(_named("one", "two")),
    "after": {"split": _SMALL, "rounds": st.integers(0, 40)},
    "first_return": {
        "split": _SMALL | _CYCLES.map(lambda cycle: cycle["split"]),
        "within": st.integers(0, 40),
    },
    "EndlessGameError.__init__": _CYCLES,
    "watched": {"watcher": st.just(print)},
    "Meter.add": {"self": st.builds(Meter, st.integers(0, 9)), "rounds": st.integers(1, 9)},
    "Game.__init__": {"deal": _DEALS},
    "Game.sub_deal": {"self": _games(goes_on=True)},
    "Game.sweep": {"self": _games(goes_on=True).map(_flat)},
    "Game.award": {"self": _games(goes_on=True)},
    "Game._drop": {"self": _games(goes_on=True).map(_about_to_drop), "played": st.just(1)},
    "is_locked": _nearly_locked(),
    "is_decided": {
        "game": _games(recursive=st.just(True)) | _DEALS.map(lambda deal: engine.Game(deal, True))
    },
    "first_wins": {"deal": splits(min_size=1, max_size=14, allow_empty=True).map(position)},
    "advance": {"game": _games(goes_on=True)},
    "skip": {"deal": _DEALS, "rounds": st.integers(0, 60)},
    "first_to_return": {"cycle": _CYCLES.map(lambda cycle: _played_out(cycle["start"]))},
    "finish": {"deal": _DEALS},
    "Table.move_to": _SMALL.map(lambda deal: {"self": Table(1, deal), "split": play_a_round(deal)}),
    "events": {"split": _SMALL},
    "rounds": {"split": _SMALL},
    "replayed": {"split": _SMALL},
    "course": {"split": _SMALL},
    "play": {"split": splits() | _SMALL, "max_rounds": _LIMITS},
    "play_recursive": {"split": _SMALL, "max_rounds": _LIMITS},
    "game_length": {"split": _SMALL, "max_rounds": _LIMITS},
    "parse_lines": {"lines": input_lines()},
    **formats.STRATEGIES,
    "parse_split": {"text": input_texts()},
    "read_split": {"path": _TEXTS.map(_file)},
    "Stack.__init__": {"cards": _sequences(stacks(), [list, tuple])},
    "Stack.__add__": _two_stacks(),
    "Stack.__eq__": _comparison(stacks(), Stack),
    "Stack.__getitem__": _with_an_index(stacks(min_size=1)),
    "Card.__new__": {"name": card_names()},
    "Stack.__contains__": {"card": card_names() | st.text()},
    "Stack.parse": {"text": typed_cards()},
    "unpunctuated": {"text": typed_cards() | st.text()},
    "phrases": {"text": typed_cards() | st.text("of ,\nAS7h")},
    "read_card": {
        "phrase": card_names().flatmap(lambda card: st.sampled_from(sorted(spellings(card))))
        | st.text()
    },
    "pairs": {"cards": _EVEN_STACKS},
    "pile": {"cards": _EVEN_STACKS, "colour": st.sampled_from([RED, BLACK])},
    "red_surplus": {"cards": stacks().map(tuple)},
    "deal_pair": {"pair": st.tuples(card_names(), card_names())},
    "count_suits": {"deals": st.integers(0, 2000)},
    "quarter_counts": {"deals": st.integers(0, 200)},
    "suit_fairness": {"counts": _COUNTS},
    "chi_square_tail": {"statistic": st.floats(0, 120) | st.floats(0, 1e300)},
}

#: How the types that no annotation can describe are built.
TYPES = {
    Random: st.builds(Random, st.integers(0, 2**32)),
    RoundLimitError: st.builds(RoundLimitError, st.integers(0)),
    EndlessGameError: _CYCLES.map(lambda cycle: EndlessGameError(**cycle)),
    Outcome: splits(max_size=10).map(play_recursive),
    Fairness: _COUNTS.map(suit_fairness),
    Round: splits(max_size=10).flatmap(lambda s: st.sampled_from(list(rounds(s, recursive=True)))),
    Opening: st.builds(Opening, st.integers(1), st.integers(1), _about_to_recurse()),
    Course: st.builds(course, splits(max_size=10), st.booleans(), st.integers(1, 9)),
    Meter: st.builds(Meter, st.just(10**9)),
    engine.Game: _games(),
    Referee: _referees(),
    Table: _referees().map(lambda referee: referee.table),
    BrokenInvariant: st.builds(lambda: broken_invariant(_error_of(_tampered))),
    Rehearsal: _rehearsals(),
    **formats.TYPES,
    contracts.Clause: _CLAUSES.map(lambda each: contracts.Clause(**vars(each))),
}
for _type, _strategy in TYPES.items():
    st.register_type_strategy(_type, _strategy)


#: The reference replays their games, which takes minutes on all the deals that they are given.
REPLAYED = "play", "play_recursive", "game_length", "rounds"
_SHORT_GAMES = splits(max_size=10) | splits(min_size=5, max_size=12, max_card=12)


def _strategies(short_games):
    if not short_games:
        return STRATEGIES
    return STRATEGIES | {name: STRATEGIES[name] | {"split": _SHORT_GAMES} for name in REPLAYED}


def subject_for(module, *, short_games):
    """Give one of the library's modules, with its part of each table."""
    names = targets_of(module)
    strategies = _strategies(short_games)
    return Subject(
        module,
        strategies={name: each for name, each in strategies.items() if name in names},
        raises={name: each for name, each in RAISES.items() if name in names},
        skip=[name for name in EXAMPLES_ONLY if name in names],
    )


@cache
def generated_for(module, examples, *, short_games=False):
    """Give the generated tests of one of the library's modules."""
    subject = subject_for(module, short_games=short_games)
    return subject.generated_tests(examples=examples, max_rejected=0.2)


@contextmanager
def same_examples():
    """Hypothesis mixes in constants from all loaded modules, which would undo the seed."""
    with (
        patch.object(providers, "_get_local_constants", Constants),
        patch.object(providers, "CONSTANTS_CACHE", {}),
    ):
        yield


@st.composite
def _arguments_for(draw, name, strategies):
    target = TARGETS[name]
    example = Example(draw, Plan(Options(strategies=strategies), draw_value), Limit(None))
    try:
        call = draw_call(example, target, target.owner, {})
        assert example.caller.check_preconditions(call, code_of(call, example.writer)) is None
    except Rejected:
        reject()
    return dict(call.values)


def sample(name, examples, *, short_games=False):
    """Give the generated arguments of a function, or instances of a class."""
    found, is_class = [], inspect.isclass(CONTRACTED.get(name))
    strategies = _strategies(short_games)

    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(st.from_type(CONTRACTED[name]) if is_class else _arguments_for(name, strategies))
    def keep(example):
        found.append(example)

    with same_examples():
        keep()
    return found
