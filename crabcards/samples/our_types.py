"""Importing this tells Hypothesis how to build our cards, decks, splits and stacks."""

from functools import partial
from typing import Any

from hypothesis import strategies as st

from crabcards import Card, Deck, Split, Stack
from crabcards.contracts import require

_OUR_TYPES = Card, Deck, Split, Stack


@require(lambda cls: cls in _OUR_TYPES, "One of our types", enabled=True)
def _strategy_for(cls: type, _asked_for: object) -> st.SearchStrategy[Any]:
    # Not before the first use, since Hypothesis may still be importing itself.
    from crabcards.samples.strategies import cards, decks, splits, stacks

    if cls is Card:
        return cards()
    if cls is Deck:
        return decks()
    if cls is Stack:
        return stacks()
    # Most uses of a split need a game that is not over, so an empty deck is rare.
    return st.integers(0, 5).flatmap(lambda roll: splits(allow_empty=roll == 5))


for _cls in _OUR_TYPES:
    st.register_type_strategy(_cls, partial(_strategy_for, _cls))
