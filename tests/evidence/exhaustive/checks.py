"""The registered exhaustive checks. The contracts are on, and they are the assertions."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, islice, product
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
from crabcards.cards.names import BLACK, CARDS, RED, spellings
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
        "in both games on all splits of up to 6 cards",
        ("play_a_round", "play", "play_recursive", "compute_score", "Round", "Outcome"),
        lambda: chain(all_splits(6), all_splits(6, lowest=0)),
        2 * 4_166,
        both_games,
    ),
    "splits of 7": Exhaustive(
        "in both games on all splits of 7 cards",
        (),
        lambda: islice(all_splits(7), 4_166, None),
        30_240,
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
    "names": Exhaustive("all 52 cards", ("spellings",), lambda: CARDS, 52, spellings),
    "full": Exhaustive(
        "its only call", ("Stack.full",), lambda: [CARDS], 1, lambda _: Stack.full()
    ),
}
