"""Every small deal, smallest first."""

from collections.abc import Iterator
from itertools import permutations

from crabcards import Deck, Split
from crabcards.contracts import require


@require(lambda lowest: lowest >= 0, "No negative cards", enabled=True)
@require(lambda max_size: max_size >= 0, "No negative size", enabled=True)
def all_splits(max_size: int, *, lowest: int = 1) -> Iterator[Split]:
    """Yield every split of up to ``max_size`` consecutive cards in which both players have one.

    There are n! (n - 1) splits of n cards, and the smaller ones come first.

    >>> list(all_splits(2, lowest=9))
    [Split(Deck([9]), Deck([10])), Split(Deck([10]), Deck([9]))]
    """
    for size in range(2, max_size + 1):
        for cards in permutations(range(lowest, lowest + size)):
            for cut in range(1, size):
                yield Split(Deck(cards[:cut]), Deck(cards[cut:]))
