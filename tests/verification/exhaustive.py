"""The registered exhaustive checks. The contracts are on, and they are the assertions."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, product
from typing import NamedTuple

from crabcards import (
    EndlessGameError,
    Stack,
    compute_score,
    play,
    play_a_round,
    play_recursive,
    suit_of,
)
from crabcards.cards.names import BLACK, CARDS, RED
from crabcards.cards.odds import patterns_by_pile_size
from crabcards.testing import all_splits


class Exhaustive(NamedTuple):
    bound: str
    #: The functions and classes whose every postcondition and invariant the check evaluates.
    covers: tuple[str, ...]
    cases: Callable[[], Iterable]
    size: int
    run: Callable


def both_games(split):
    play_a_round(split)
    with suppress(EndlessGameError):
        compute_score(play(split).deck1)
    play_recursive(split)


def colour_patterns(most):
    for size in range(0, most + 1, 2):
        for colours in product([sorted(RED), sorted(BLACK)], repeat=size):
            yield [colour[place] for place, colour in enumerate(colours)]


CHECKS = {
    "splits": Exhaustive(
        "in both games on all splits of 1..n, up to n = 7",
        (
            *("play_a_round", "play", "play_recursive", "compute_score", "award_round"),
            *("Deck", "Deck.__init__", "Split", "Split.__init__", "Round", "Outcome"),
            *("deal_sub_game", "EndlessGameError.__init__"),
        ),
        lambda: chain(all_splits(7), all_splits(6, lowest=0)),
        34_406 + 4_166,
        both_games,
    ),
    "patterns": Exhaustive(
        "all colour patterns of up to 12 cards",
        ("Stack", "Stack.__init__", "Stack.deal"),
        lambda: colour_patterns(12),
        5_461,
        lambda cards: Stack(cards).deal(),
    ),
    "numbers": Exhaustive("all 52 numbers", ("suit_of",), lambda: range(1, 53), 52, suit_of),
    "odds": Exhaustive(
        "all 27 arguments", ("patterns_by_pile_size",), lambda: range(27), 27, patterns_by_pile_size
    ),
    "full": Exhaustive(
        "its only call", ("Stack.full",), lambda: [CARDS], 1, lambda _: Stack.full()
    ),
}
