"""The examples for the methods of ``Deck``."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations, product
from typing import TYPE_CHECKING

from crabcards import Deck
from crabcards.contracts import ensure
from crabcards.exercises.examples.example import Arguments, Examples, Written
from crabcards.samples.small import CARD_VALUES, telling_places

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

#: Gives the arguments of the calls to make on one deck.
CallsOn = Callable[[Deck], list[Arguments]]


def small_decks() -> list[Deck]:
    """Return every deck of up to three of four cards."""
    return [Deck(cards) for size in range(4) for cards in permutations(CARD_VALUES[:4], size)]


@ensure(
    lambda deck, result: all(-len(deck) <= index < len(deck) for _, index in result),
    "Each index is in the deck",
)
def _indexes(deck: Deck) -> list[Arguments]:
    from_the_top = telling_places(len(deck))
    from_the_bottom = [place - len(deck) for place in reversed(from_the_top)]
    return [(deck, index) for index in from_the_top + from_the_bottom]


def _slices(deck: Deck) -> list[Arguments]:
    ends = product([None, 0, 1, 2, -1, -2], [None, 0, 1, 2, -1, len(deck) + 1])
    parts = [slice(start, stop) for start, stop in ends]
    parts += [slice(None, None, -1), slice(None, None, 2)]
    return [(deck, part) for part in parts]


def _cuts(deck: Deck) -> list[Arguments]:
    return [(deck[:place], deck[place:]) for place in [*telling_places(len(deck)), len(deck)]]


def _comparisons(deck: Deck) -> list[Arguments]:
    cards = list(deck.cards)
    unused = max(cards, default=0) + 1
    places = telling_places(len(cards))
    others = [cards, cards[::-1], cards[:-1], cards[1:], [*cards, unused]]
    for place in places:
        others.append([*cards[:place], unused, *cards[place + 1 :]])
    for place in places[1:]:
        others.append([*cards[: place - 1], cards[place], cards[place - 1], *cards[place + 1 :]])
    pairs: list[Arguments] = []
    for other in others:
        pairs += [(deck, Deck(other)), (Deck(other), deck), (deck, other)]
    return [*pairs, (deck, None)]


def _on_each_size(calls_on: CallsOn, *more: Arguments) -> Iterator[Arguments]:
    for size in range(len(CARD_VALUES) + 1):
        yield from calls_on(Deck(CARD_VALUES[:size]))
    yield from more


def _on_any_deck(calls_on: CallsOn) -> SearchStrategy[Arguments]:
    from hypothesis.strategies import sampled_from

    from crabcards.samples.strategies import decks

    return decks(min_size=1).flatmap(lambda deck: sampled_from(calls_on(deck)))


def _examples(calls_on: CallsOn, *more: Arguments) -> Examples:
    """Make those calls on a deck of each small size and on generated ones, and ``more`` calls."""
    return Examples(partial(_on_each_size, calls_on, *more), partial(_on_any_deck, calls_on), 5)


# Python shares small integers, and equal literals. These cards are equal, and other objects.
_COMPUTED = Written("Deck(list(range(5000, 5002)))", Deck([5000, 5001]))
_LONGER = [CARD_VALUES[:4], CARD_VALUES[:5], CARD_VALUES]
_FORBIDDEN = [[1, 1], [-1]]

CONSTRUCTIONS = Examples(
    lambda: [(cards,) for cards in [*map(list, small_decks()), *_LONGER, *_FORBIDDEN]],
    partial(_on_any_deck, lambda deck: [(list(deck),)]),
    count=5,
)
ALONE = _examples(lambda deck: [(deck,)])
INDEXES = _examples(_indexes)
SLICES = _examples(_slices)
SUMS = _examples(_cuts, (Deck([1]), Deck([1])))
COMPARISONS = _examples(_comparisons, (_COMPUTED, Deck([5000, 5001])), (_COMPUTED, [5000, 5001]))
