"""For every deal, the public games end as the rules do, and so as the reference does."""

from crabcards import Outcome, game_length, play, play_recursive
from tests.evidence.proofs.laws import shows_its_winner, went_on
from tests.evidence.proofs.rules import at, cycles, lasts, stops
from tests.evidence.proofs.steps import A_SPLIT, NOT_OVER, one_card_a_round
from tests.evidence.proofs.theorem import THEOREM, decks
from tests.evidence.prover.language import Proof, at_end, given

A_GAME = A_SPLIT, NOT_OVER, given(lambda max_rounds: max_rounds >= 0, "A limit")


def _the_end_shows_the_winner(split, _, period):
    deal, lead_in = decks(split), _
    lasts(deal, True, lead_in + period), cycles(deal, True, lead_in, period)
    shows_its_winner(deal, lead_in, lead_in + period)


def _the_loser_runs_out(split, recursive, lead_in, period):
    deal = decks(split)
    lasts(deal, recursive, lead_in)
    stops(deal, recursive, lead_in - 1), at(deal, recursive, 0)
    went_on(deal, recursive, lead_in), one_card_a_round(deal, recursive, lead_in)
    cycles(deal, recursive, lead_in, period)


Proof(play, *A_GAME, *THEOREM["play"])
Proof(
    play_recursive,
    *A_GAME,
    at_end(_the_end_shows_the_winner),
    *THEOREM["play_recursive"],
    covers=(Outcome,),
)
Proof(game_length, *A_GAME, at_end(_the_loser_runs_out), *THEOREM["game_length"])
