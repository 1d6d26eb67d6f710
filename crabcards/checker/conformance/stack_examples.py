"""The examples for ``Stack``."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from icontract import ensure

from crabcards import Stack
from crabcards.cards.names import CARDS
from crabcards.checker.conformance.examples import Example, Examples, Move, Scenario
from crabcards.checker.samples import BLACK_CARDS, RED_CARDS, colour_patterns

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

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


@ensure(lambda result: all(Scenario([[card]]) in result for card in CARDS), "Each of the 52 cards")
def constructions() -> list[Example]:
    """Give short lists and tuples, each card alone, and what is no stack."""
    valid: list[list[str] | tuple[str, ...]] = [[], (), ["2C"], ("2D",), ["2D", "2C"], ["2C", "2D"]]
    valid += [[card] for card in CARDS]
    return [*(Scenario([cards]) for cards in valid), *((cards,) for cards in _FORBIDDEN)]


@ensure(
    lambda result: {n - len(stack) for stack, n in result} >= {-1, 0, 1},
    "Draws that leave a card, take all, and ask for one too many",
)
def draws() -> list[Example]:
    """Give each draw from short stacks, up to two cards too many."""
    return [(Stack(RED_CARDS[:size]), n) for size in range(4) for n in range(size + 3)]


@ensure(lambda result: {len(stack) % 2 for (stack,) in result} == {0, 1}, "Even and odd stacks")
def deals() -> list[Example]:
    """Give every colour pattern of up to 6 cards."""
    return [(Stack(cards),) for size in range(7) for cards in colour_patterns(size)]


@ensure(
    lambda result: (
        {tuple(move.method for move in scenario.moves) for scenario in result}
        >= set(product([Stack.draw, Stack.deal, Stack.__add__], repeat=2))
    ),
    "Each method comes after each",
)
def _mixes() -> list[Scenario]:
    """Give every move from three short stacks, every two moves from two, and a full deck."""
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

    from crabcards.generation.strategies import stacks

    changes = [Stack.draw, Stack.deal, Stack.__add__]
    methods = st.sampled_from([*changes, *changes, Stack.__len__, Stack.__repr__])
    moves = st.builds(Move, methods, st.integers(0, 5), st.integers(0, 54))
    starts = (stacks() | stacks(min_size=52)).map(lambda stack: [list(stack)])
    return st.builds(Scenario, starts, st.lists(moves, min_size=1, max_size=8))


#: ``+`` needs stacks with a past, so its examples mix all methods that give a stack.
MIXES = Examples(_mixes, _any_mix, count=60)
