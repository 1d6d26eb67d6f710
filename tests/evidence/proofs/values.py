"""A deck and a split: building, comparing, indexing and adding them."""

from crabcards import Deck, Split
from tests.evidence.proofs.rules import Cards, is_deck, is_valid
from tests.evidence.proofs.theorem import THEOREM
from tests.evidence.prover.language import Proof, given

A_DECK = given(lambda self: is_deck(self.cards), "A deck")

Proof(
    Deck.__init__,
    given(lambda cards: is_deck(cards), "Distinct cards, none negative"),
    *THEOREM["Deck.__init__"],
    takes={"cards": Cards | list[int]},
    covers=(Deck,),
)
Proof(Deck.__len__, A_DECK, *THEOREM["Deck.__len__"])
Proof(Deck.__iter__)
Proof(Deck.__eq__, *THEOREM["Deck.__eq__"], takes={"other": Deck | list[int] | object})
Proof(Deck.__getitem__, A_DECK, *THEOREM["Deck.__getitem__"])
Proof(
    Deck.__add__,
    given(lambda self, other: is_valid((self.cards, other.cards)), "Two decks"),
    *THEOREM["Deck.__add__"],
)
Proof(
    Split.__init__,
    given(lambda deck1, deck2: is_valid((deck1.cards, deck2.cards)), "Two decks"),
    *THEOREM["Split.__init__"],
    covers=(Split,),
)
