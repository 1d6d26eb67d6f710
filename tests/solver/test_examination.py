"""What a solver's runs add up to. A stand-in takes the place of its process."""

from dataclasses import replace

import pytest

from crabcards.reports.verdicts import State
from crabcards.running.limits import Limits
from crabcards.samples.chosen import chosen, stored_result
from crabcards.solver import deals
from crabcards.solver.answers import AnswerLocations
from crabcards.solver.deals import Shape, size_of
from crabcards.solver.examination import Examination, Results
from crabcards.solver.input_methods import InputMethod
from crabcards.solver.mistakes import Deviation, Part
from crabcards.solver.reporting import report_of
from crabcards.solver.runner import hit_a_limit, overflowed_its_stack
from crabcards.solver.scores import has_sub_game, right_score
from crabcards.solver.simulation import play_as
from tests.solver.runs import CRASH, HANG, LOCATIONS, TWO, answered, printed

pytestmark = pytest.mark.usefixtures("without_replay")
REALISTIC = chosen("realistic")
OVERFLOW = "RecursionError: maximum recursion depth exceeded"


class StandIn:
    """A solver that is right, except where ``is_affected`` says that it ends in another way."""

    limits = Limits(30)

    def __init__(self, is_affected, stderr="", **ending):
        self.is_affected, self.stderr, self.ending = is_affected, stderr, ending

    def short_limits(self):
        return self.limits

    def run(self, method, deal, limits=None):
        if not self.is_affected(deal):
            return answered(deal)
        return replace(answered(deal, **self.ending), stderr=self.stderr)


@pytest.fixture
def report_on(monkeypatch):
    monkeypatch.setattr(deals, "SAMPLES", {2: 2, 6: 3})

    def report_on(solver):
        results = Examination(solver, InputMethod("x"), LOCATIONS, 0).results(
            False, lambda done: None
        )
        return report_of("x", list(Part), InputMethod("x"), AnswerLocations(LOCATIONS), results)

    return report_on


def from_long_deal(number):
    return lambda deal: deal in REALISTIC[number - 1 :]


@pytest.mark.parametrize(
    ("solver", "verdict", "states", "words"),
    [
        (StandIn(from_long_deal(9)), "conforms", "passed passed", "1,563,420 rounds in part 2"),
        (
            StandIn(from_long_deal(6), two=1),
            "fails",
            "passed failed",
            "look for a limit on the rounds",
        ),
        (
            StandIn(from_long_deal(4), two=None, early_end=HANG),
            "conforms",
            "passed passed",
            "Games of 1,188,419 rounds or more were not judged",
        ),
        (
            StandIn(from_long_deal(3), two=None, early_end=HANG),
            "not judged",
            "passed unfinished",
            "Raise --timeout",
        ),
        (
            StandIn(stored_result, OVERFLOW, two=None, early_end=CRASH),
            "crash",
            "passed failed",
            "The call stack overflows",
        ),
        (
            StandIn(stored_result, one=None, two=None, early_end=CRASH),
            "crash",
            "unfinished failed",
            "part 2 breaks",
        ),
        (
            StandIn(has_sub_game, one=None, two=None, early_end=HANG),
            "timeout",
            "unfinished failed",
            "part 2 breaks",
        ),
        (
            StandIn(lambda deal: size_of(deal) == 2, one=1),
            "fails",
            "failed passed",
            "wrong only with one card each",
        ),
        (StandIn(lambda deal: size_of(deal) < 50, one=1), "conforms", "passed passed", "50 cards"),
    ],
)
def test_the_verdict(report_on, monkeypatch, solver, verdict, states, words):
    monkeypatch.setattr(deals, "_FULL_SAMPLES", {})
    report = report_on(solver)
    assert (report.verdict, " ".join(report.checked.values())) == (verdict, states)
    assert words in str(report)


def test_a_wrong_part_2_does_not_spare_part_1_its_long_game(report_on):
    class Capped(StandIn):
        def run(self, method, deal, limits=None):
            return answered(deal, one=1 if stored_result(deal) else 0, two=1)

    assert list(report_on(Capped(bool)).checked.values()) == ["failed", "failed"]


def test_the_long_game_of_part_1_does_not_keep_a_mistake_in_part_2_from_being_named(report_on):
    class Mistaken(StandIn):
        def run(self, method, deal, limits=None):
            score = play_as(frozenset({Deviation.HIGHER_FIRST}), deal, TWO).score or 33_333
            return answered(deal, two=score - right_score(deal, TWO))

    assert "The higher card goes under first" in report_on(Mistaken(bool)).diagnosis


def test_a_part_in_doubt_keeps_a_right_one_from_conforming():
    answers = AnswerLocations(
        {TWO: LOCATIONS[TWO]}, {Part.ONE: "several numbers stand under its label"}
    )
    results = Results({TWO: State.PASSED}, Shape.REGULAR, [], {TWO: 9}, None)
    report = report_of("x", list(Part), InputMethod("x"), answers, results)
    assert report.verdict == "not judged" and "--answer" in str(report)


def test_the_longest_game_is_one_that_the_part_got_right(report_on):
    report = report_on(StandIn(from_long_deal(2), two=1))
    assert report.longest_game["part 2"] == stored_result(REALISTIC[0]).rounds[TWO]


def test_an_overflow_in_a_short_game_is_not_named(report_on):
    assert report_on(StandIn(has_sub_game, OVERFLOW, two=None, early_end=CRASH)).diagnosis is None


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
    run = replace(printed(stderr=stderr, early_end=CRASH), status=status)
    assert (overflowed_its_stack(run), hit_a_limit(run)) == (overflowed, ran_out)
