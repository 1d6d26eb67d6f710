"""Hypothesis strategies that build valid values outright, and so reject nothing."""

from collections.abc import Sequence
from typing import TypeVar

from hypothesis import strategies as st
from icontract import require

from crabcards import Deck, Split, Stack
from crabcards.cards.names import CARDS
from crabcards.combat.text import MAX_CARDS
from crabcards.combat.words import position

T = TypeVar("T")


def _sizes(least: int, most: int) -> st.SearchStrategy[int]:
    """Spread sizes evenly, as lists are short if left alone, and give the largest one in nine."""
    return st.integers(least, most + (most - least) // 8).map(lambda size: min(size, most))


@st.composite
def _picks(draw: st.DrawFn, items: Sequence[T], size: int) -> list[T]:
    left = list(items)
    return [left.pop(draw(st.integers(0, len(left) - 1))) for _ in range(size)]


@st.composite
def _cards(draw: st.DrawFn, least: int, most: int, max_card: int | None) -> list[int]:
    size = draw(_sizes(least, most))
    # Only cards that are low for their number start sub-games, so draw those often.
    ceiling = draw(st.sampled_from([None, size - 1, size, size + 2, 2 * size + 10]))
    if ceiling is None or (max_card is not None and ceiling > max_card):
        ceiling = max_card
    if ceiling is not None and ceiling <= 100 * size:
        return draw(_picks(range(ceiling + 1), size))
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
    return _cards(min_size, max_size, max_card).map(Deck)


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

    def cut(cards: list[int]) -> st.SearchStrategy[Split]:
        places = st.integers(margin, len(cards) - margin) | st.just(len(cards) // 2)
        return places.map(lambda at: Split(Deck(cards[:at]), Deck(cards[at:])))

    return _cards(max(min_size, 2 * margin), max_size, max_card).flatmap(cut)


def card_names() -> st.SearchStrategy[str]:
    """Generate the 52 names that :class:`~crabcards.Stack` accepts. They shrink to ``'2C'``."""
    return st.sampled_from(CARDS)


@require(
    lambda min_size, max_size: 0 <= min_size <= max_size <= 52,
    "Sizes in order, up to 52",
    enabled=True,
)
def stacks(*, min_size: int = 0, max_size: int = 52) -> st.SearchStrategy[Stack]:
    """Generate stacks, a new one each time."""
    return _sizes(min_size, max_size).flatmap(lambda size: _picks(CARDS, size)).map(Stack)


@require(lambda max_size: 2 <= max_size <= MAX_CARDS, "A deal that can be read", enabled=True)
@require(lambda min_size, max_size: 0 <= min_size <= max_size, "Sizes in order", enabled=True)
def input_texts(*, min_size: int = 0, max_size: int = 50) -> st.SearchStrategy[str]:
    """Generate texts that :func:`~crabcards.parse_split` reads. They shrink to the tidy layout."""
    return splits(min_size=min_size, max_size=max_size).flatmap(texts_of)


@st.composite
def texts_of(draw: st.DrawFn, split: Split) -> str:
    """Write ``split`` in one of the ways that people do."""

    def one_of(*choices: str) -> str:
        return draw(st.sampled_from(choices))

    sections = [
        one_of("Player {}:", "player {}", " PLAYER{} :", "Player {}'s deck:").format(player)
        + one_of("\n", " ", "\t \n\n")
        + one_of("\n", " ", ",", ", ", " \n\n  ").join(map(str, cards))
        for player, cards in enumerate(position(split), start=1)
    ]
    title = one_of("", "Day 22\n", "\n2020-12-22\n\n", "Player 1 vs Player 2\n")
    text = title + one_of("\n\n", "\n").join(draw(st.permutations(sections))) + one_of("\n", "")
    return one_of("", "\ufeff") + text.replace("\n", one_of("\n", "\r\n", "\r"))


st.register_type_strategy(Deck, decks())
# Most uses of a split need a game that is not over, so an empty deck is rare.
st.register_type_strategy(Split, st.integers(0, 5).flatmap(lambda n: splits(allow_empty=n == 5)))
st.register_type_strategy(Stack, stacks())
