"""Ways to see the cards in a deck or a stack of theirs. Each may raise ``TheirError``."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from itertools import islice
from typing import Any, TypeAlias

from crabcards.cards.names import CARDS
from crabcards.running.boundary import Raised, TheirError, call_theirs, result_of

#: Gives the cards of their deck or stack, from the top.
Reader: TypeAlias = Callable[[Any], list[Any]]

# Far more than any case has, so that an endless iterator is a wrong result and not a hang.
_MOST_CARDS = 1000
# Wider than the 52 names, so that a wrong name is seen and not skipped.
_CARD_NAME = re.compile(r"\b\w{1,2}[CDHS]\b")


def by_iterating(deck: Any) -> list[Any]:
    """Read a deck by iterating over it."""
    return result_of(lambda: list(islice(deck, _MOST_CARDS)))


def by_its_cards(deck: Any) -> list[Any]:
    """Read a deck through its attribute ``cards``."""
    return result_of(lambda: list(islice(deck.cards, _MOST_CARDS)))


def by_str(stack: Any) -> list[str]:
    """Read a stack from its ``str``, whatever stands between the cards."""
    return _CARD_NAME.findall(result_of(lambda: str(stack)))


def by_repr(stack: Any) -> list[str]:
    """Read a stack from its ``repr``, whatever stands between the cards."""
    return _CARD_NAME.findall(result_of(lambda: repr(stack)))


def _attributes_of(stack: Any) -> list[Any]:
    slots = result_of(lambda: getattr(stack, "__slots__", ()))
    names = [slots] if isinstance(slots, str) else slots
    in_slots = result_of(lambda: [getattr(stack, name, None) for name in names])
    return result_of(lambda: list(getattr(stack, "__dict__", {}).values())) + in_slots


def by_attributes(stack: Any) -> list[str]:
    """Read a stack from the first of its attributes that holds cards."""
    attributes = _attributes_of(stack)
    # A text beside a list may be a stale copy of it.
    if any(isinstance(attribute, list | deque) for attribute in attributes):
        attributes = [attribute for attribute in attributes if not isinstance(attribute, str)]
    for attribute in attributes:
        if cards := by_repr(attribute):
            return cards
    return []


def by_drawing(stack: Any) -> list[str]:
    """Read a stack by drawing the cards of a copy, one at a time."""
    rest = result_of(lambda: deepcopy(stack))
    cards: list[str] = []
    while len(cards) <= len(CARDS):
        drawn = call_theirs(lambda: rest.draw(1))
        if isinstance(drawn, Raised):
            break
        seen = by_attributes(drawn) or by_str(drawn) + by_repr(drawn)
        if not seen:
            break
        cards.append(seen[0])
    return cards


def by_vote(readers: Sequence[Reader]) -> Reader:
    """Return a reader that asks these until two agree. If none do, the last that works wins."""
    return partial(_ask_in_turn, readers)


def _ask_in_turn(readers: Sequence[Reader], stack: Any) -> list[Any]:
    readings: list[list[Any]] = []
    for reader in readers:
        try:
            cards = reader(stack)
        except TheirError:
            continue
        if cards in readings:
            return cards
        readings.append(cards)
    # If none works, the first one raises again.
    return readings[-1] if readings else readers[0](stack)
