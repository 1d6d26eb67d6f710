"""No clause is noise: each postcondition and invariant fails on some wrong result, readably."""

from contextlib import suppress
from itertools import permutations
from types import SimpleNamespace

import pytest
from icontract._represent import generate_message

from crabcards import Deck, Stack, Suit
from crabcards import contracts as clauses
from tests.contracts.calling import call
from tests.contracts.generation import sample
from tests.contracts.package import CONTRACTED, clauses_of
from tests.support import split

_STACK = Stack(["AS"])
_DEAL = split([2, 5, 6], [1, 7])


def _self(**attributes):
    return {"self": SimpleNamespace(**attributes)}


# Mixing up the values of two calls falsifies most clauses. These need a value that no call gives.
WRONG = {
    ("Deck", "No negative cards"): _self(cards=(-1,)),
    ("Deck", "Unique cards"): _self(cards=(1, 1)),
    ("Split", "No overlapping cards"): _self(deck1=Deck([1]), deck2=Deck([1])),
    ("Stack", "Only the 52 cards"): _self(_cards=("1S",)),
    ("Stack", "Unique cards"): _self(_cards=("AS", "AS")),
    ("Round", "Rounds count from 1"): _self(round=0),
    ("Round", "Game 1 is outermost, and a sub-game is numbered after its parents"): _self(
        game=2, depth=0
    ),
    ("Round", "Both players have a card"): _self(split=split([1], [])),
    ("Round", "Player 1 or player 2 wins"): _self(winner=0),
    ("Round", "Without a sub-game, the higher card wins"): _self(
        split=_DEAL, winner=2, by_sub_game=False
    ),
    ("Round", "A sub-game needs enough cards"): _self(split=split([2], [1]), by_sub_game=True),
    ("Outcome", "Player 1 wins unless out of cards"): _self(split=_DEAL, winner=2),
    ("Outcome", "Only a repetition leaves both players with cards"): _self(
        split=_DEAL, by_repetition=False
    ),
    ("Outcome", "The score is that of the winner's deck"): _self(split=_DEAL, winner=1, score=0),
    ("Fairness", "No p-value from too few deals"): _self(p_value=0.5, expected=4.75),
    ("Fairness", "The p-value is the chi-square tail for 3 degrees of freedom"): _self(
        p_value=0.5, statistic=3.0
    ),
    ("compute_score", "No negative score"): {"result": -1},
    ("count_suits", "All four suits, in order"): {"result": {Suit.CLUBS: 1}},
    ("count_suits", "No negative count"): {"result": {Suit.CLUBS: -1}},
    ("plain", "One line without control characters"): {"result": "\x1b"},
    ("phrases", "Each phrase is one word, or two around 'of'"): {"result": ["AS KH"]},
    ("format_split", "One card a line, and one blank line between the decks"): {
        "result": "Player 1:\n1\nPlayer 2:\n2\n"
    },
    ("parse_split", "Two decks, of at most 10,000 cards in all"): {"result": split([1], [])},
    ("read_split", "Both players have a card"): {"result": split([1], [])},
    ("read_text", "At most 1 MB"): {"result": "1" * (2**20 + 1)},
    ("read_text", "Text, not binary data"): {"result": "\0"},
    ("check", "Something was checked"): {"result": ()},
    ("Stack.full", "All 52 cards, by suit and then by rank"): {"result": _STACK},
    ("Stack.draw", "A new stack"): {"self": _STACK, "result": _STACK},
    ("Stack.shuffled", "A new stack"): {"self": _STACK, "result": _STACK},
    ("Stack.__add__", "A new stack"): {"self": Stack([]), "other": _STACK, "result": _STACK},
    ("Stack.deal", "Two new stacks"): {"self": Stack([]), "result": (_STACK, _STACK)},
    ("Stack.deal", "No card is left"): {"self": _STACK},
}


def _mixed_up(name):
    """Yield the values of one generated call, with one of them taken from another call."""
    function = CONTRACTED[name]
    calls = []
    for arguments in sample(name, 40):
        values = clauses.named(function, ()) | arguments
        old = clauses.old_values(function, values)
        result = call(function, arguments)
        calls.append(values | {"OLD": old, "self" if "__init__" in name else "result": result})
    for first, second in permutations(calls, 2):
        yield from (first | {key: second[key]} for key in first)


def _fails(clause, values):
    with suppress(Exception):  # Values that do not belong together may not even be comparable.
        return not clauses.apply(clause.condition, values)


@pytest.mark.parametrize("name", CONTRACTED)
def test_each_clause_can_fail(name):
    claims = [clause for kind, clause in clauses_of(CONTRACTED[name]) if kind != "requires"]
    open_claims = [clause for clause in claims if (name, clause.description) not in WRONG]
    mixed = list(_mixed_up(name)) if open_claims else []
    for clause in claims:
        candidates = mixed if clause in open_claims else [WRONG[name, clause.description]]
        wrong = next((values for values in candidates if _fails(clause, values)), None)
        assert wrong, clause.description
        assert f"{clause.description}: " in generate_message(clause, wrong)
