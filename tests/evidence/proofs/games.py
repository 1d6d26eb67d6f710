"""For every deal, the public games end as the rules do, and so as the reference does."""

from itertools import count

from crabcards import (
    EndlessGameError,
    Outcome,
    RoundLimitError,
    game_length,
    play,
    play_recursive,
)
from crabcards.combat.meter import Meter
from tests.evidence.proofs.laws import cycles, went_on
from tests.evidence.proofs.rules import at, is_over, lasts, stops
from tests.evidence.proofs.steps import A_SPLIT, NOT_OVER, decks, one_card_a_round
from tests.evidence.prover.language import Proof, at_end, before, given, gives, raises


def _the_loser_runs_out(split, recursive, lead_in, period):
    deal = decks(split)
    lasts(deal, recursive, lead_in)
    stops(deal, recursive, lead_in - 1), at(deal, recursive, 0)
    went_on(deal, recursive, lead_in), one_card_a_round(deal, recursive, lead_in)
    cycles(deal, recursive, lead_in, period)


def _with_the_callers_limit(max_rounds, limit):
    assert limit == max_rounds


A_GAME = (
    A_SPLIT,
    NOT_OVER,
    given(lambda max_rounds: max_rounds >= 0, "A limit"),
    before(Meter.__init__, _with_the_callers_limit),
)
IS_ENDLESS = raises(
    EndlessGameError,
    lambda split, error: (
        error.start == split and cycles(decks(split), False, error.rounds, error.period)
    ),
    "Only if the deal cycles",
)


def ends_in(split, r, final):
    """The rules end the game in the position ``final``."""
    return any(lasts(decks(split), r, n) and at(decks(split), r, n) == final for n in count())


Proof(
    play,
    *A_GAME,
    IS_ENDLESS,
    gives(lambda split, result: ends_in(split, False, decks(result)), "Ends as the rules do"),
    passes=[RoundLimitError],
)
Proof(
    play_recursive,
    *A_GAME,
    gives(lambda split, result: ends_in(split, True, decks(result.split)), "Ends as the rules do"),
    passes=[RoundLimitError],
    covers=(Outcome,),
)
Proof(
    game_length,
    *A_GAME,
    at_end(_the_loser_runs_out),
    IS_ENDLESS,
    raises(EndlessGameError, lambda recursive: not recursive, "Only a classic game is endless"),
    gives(lambda split, recursive, result: lasts(decks(split), recursive, result), "By the rules"),
    gives(
        lambda split, recursive, result: recursive or is_over(at(decks(split), False, result)),
        "A classic game that returns is not endless",
    ),
    passes=[RoundLimitError],
)
