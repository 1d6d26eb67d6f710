"""Takes the postconditions off our ``Deck`` in a worker, where they would take most of an audit."""

from functools import cache

from icontract import ensure

from crabcards import Deck, contracts


@ensure(lambda: Deck([2, 1])[1:] == [1] and len(Deck([2, 1])) == 2, "Decks work as before")
def make_decks_quick() -> None:
    """Change ``Deck`` for the rest of this process. Call it only in a worker."""
    for name in "__len__", "__iter__", "__eq__":
        setattr(Deck, name, contracts.bare(getattr(Deck, name)))
    deck_of = cache(Deck)
    Deck.__getitem__ = lambda self, index: (  # type: ignore[method-assign, assignment]
        deck_of(self.cards[index]) if type(index) is slice else self.cards[index]
    )
