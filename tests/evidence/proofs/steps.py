"""The steps of the rules, and the score."""

from itertools import accumulate

from crabcards import compute_score, play_a_round
from crabcards.combat.steps import award_round, deal_sub_game
from tests.evidence.proofs.laws import unfold
from tests.evidence.proofs.rules import (
    CLASSIC,
    RECURSIVE,
    awarded,
    first_takes,
    is_deck,
    recurses,
    score_above,
    sub_game,
)
from tests.evidence.proofs.theorem import decks, prove_theorem
from tests.evidence.proofs.words import A_SPLIT, A_WINNER, NOT_OVER
from tests.evidence.prover.language import Proof, at_start, given, gives, invariant

prove_theorem(
    play_a_round,
    A_SPLIT,
    NOT_OVER,
    at_start(lambda split: unfold(first_takes(decks(split), CLASSIC))),
)
Proof(
    award_round,
    A_SPLIT,
    NOT_OVER,
    A_WINNER,
    gives(
        lambda split, winner, result: decks(result) == awarded(decks(split), winner == 1), "Awarded"
    ),
)
Proof(
    deal_sub_game,
    A_SPLIT,
    NOT_OVER,
    given(lambda split: recurses(decks(split), RECURSIVE), "Enough cards"),
    gives(lambda split, result: decks(result) == sub_game(decks(split)), "The rules' sub-game"),
)
prove_theorem(
    compute_score,
    given(lambda deck: is_deck(deck.cards), "A deck"),
    invariant(
        lambda deck, weight, turn: weight == len(deck.cards) - turn, "The next card's weight"
    ),
    invariant(
        lambda deck, score, weight, turn: (
            score == sum(tuple(accumulate(deck.cards))[:turn]) + weight * sum(deck.cards[:turn])
        ),
        "The prefix sums so far, and the last of them once more for each card left",
    ),
    invariant(lambda score: score >= 0, "No negative score"),
    invariant(lambda deck, score, turn: score == score_above(deck.cards, turn), "The score so far"),
    gives(lambda deck, result: result == sum(accumulate(deck.cards)), "The sum of the prefix sums"),
)
