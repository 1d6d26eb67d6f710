"""For every deal, the public games end as the rules do, and so as the reference does."""

from crabcards import Outcome, game_length, play, play_recursive
from tests.evidence.proofs.cycles import one_card_a_round
from tests.evidence.proofs.laws import shows_its_winner, unfold, went_on
from tests.evidence.proofs.rules import RECURSIVE, at, cycles, lasts, stops
from tests.evidence.proofs.theorem import decks, prove_theorem
from tests.evidence.proofs.words import A_SPLIT, NOT_OVER
from tests.evidence.prover.language import at_end, given

A_GAME = A_SPLIT, NOT_OVER, given(lambda max_rounds: max_rounds >= 0, "A limit")


def _the_end_shows_the_winner(split, _lead_in, period):
    deal = decks(split)
    unfold(lasts(deal, RECURSIVE, _lead_in + period))
    unfold(cycles(deal, RECURSIVE, _lead_in, period))
    shows_its_winner(deal, _lead_in, _lead_in + period)


def _the_loser_runs_out(split, recursive, lead_in, period):
    deal = decks(split)
    unfold(lasts(deal, recursive, lead_in))
    unfold(stops(deal, recursive, lead_in - 1))
    unfold(at(deal, recursive, 0))
    went_on(deal, recursive, lead_in)
    one_card_a_round(deal, recursive, lead_in)
    unfold(cycles(deal, recursive, lead_in, period))


prove_theorem(play, *A_GAME)
prove_theorem(
    play_recursive,
    *A_GAME,
    at_end(_the_end_shows_the_winner),
    covers=(Outcome,),
)
prove_theorem(game_length, *A_GAME, at_end(_the_loser_runs_out))
