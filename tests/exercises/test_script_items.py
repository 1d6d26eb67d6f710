"""The experiment on a suit count and its four items, on stand-ins for scripts."""

import pytest

from crabcards import Suit
from crabcards.exercises.scripts.items import judge_script
from crabcards.exercises.scripts.steering import Run
from crabcards.exercises.scripts.tallies import read_tallies, tokens
from crabcards.exercises.table import SCRIPT_ITEMS
from crabcards.reports.outcomes import Failed, NotJudged, Passed
from tests.exercises.in_process import suit_count


def outcomes(run):
    return judge_script(SCRIPT_ITEMS, run, "import random", seed=0)


def test_a_right_script_passes_every_item():
    assert {type(outcome) for outcome in outcomes(suit_count(deals=1000)).values()} == {Passed}


@pytest.mark.parametrize(
    ("script", "item", "got"),
    [
        (suit_count(), "deals", "120 deals"),
        (suit_count(range(1, 52)), "range", "draws from 1 to 51"),
        (suit_count(place_of=lambda n: min(n // 13, 3)), "suits", "13 is counted as a diamond; "),
        (suit_count(layout="C {0} D {1} H {2} S {2}"), "suits", "27 is counted as a heart and as"),
        (suit_count(layout="Done."), "counts", "prints 'Done.'"),
    ],
)
def test_a_slip_is_told_under_its_item(script, item, got):
    assert outcomes(script)[item].got.startswith(got)


def test_draws_from_0_pass_if_the_suits_fit():
    found = outcomes(suit_count(range(52), place_of=lambda number: number // 13))
    assert [name for name, outcome in found.items() if isinstance(outcome, Failed)] == ["deals"]


def test_unnamed_counts_in_another_order_are_not_judged():
    assert isinstance(outcomes(suit_count(layout="{3} {2} {1} {0}"))["suits"], NotJudged)


def test_a_file_that_neither_draws_nor_prints_is_no_script():
    assert outcomes(lambda choose: Run([], 0, "")) == {}


def test_shares_ranges_and_colours_are_no_counts():
    text = "\x1b[31m♥ Hearts\x1b[0m (27-39): 250.0 of 1,000 (25.0%), Cards 0.25"
    assert tokens(text) == [Suit.HEARTS, 250, 1000]


def test_the_numbers_that_add_up_are_the_counts():
    outputs = [f"1. {n} C, 2. 1 D, 3. 1 H, 4. {8 - n} S" for n in (1, 2, 7)]
    tallies = read_tallies(outputs, draws=10)
    assert (tallies.total, list(tallies.counts[2].values())) == (10, [7, 1, 1, 1])
