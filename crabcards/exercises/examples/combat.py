"""The examples for ``Split`` and the functions of Crab Combat."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from crabcards import Deck, Split, format_split
from crabcards.combat.lines import filled
from crabcards.combat.words import pool
from crabcards.contracts import ensure
from crabcards.exercises.examples.decks import small_decks
from crabcards.exercises.examples.example import Arguments, Examples
from crabcards.samples.chosen import chosen
from crabcards.samples.small import ends
from crabcards.samples.small_splits import all_splits

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_DECKS = [Deck([]), Deck([1]), Deck([0]), Deck([2, 10]), Deck([10, 1])]
_GAMES_THAT_ARE_OVER = [Split(Deck([]), Deck([1])), Split(Deck([1]), Deck([]))]
_FORBIDDEN_LINES = [
    ["Player 1:", "1", "Player 2:"],
    ["", "Player 1:", "1", "Player 2:", "2"],
    ["Player 1:", "1", "2", "3"],
    ["Player 1:", "-1", "Player 2:", "2"],
]


def _small_splits() -> list[Split]:
    splits = [
        *all_splits(5),
        *all_splits(4, lowest=0),
        *all_splits(4, lowest=9),  # 9 and 10 are the lowest cards that compare differently as text.
        *all_splits(3, lowest=1000),
    ]
    return sorted(splits, key=lambda split: len(pool(split)))


def _games() -> list[Arguments]:
    returning = [Split(Deck(one), Deck(two)) for one, two in chosen("returning")]
    splits = [*filter(ends, _small_splits()), *_GAMES_THAT_ARE_OVER, *returning]
    return [(split,) for split in splits]


def _long_games() -> list[Arguments]:
    return [(Split(Deck(one), Deck(two)),) for one, two in chosen("long")]


@ensure(
    lambda result: (
        any(lines[-1] == "Player 2:" for (lines,) in result)
        and any(lines[1] == "Player 2:" for (lines,) in result)
    ),
    "For each player, some text gives that player no cards",
)
def _lines() -> list[Arguments]:
    texts = []
    for count in 3, 4:
        for rest in product(["1", "Player 2:", "", "10", "0"], repeat=count):
            if rest.count("Player 2:") == 1:
                texts.append(["Player 1:", *rest])
    return [(lines,) for lines in texts + _FORBIDDEN_LINES]


def _any_pair_of_decks() -> SearchStrategy[Arguments]:
    from crabcards.samples.strategies import splits

    return splits(allow_empty=True).map(lambda split: (split.deck1, split.deck2))


def _any_split() -> SearchStrategy[Arguments]:
    from crabcards.samples.strategies import splits

    return (splits() | splits(min_size=50)).map(lambda split: (split,))


def _any_game() -> SearchStrategy[Arguments]:
    from crabcards.samples.strategies import splits

    return (splits() | splits(min_size=50)).filter(ends).map(lambda split: (split,))


def _any_deck() -> SearchStrategy[Arguments]:
    from crabcards.samples.strategies import decks

    return (decks() | decks(min_size=50)).map(lambda deck: (deck,))


def input_lines() -> SearchStrategy[list[str]]:
    """Return a strategy for the lines of a deal, with blank ones anywhere below the first."""
    from hypothesis import strategies as st

    from crabcards.samples.strategies import splits

    @st.composite
    def with_blank_lines(draw: st.DrawFn) -> list[str]:
        lines = filled(format_split(draw(splits())).splitlines())
        for place in draw(st.lists(st.integers(1, len(lines)), max_size=3)):
            lines.insert(place, "")
        return lines

    return with_blank_lines()


def _any_lines() -> SearchStrategy[Arguments]:
    return input_lines().map(lambda lines: (lines,))


PAIRS_OF_DECKS = Examples(lambda: product(_DECKS, repeat=2), _any_pair_of_decks, count=40)
ROUNDS = Examples(
    lambda: [(split,) for split in _small_splits() + _GAMES_THAT_ARE_OVER], _any_split, count=60
)
GAMES = Examples(_games, _any_game, count=25)
LONG_GAMES = Examples(_long_games)
SCORES = Examples(lambda: [(deck,) for deck in small_decks()], _any_deck, count=40)
INPUT_LINES = Examples(_lines, _any_lines, count=40)
