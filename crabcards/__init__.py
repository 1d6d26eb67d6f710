"""Crab Combat, a stack of playing cards and a suit count, all under contract.

The names below and those of :mod:`crabcards.testing` are public. Every other module may change.
"""

from crabcards.cards.fairness import Fairness, suit_fairness
from crabcards.cards.stack import Stack
from crabcards.cards.suits import Suit, count_suits, suit_of
from crabcards.combat.deck import Deck, Split
from crabcards.combat.errors import EndlessGameError, RoundLimitError
from crabcards.combat.games import play, play_recursive
from crabcards.combat.lines import parse_lines
from crabcards.combat.records import Outcome, Round
from crabcards.combat.reference import rounds
from crabcards.combat.steps import compute_score, play_a_round
from crabcards.combat.text import format_split, parse_split, read_split
from crabcards.errors import InputError

__version__ = "1.0.0"

__all__ = [
    "Deck",
    "EndlessGameError",
    "Fairness",
    "InputError",
    "Outcome",
    "Round",
    "RoundLimitError",
    "Split",
    "Stack",
    "Suit",
    "compute_score",
    "count_suits",
    "format_split",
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
