"""The examples for ``Stack``."""

from __future__ import annotations

import string
from itertools import product
from random import Random
from typing import TYPE_CHECKING

from crabcards import Stack
from crabcards.cards.names import CARDS
from crabcards.contracts import ensure
from crabcards.exercises.examples.example import Example, Examples, Move, Scenario
from crabcards.samples.small import BLACK_CARDS, RED_CARDS, colour_patterns

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_NAMES = frozenset(CARDS)
_SHUFFLED = tuple(Random(0).sample(CARDS, len(CARDS)))
# The suits' symbols, and other characters that Python takes for the digit 2.
_LOOK_ALIKES = "♣♦♥♠\u00b2\u0662"
_BAD_NAMES = [
    "1S",
    "11H",
    "0C",
    "AX",
    "as",
    "TH",
    "S",
    "",
    "2CC",
    "10",
    " 2C",
    "2C\n",
    "23C",
    "2CD",
]
_FORBIDDEN = [
    *([name] for name in _BAD_NAMES),
    [2],
    [["2C"]],
    ["2C", "2C"],
    ("2C", "2C"),
    ["2C", "3C", "2C"],
    ["2C", "1S"],
    ["1S", "2C"],
    "2C",
    "",
    {"2C"},
    None,
]


def constructions() -> list[Example]:
    """Return short lists and tuples, each card alone, and arguments that must be refused."""
    valid: list[list[str] | tuple[str, ...]] = [[], (), ["2C"], ("2D",), ["2D", "2C"], ["2C", "2D"]]
    valid += [[card] for card in CARDS]
    valid += [list(_SHUFFLED), _SHUFFLED]
    return [*(Scenario([cards]) for cards in valid), *((cards,) for cards in _FORBIDDEN)]


def _misspellings_of(name: str) -> set[str]:
    """Return each text that differs from a name in one character, in its case or in its order."""
    misspelt = {name.lower(), name.capitalize(), name[::-1]}
    for place in range(len(name) + 1):
        before, after = name[:place], name[place:]
        for character in ["", *string.printable, *_LOOK_ALIKES]:
            misspelt.add(before + character + after)
            misspelt.add(before + character + after[1:])
    return misspelt


@ensure(
    lambda result: all(len(_NAMES.intersection(cards)) < len(cards) for cards in result),
    "Each list has a bad name, or a card twice",
)
def _forbidden_lists() -> list[list[str]]:
    """Return lists with a misspelt name, with a bad card anywhere, or with a card twice."""
    misspelt = sorted(set().union(*map(_misspellings_of, CARDS)) - _NAMES)
    lists = [[_BAD_NAMES[0]], *([name] for name in misspelt)]
    for size in 2, 3, 4, 5, len(CARDS):
        cards = list(CARDS[:size])
        for place in range(size):
            for intruder in [_BAD_NAMES[0], *cards[:place]]:
                lists.append([*cards[:place], intruder, *cards[place + 1 :]])
    return [*lists, [*CARDS, _BAD_NAMES[0]], [*CARDS, CARDS[0]]]


CONSTRUCTIONS = Examples(constructions, sweep=_forbidden_lists)


def draws() -> list[Example]:
    """Return each draw from short stacks, up to two cards too many, and from a full deck."""
    short = [(Stack(RED_CARDS[:size]), n) for size in range(4) for n in range(size + 3)]
    return [*short, *((Stack(_SHUFFLED), n) for n in range(len(CARDS) + 2))]


@ensure(
    lambda result: {next(iter(stack)) for (stack,) in result if len(stack) == 2} == _NAMES,
    "Each of the 52 cards is on top of some stack of two",
)
def deals() -> list[Example]:
    """Return every colour pattern of up to 6 cards, each card in a pair, and two long stacks."""
    stacks = [pattern for size in range(7) for pattern in colour_patterns(size)]
    for suit in "CDHS":
        cards = [card for card in CARDS if card.endswith(suit)]
        stacks += [(card, cards[place - 1]) for place, card in enumerate(cards)]
    stacks += [_SHUFFLED[1:], _SHUFFLED]
    return [(Stack(cards),) for cards in stacks]


@ensure(
    lambda result: (
        {tuple(move.method for move in scenario.moves) for scenario in result}
        >= set(product([Stack.draw, Stack.deal, Stack.__add__], repeat=2))
    ),
    "Every sequence of two of draw, deal and + occurs",
)
def _mixes() -> list[Scenario]:
    """Return every move from three short stacks, every two moves from two, and a full deck."""
    moves = [
        *(Move(Stack.draw, stack, count) for stack, count in product(range(3), repeat=2)),
        *(Move(Stack.deal, stack) for stack in range(3)),
        *(Move(Stack.__add__, left, right) for left, right in product(range(3), repeat=2)),
    ]
    scenarios = [Scenario([("2C",), ["2D"], []], [move]) for move in moves]
    for first, second in product(moves, repeat=2):
        if first.stack == 0:
            scenarios.append(Scenario([RED_CARDS[:2], tuple(BLACK_CARDS[:2])], [first, second]))
    # So that no rank or suit and no size is missed.
    through_a_full_deck = [
        Move(Stack.draw, stack=0, number=53),
        Move(Stack.draw, stack=0, number=52),
        Move(Stack.deal, stack=1),
        Move(Stack.__add__, stack=2, number=3),
    ]
    return [*scenarios, Scenario([list(CARDS)], through_a_full_deck)]


def _any_mix() -> SearchStrategy[Scenario]:
    from hypothesis import strategies as st

    from crabcards.samples.strategies import stacks

    changes = [Stack.draw, Stack.deal, Stack.__add__]
    methods = st.sampled_from([*changes, *changes, Stack.__len__, Stack.__repr__])
    moves = st.builds(Move, methods, st.integers(0, 5), st.integers(0, 54))
    # Their code gets plain strings, as the specification says, and not our cards.
    starts = (stacks() | stacks(min_size=52)).map(lambda stack: [list(map(str, stack))])
    return st.builds(Scenario, starts, st.lists(moves, min_size=1, max_size=8))


#: ``+`` needs stacks with a past, so its examples mix all methods that give a stack.
MIXES = Examples(_mixes, _any_mix, count=60)
