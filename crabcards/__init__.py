"""Crab Combat, a stack of playing cards and a suit count, all under contract.

The names below and those of :mod:`crabcards.testing` are public. Every other module may change.

For pytest, which would take this package for one of its plugins: PYTEST_DONT_REWRITE
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from crabcards.combat.deck import Deck, Split
from crabcards.combat.errors import EndlessGameError, RoundLimitError
from crabcards.combat.games import game_length, play, play_recursive
from crabcards.combat.lines import parse_lines
from crabcards.combat.records import Outcome, Round
from crabcards.combat.reference import rounds
from crabcards.combat.steps import compute_score, play_a_round
from crabcards.combat.text import format_split, parse_split, read_split
from crabcards.contracts import ensure
from crabcards.errors import InputError

if TYPE_CHECKING:
    from crabcards.cards.card import Card, Rank
    from crabcards.cards.fairness import Fairness, suit_fairness
    from crabcards.cards.stack import Stack
    from crabcards.cards.suits import Suit, count_suits, suit_of
else:
    # Contracts take time to attach, and `crabcards combat` should not wait for those of the cards.
    @ensure(lambda name, result: result.__name__ == name, "The function or class of that name")
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        for module in "card", "fairness", "stack", "suits":
            found = vars(import_module(f"crabcards.cards.{module}"))
            globals().update({each: found[each] for each in __all__ if each in found})
        return globals()[name]

    @ensure(lambda result: set(result) >= set(__all__), "Every public name")
    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = "2.0.0"

__all__ = [
    "Card",
    "Deck",
    "EndlessGameError",
    "Fairness",
    "InputError",
    "Outcome",
    "Rank",
    "Round",
    "RoundLimitError",
    "Split",
    "Stack",
    "Suit",
    "compute_score",
    "count_suits",
    "format_split",
    "game_length",
    "parse_lines",
    "parse_split",
    "play",
    "play_a_round",
    "play_recursive",
    "read_split",
    "rounds",
    "suit_fairness",
    "suit_of",
]

# If Hypothesis comes after us, it does the same through our entry point.
if sys.modules.get("hypothesis") is not None:
    import_module("crabcards.samples.our_types")
