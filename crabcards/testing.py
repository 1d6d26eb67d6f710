"""Strategies, tests generated from contracts, and the checker for other people's code."""

# First, since it says what to install if Hypothesis cannot be imported.
from crabcards.generation import requirements  # noqa: F401

# isort: split
from crabcards.checker.audits import audit
from crabcards.checker.files import check
from crabcards.generation.small_splits import all_splits
from crabcards.generation.strategies import (
    card_names,
    cards,
    decks,
    input_texts,
    ranks,
    splits,
    stacks,
)
from crabcards.generation.tests import generated_tests

__all__ = [
    "all_splits",
    "audit",
    "card_names",
    "cards",
    "check",
    "decks",
    "generated_tests",
    "input_texts",
    "ranks",
    "splits",
    "stacks",
]
