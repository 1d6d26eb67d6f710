"""Hypothesis strategies that build valid values outright, and so reject nothing."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from hypothesis import strategies as st

from crabcards import Card, Deck, Rank, Split, Stack
from crabcards.cards.names import CARDS
from crabcards.combat.formats.passage import MAX_CARDS
from crabcards.combat.words import position
from crabcards.contracts import ensure, require
from crabcards.samples.texts import text_of

T = TypeVar("T")

# Hypothesis reads a function's source to make it a strategy, which takes longer than a draw.
_composite: Callable[..., Callable[..., st.SearchStrategy[Any]]] = cache(st.composite)


@cache  # It is asked for in each draw.
@require(lambda least, most: 0 <= least <= most, "Sizes in order", enabled=True)
def _sizes(least: int, most: int) -> st.SearchStrategy[int]:
    """Spread sizes evenly, as lists are short if left alone, and give the largest one in nine."""
    return st.integers(least, most + (most - least) // 8).map(lambda size: min(size, most))


@cache  # It is asked for once for each card.
def _below(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)


@ensure(lambda size, result: len(set(result)) == len(result) == size, "So many, each once")
@require(lambda items, size: 0 <= size <= len(items), "Enough to pick from", enabled=True)
def _picks(draw: st.DrawFn, items: Sequence[T], size: int) -> list[T]:
    left = list(items)
    return [left.pop(draw(_below(len(left)))) for _ in range(size)]


@ensure(
    lambda max_card, result: max_card is None or max(result, default=0) <= max(0, max_card),
    "No card is too high",
)
@ensure(
    lambda least, most, result: least <= len(set(result)) == len(result) <= most,
    "So many, each once",
)
def _cards(draw: st.DrawFn, least: int, most: int, max_card: int | None) -> list[int]:
    size = draw(_sizes(least, most))
    # Only cards that are low for their number start sub-games, so draw those often.
    ceiling = draw(st.sampled_from([None, size - 1, size, size + 2, 2 * size + 10]))
    if ceiling is None or (max_card is not None and ceiling > max_card):
        ceiling = max_card
    if ceiling is not None and ceiling <= 100 * size:
        return _picks(draw, range(ceiling + 1), size)
    cards: dict[int, None] = {}
    for _ in range(size):
        card = draw(st.integers(0, ceiling))
        while card in cards:  # Take the next free card, where a filter would reject this one.
            card = 0 if card == ceiling else card + 1
        cards[card] = None
    return list(cards)


@require(
    lambda max_size, max_card: max_card is None or max_size <= max_card + 1,
    "Enough distinct cards",
    enabled=True,
)
@require(lambda min_size, max_size: 0 <= min_size <= max_size, "Sizes in order", enabled=True)
def decks(
    *, min_size: int = 0, max_size: int = 50, max_card: int | None = None
) -> st.SearchStrategy[Deck]:
    """Generate decks of dense, sparse and huge cards. They shrink to few and low cards."""
    return _composite(_cards)(min_size, max_size, max_card).map(Deck)


@require(
    lambda max_size, max_card: max_card is None or max_size <= max_card + 1,
    "Enough distinct cards",
    enabled=True,
)
@require(
    lambda max_size, allow_empty: allow_empty or max_size >= 2,
    "Room for a card in each deck",
    enabled=True,
)
@require(lambda min_size, max_size: 0 <= min_size <= max_size, "Sizes in order", enabled=True)
def splits(
    *, min_size: int = 0, max_size: int = 50, max_card: int | None = None, allow_empty: bool = False
) -> st.SearchStrategy[Split]:
    """Generate splits, endless ones among them. The sizes count the cards of both decks.

    Each player has a card, unless ``allow_empty`` is set.
    """
    margin = 0 if allow_empty else 1
    pools = _composite(_cards)(max(min_size, 2 * margin), max_size, max_card)
    return pools.flatmap(lambda cards: _composite(_cut)(cards, margin))


@ensure(lambda margin, result: min(map(len, position(result))) >= margin, "Enough for each")
def _cut(draw: st.DrawFn, cards: list[int], margin: int) -> Split:
    at = draw(st.integers(margin, len(cards) - margin) | st.just(len(cards) // 2))
    return Split(Deck(cards[:at]), Deck(cards[at:]))


def card_names() -> st.SearchStrategy[str]:
    """Generate the 52 names that :class:`~crabcards.Stack` accepts. They shrink to ``'2C'``."""
    return st.sampled_from(CARDS)


def cards() -> st.SearchStrategy[Card]:
    """Generate the 52 cards. They shrink to ``'2C'``."""
    return card_names().map(Card)


def ranks() -> st.SearchStrategy[Rank]:
    """Generate the 13 ranks. They shrink to ``Rank.TWO``."""
    return st.sampled_from(Rank)


@require(
    lambda min_size, max_size: 0 <= min_size <= max_size <= 52,
    "Sizes in order, up to 52",
    enabled=True,
)
def stacks(*, min_size: int = 0, max_size: int = 52) -> st.SearchStrategy[Stack]:
    """Generate stacks, a new one each time."""
    return (
        _sizes(min_size, max_size).flatmap(lambda size: _composite(_picks)(CARDS, size)).map(Stack)
    )


@require(lambda max_size: 2 <= max_size <= MAX_CARDS, "A deal that can be read", enabled=True)
@require(lambda min_size, max_size: 0 <= min_size <= max_size, "Sizes in order", enabled=True)
def input_texts(*, min_size: int = 0, max_size: int = 50) -> st.SearchStrategy[str]:
    """Generate texts that :func:`~crabcards.parse_split` reads. They shrink to the tidy layout."""
    return splits(min_size=min_size, max_size=max_size).flatmap(_composite(text_of))
