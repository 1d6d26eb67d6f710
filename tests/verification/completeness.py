"""Offers the postconditions every rearrangement of the cards as a result, and counts the takers."""

from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple

from crabcards import Stack, play_a_round
from crabcards import contracts as clauses
from crabcards.combat.words import pool
from crabcards.testing import all_splits
from tests.support import split
from tests.verification.exhaustive import colour_patterns


class Study(NamedTuple):
    function: Callable
    bound: str
    #: Yields the arguments of each call, and its candidates as the values after the call.
    calls: Callable
    #: The postconditions that the specification states as conditions or as a law.
    specified: tuple[str, ...]


def _heaps(cards, count, build):
    """Give every way to lay out the cards as so many ordered heaps."""
    for order in permutations(cards):
        for cuts in combinations_with_replacement(range(len(order) + 1), count - 1):
            ends = zip((0, *cuts), (*cuts, len(order)), strict=True)
            yield build(*(order[low:high] for low, high in ends))


@cache
def _stack(cards, role):
    return Stack(cards)


def _rounds():
    results = cache(lambda cards: [{"result": each} for each in _heaps(cards, 2, split)])
    for deal in all_splits(5):
        yield {"split": deal}, results(frozenset(pool(deal)))


def _draws():
    def after(drawn, left):
        return {"result": _stack(drawn, "drawn"), "self": _stack(left, "left")}

    for size in range(6):
        cards = tuple(Stack.full())[:size]
        for n in range(size + 1):
            yield {"self": Stack(cards), "n": n}, _heaps(cards, 2, after)


def _deals():
    def after(red, black, left, discarded):
        return {
            "result": (_stack(red, "red"), _stack(black, "black")),
            "self": _stack(left, "left"),
        }

    for cards in colour_patterns(4):
        # The order of the discarded cards is no part of the result.
        distinct = {repr(each): each for each in _heaps(cards, 4, after)}
        yield {"self": Stack(cards)}, distinct.values()


STUDIES = [
    Study(
        play_a_round,
        "splits of up to 5 cards",
        _rounds,
        (
            "Either lost or won two cards",
            "Only the prefix and the suffix of the deck 1 change",
            "Only the prefix and the suffix of the deck 2 change",
            "No new cards",
        ),
    ),
    Study(Stack.draw, "up to 5 cards, every n", _draws, ()),
    Study(
        Stack.deal,
        "colour patterns of up to 4 cards",
        _deals,
        ("No card is left", "The red/black law"),
    ),
]


class Count(NamedTuple):
    candidates: int
    by_specified: int
    by_all: int


def counts(study):
    """Give, for each call, how many candidates there are and how many are accepted."""
    every = clauses.postconditions(study.function)
    specified = [clause for clause in every if clause.description in study.specified]
    assert len(specified) == len(study.specified)
    found = []
    for arguments, candidates in study.calls():
        before = arguments | {"OLD": clauses.old_values(study.function, arguments)}
        offered = [before | candidate for candidate in candidates]
        weakly = [values for values in offered if not clauses.first_broken(specified, values)]
        fully = [values for values in weakly if not clauses.first_broken(every, values)]
        found.append(Count(len(offered), len(weakly), len(fully)))
    return found
