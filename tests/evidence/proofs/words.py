"""The words in which the clauses of Combat are written."""

from crabcards.combat import words
from tests.evidence.proofs.rules import is_over, is_valid, size
from tests.evidence.proofs.theorem import decks
from tests.evidence.prover.language import Proof, given

A_SPLIT = given(lambda split: is_valid(decks(split)), "A split")
NOT_OVER = given(lambda split: not is_over(decks(split)), "Both players have a card")
A_PLAYER = given(lambda player: player in (1, 2), "A player")
A_WINNER = given(lambda winner: winner in (1, 2), "A player")

Proof(words.position)
Proof(words.sizes, A_SPLIT)
Proof(words.gains, given(lambda new: is_valid(decks(new)), "A split"))
Proof(words.pool)
Proof(words.hand, A_PLAYER)
Proof(words.top, A_PLAYER, given(lambda split, player: decks(split)[player - 1], "A card"))
Proof(words.opponent, A_PLAYER)
Proof(words.holder, given(lambda split, card: card in decks(split)[0] + decks(split)[1], "In play"))
Proof(words.higher, A_SPLIT, NOT_OVER)
Proof(words.trick, A_SPLIT, NOT_OVER, A_WINNER)
Proof(words.can_recurse, A_SPLIT, NOT_OVER)
Proof(words.favourite, A_SPLIT, given(lambda split: size(decks(split)) > 0, "A card"))
