"""Deciding from a solver's runs whether the deal reached it, and which part is to blame."""

import pytest

from crabcards.checker.chosen import chosen
from crabcards.checker.solver.feeds import Feed, direct_feeds
from crabcards.checker.solver.mistakes import Slip
from crabcards.checker.solver.probing import (
    depends_on_the_deal,
    may_have_read_the_deal,
    short_time_limit,
    shows_an_answer,
)
from crabcards.checker.solver.results import Counterexample, fails_alike
from crabcards.checker.solver.standing import (
    Standing,
    after_run,
    copes_with,
    is_worth_running,
    state_of,
)
from tests.checker.solver.runs import (
    CRASH,
    HANG,
    PLACES,
    PROBES,
    TWO,
    WITH_SUB_GAME,
    WITHOUT_SUB_GAME,
    answered,
    printed,
    suspect_with,
)

PART_2_IS_WRONG = Standing(PLACES, {TWO: WITH_SUB_GAME})


def test_a_known_wrong_score_shows_that_the_deal_got_through():
    deal = PROBES[0]
    assert shows_an_answer(answered(deal, one=-1275, two=None), deal)
    assert not shows_an_answer(answered(PROBES[1]), deal)


def test_a_feed_is_given_up_if_it_is_not_read_or_changes_nothing():
    stdin, argument = direct_feeds("./solve")
    unread = printed("12345", read_stdin=False)
    assert may_have_read_the_deal(stdin, printed("12345"), None)
    assert not may_have_read_the_deal(stdin, unread, None)
    assert may_have_read_the_deal(Feed("./solve /dev/stdin"), unread, None)
    assert may_have_read_the_deal(argument, unread, printed("usage"))
    assert not may_have_read_the_deal(argument, unread, printed("12345"))
    assert may_have_read_the_deal(argument, printed("0", read_stdin=False), printed("0"))


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [
        (["sum 7.", "sum 7.", "sum 8."], True),
        (["x=12345", "x=12345", "x=23456"], True),
        (["at 7", "at 8", "at 9"], False),
        (["1234ms", "1234ms", "2345ms"], False),
        (["crab", "crab", "me"], False),
    ],
)
def test_only_a_steady_number_depends_on_the_deal(outputs, expected):
    assert depends_on_the_deal(*map(printed, outputs)) == expected


def test_a_hang_does_not_lengthen_the_short_time_limit():
    assert short_time_limit([printed(seconds=0.5), printed(seconds=60, trouble=HANG)]) == 13


def test_a_solver_that_prints_0_does_not_cope():
    deal = WITHOUT_SUB_GAME
    assert copes_with(PLACES, deal, answered(deal, one=-21))
    assert not copes_with(PLACES, deal, printed("Part 1: 0"))


@pytest.mark.parametrize(
    ("deal", "how", "states"),
    [
        (WITH_SUB_GAME, {}, ["passed", "passed"]),
        (WITH_SUB_GAME, {"one": 1}, ["failed", "passed"]),
        (WITH_SUB_GAME, {"two": None}, ["passed", "failed"]),
        (WITH_SUB_GAME, {"trouble": CRASH}, ["passed", "failed"]),
        (WITH_SUB_GAME, {"one": None, "two": None, "trouble": HANG}, ["passed", "failed"]),
        (WITHOUT_SUB_GAME, {"one": None, "two": None, "trouble": HANG}, ["failed", "failed"]),
    ],
)
def test_which_part_is_blamed(deal, how, states):
    standing = after_run(Standing(PLACES), deal, answered(deal, **how))
    assert [state_of(standing, part) for part in PLACES] == states


def test_part_1_is_unfinished_if_a_wrong_part_2_hides_it():
    standing = after_run(PART_2_IS_WRONG, WITHOUT_SUB_GAME, printed(trouble=CRASH))
    assert [state_of(standing, part) for part in PLACES] == ["unfinished", "failed"]
    assert not is_worth_running(standing, WITHOUT_SUB_GAME)


def test_a_wrong_part_2_is_spared_the_games_that_it_may_never_finish():
    deals = [WITHOUT_SUB_GAME, WITH_SUB_GAME, PROBES[2], chosen("full")[0]]
    assert [is_worth_running(PART_2_IS_WRONG, deal) for deal in deals] == [True, True, True, False]
    hung = after_run(PART_2_IS_WRONG, WITH_SUB_GAME, printed(trouble=HANG))
    assert [is_worth_running(hung, deal) for deal in deals] == [True, False, False, False]


def test_a_smaller_deal_must_show_the_mistake_that_was_named():
    deal = WITH_SUB_GAME
    example = Counterexample(TWO, deal, answered(deal, two=-6), suspect_with(Slip.WHOLE_DECK))
    assert fails_alike(PLACES, example, deal, answered(deal, two=-6))
    assert not fails_alike(PLACES, example, deal, answered(deal, two=1))
    assert not fails_alike(PLACES, example, deal, answered(deal, two=-6, trouble=CRASH))
