"""The stored deals of real length, and how far up them a solver is taken."""

from dataclasses import replace

import pytest

from crabcards import compute_score, game_length, play, play_recursive
from crabcards.checker.process import Limits
from crabcards.checker.reports import Trouble, Verdict
from crabcards.checker.solver.exhaustion import overflowed_its_stack, ran_out_of_means
from crabcards.checker.solver.long_deals import long_deals
from crabcards.checker.solver.observations import fails_only_by_overflow, longest_game
from crabcards.checker.solver.pacing import Forecast, forecast, shortfall_after, shortfall_before
from tests.checker.solver.choose_long_deals import PlainGame, score_of
from tests.checker.solver.runs import (
    CRASH,
    HANG,
    ONE,
    PLACES,
    TWO,
    WITH_SUB_GAME,
    answered,
    printed,
)
from tests.support import ROOT, python, split

pytestmark = pytest.mark.usefixtures("without_replay")
LADDER = long_deals("ladder")
OVERFLOW = printed(stderr="RecursionError: maximum recursion depth exceeded", trouble=CRASH)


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


def test_the_time_to_start_is_not_scaled_up():
    runs = [(3, printed(seconds=5)), (100_000, printed("." * 10, seconds=7))]
    assert forecast(runs, 300_000) == Forecast(300_000, seconds=11, characters=30)


@pytest.mark.parametrize(
    ("seconds", "characters", "words"),
    [(14, 10**6, None), (20, 0, "--timeout of about 40"), (1, 10**8, "print too much")],
)
def test_a_deal_is_tried_only_with_room_to_spare(seconds, characters, words):
    shortfall = shortfall_before(Forecast(10**6, seconds, characters), Limits(30))
    assert shortfall is None if words is None else words in shortfall.cause


def test_a_quiet_solver_that_floods_us_may_hang():
    flooded = printed(trouble=Trouble(Verdict.FLOOD, "prints too much"))
    assert shortfall_after(Forecast(10**6, 2, 50), flooded).may_hang
    assert not shortfall_after(Forecast(10**6, 2, 10**7), flooded).may_hang


def test_only_a_stop_far_beyond_the_forecast_may_be_a_hang():
    stopped = printed(trouble=HANG, seconds=30)
    assert not shortfall_after(Forecast(10**6, 2, 0), stopped).may_hang
    assert shortfall_after(Forecast(10**6, 0.1, 0), stopped).may_hang
    assert shortfall_after(Forecast(10**6, 0.1, 0), OVERFLOW) is None


@pytest.mark.parametrize(
    ("stderr", "status", "overflowed", "ran_out"),
    [
        ("java.lang.StackOverflowError\n" + "\tat Day22.play\n" * 20_000, 1, True, False),
        ("RangeError: Maximum call stack size exceeded", 1, True, False),
        ("thread 'main' has overflowed its stack", 134, True, False),
        ("java.lang.OutOfMemoryError: Java heap space", 1, False, True),
        ("", 124, False, True),
        ("", -9, False, True),
        ("Segmentation fault", 139, False, False),
    ],
    ids=["Java", "Node", "Rust", "the heap", "timeout", "killed", "no cause"],
)
def test_what_a_crashed_solver_ran_out_of(stderr, status, overflowed, ran_out):
    run = replace(printed(stderr=stderr, trouble=CRASH), status=status)
    assert (overflowed_its_stack(run), ran_out_of_means(run)) == (overflowed, ran_out)


def test_an_overflow_is_named_only_if_it_is_all_that_goes_wrong_and_only_in_long_games():
    short, long = WITH_SUB_GAME, LADDER[0].deal
    assert fails_only_by_overflow(PLACES, TWO, {short: answered(short), long: OVERFLOW})
    assert not fails_only_by_overflow(PLACES, TWO, {short: answered(short, two=1), long: OVERFLOW})
    assert not fails_only_by_overflow(PLACES, TWO, {short: OVERFLOW, long: OVERFLOW})


def test_the_longest_game_is_one_that_the_part_got_right():
    first, second = LADDER[:2]
    runs = {first.deal: answered(first.deal), second.deal: answered(second.deal, two=1)}
    assert longest_game(PLACES, TWO, runs) == first.rounds[TWO]
