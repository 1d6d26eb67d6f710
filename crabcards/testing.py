"""Strategies for the library's values, and a checker for other people's implementations."""

from importlib.util import find_spec

if find_spec("hypothesis") is None:
    raise ModuleNotFoundError(
        "crabcards.testing needs Hypothesis: install crabcards[testing],"
        " or run: pip install hypothesis",
        name="hypothesis",
    )

from crabcards.checker.python.files import check
from crabcards.generation.small_splits import all_splits
from crabcards.generation.strategies import card_names, decks, input_texts, splits, stacks

__all__ = ["all_splits", "card_names", "check", "decks", "input_texts", "splits", "stacks"]
