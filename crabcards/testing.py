"""Strategies, tests generated from contracts, and the checker for other people's code."""

# First, since it says what to install if Hypothesis cannot be imported.
from crabcards.generation import requirements  # noqa: F401

# isort: split
from crabcards.audit.api import audit
from crabcards.exercises.check import check
from crabcards.generation.generated_tests import generated_tests
from crabcards.samples import our_types  # noqa: F401 (it registers them with Hypothesis)
from crabcards.samples.small_splits import all_splits
from crabcards.samples.strategies import (
    card_names,
    cards,
    decks,
    input_texts,
    ranks,
    splits,
    stacks,
)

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
