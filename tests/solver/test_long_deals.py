"""The stored deals of real length."""

import pytest

from crabcards import compute_score, game_length, play, play_recursive
from crabcards.solver.scores import long_deals
from tests.solver.choose_long_deals import PlainGame, score_of
from tests.solver.runs import (
    ONE,
    TWO,
)
from tests.support import ROOT, python, split

pytestmark = pytest.mark.usefixtures("without_replay")
LADDER = long_deals("ladder")


@pytest.mark.slow
def test_the_stored_answers_are_the_engines():
    # A fresh interpreter has no slow clauses, which would check each of a million rounds.
    done = python("-c", f"import {__name__} as tests; tests.compare_with_the_engine()", cwd=ROOT)
    assert (done.returncode, done.stderr) == (0, "")


def compare_with_the_engine():
    for long_deal in LADDER + long_deals("capped"):
        deal = split(*long_deal.deal)
        classic, recursive = play(deal), play_recursive(deal)
        classic_score = compute_score(max(classic.deck1, classic.deck2, key=len))
        assert long_deal.scores == {ONE: classic_score, TWO: recursive.score}
        assert long_deal.rounds[ONE] == game_length(deal)
        assert not recursive.by_repetition


@pytest.mark.slow
def test_the_ladder_is_as_long_and_as_hard_as_it_says():
    games = [PlainGame(long_deal.deal) for long_deal in LADDER]
    assert [(score_of(game.decks), game.rounds) for game in games] == [
        (long_deal.scores[TWO], long_deal.rounds[TWO]) for long_deal in LADDER
    ]
    assert max(game.longest for game in games) > 190_000
    assert max(game.outermost for game in games) > 2_000


def test_the_ladder_starts_with_its_longest_classic_game_and_ends_beyond_a_million_rounds():
    assert LADDER[0].rounds[ONE] == max(long_deal.rounds[ONE] for long_deal in LADDER) > 2_000
    assert LADDER[-2].rounds[TWO] > 1_000_000
