"""The stored deals of real length."""

import pytest

from crabcards import compute_score, game_length, play, play_recursive
from crabcards.samples.chosen import chosen, stored_result
from tests.solver.choose_long_deals import PlainGame, score_of
from tests.solver.runs import (
    ONE,
    TWO,
)
from tests.support import ROOT, python, split

pytestmark = pytest.mark.usefixtures("without_replay")
REALISTIC = chosen("realistic")
RESULTS = [stored_result(deal) for deal in REALISTIC]


@pytest.mark.slow
def test_the_stored_answers_are_the_engines():
    # A fresh interpreter has no slow clauses, which would check each of a million rounds.
    done = python("-c", f"import {__name__} as tests; tests.compare_with_the_engine()", cwd=ROOT)
    assert (done.returncode, done.stderr) == (0, "")


def compare_with_the_engine():
    for long_deal in REALISTIC + chosen("capped"):
        deal, stored = split(*long_deal), stored_result(long_deal)
        classic, recursive = play(deal), play_recursive(deal)
        classic_score = compute_score(max(classic.deck1, classic.deck2, key=len))
        assert stored.scores == {ONE: classic_score, TWO: recursive.score}
        assert stored.rounds[ONE] == game_length(deal)
        assert not recursive.by_repetition


@pytest.mark.slow
def test_the_games_are_as_long_and_as_hard_as_the_manual_says():
    games = [PlainGame(long_deal) for long_deal in REALISTIC]
    assert [(score_of(game.decks), game.rounds) for game in games] == [
        (stored.scores[TWO], stored.rounds[TWO]) for stored in RESULTS
    ]
    assert max(game.longest for game in games) > 190_000
    assert max(game.outermost for game in games) > 2_000


def test_the_longest_classic_game_comes_first_and_the_last_take_over_a_million_rounds():
    assert sorted(RESULTS, key=lambda stored: stored.rounds[TWO]) == RESULTS
    assert RESULTS[0].rounds[ONE] == max(stored.rounds[ONE] for stored in RESULTS) > 2_000
    assert RESULTS[-2].rounds[TWO] > 1_000_000
