"""A deck and a split: building, comparing, indexing and adding them."""

from crabcards import Deck, Split
from tests.evidence.proofs.rules import is_deck, is_valid
from tests.evidence.proofs.theorem import prove_theorem
from tests.evidence.prover.language import Proof, given

A_DECK = given(lambda self: is_deck(self.cards), "A deck")

prove_theorem(
    Deck.__init__,
    given(lambda cards: is_deck(cards), "Distinct cards, none negative"),
    covers=(Deck,),
)
prove_theorem(Deck.__len__, A_DECK)
Proof(Deck.__iter__)
prove_theorem(Deck.__eq__)
prove_theorem(Deck.__getitem__, A_DECK)
prove_theorem(
    Deck.__add__,
    given(lambda self, other: is_valid((self.cards, other.cards)), "Two decks"),
)
prove_theorem(
    Split.__init__,
    given(lambda deck1, deck2: is_valid((deck1.cards, deck2.cards)), "Two decks"),
    covers=(Split,),
)
