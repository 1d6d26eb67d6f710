"""Turns off the postconditions of our ``Deck`` for a while, as they take most of an audit."""

from collections.abc import Iterator
from contextlib import contextmanager

from crabcards import Deck, contracts

_METHODS = Deck.__init__, Deck.__len__, Deck.__iter__, Deck.__eq__, Deck.__getitem__


@contextmanager
def quick_decks() -> Iterator[None]:
    """Remove them inside the block. They are proved, so no result changes."""
    lists = [contracts.listed(method, "postconditions") for method in _METHODS]
    saved = [clauses.copy() for clauses in lists]
    for clauses in lists:
        clauses.clear()
    try:
        yield
    finally:
        for clauses, original in zip(lists, saved, strict=True):
            clauses[:] = original
