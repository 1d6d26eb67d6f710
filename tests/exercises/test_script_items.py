"""The experiment on a suit count and its four items, on stand-ins for scripts."""

import pytest

from crabcards import Suit
from crabcards.exercises.scripts.answers import answer_to
from crabcards.exercises.scripts.experiment import looks_like_script, numbers_in
from crabcards.exercises.scripts.interruptions import Next, after
from crabcards.exercises.scripts.items import judge_script
from crabcards.exercises.scripts.steering import FRACTIONS, Run, Skipped, TooManyDraws
from crabcards.exercises.scripts.tallies import read_tallies, tokens
from crabcards.exercises.table import SCRIPT_ITEMS
from crabcards.reports.outcomes import Failed, NotJudged, Passed, module_missing
from crabcards.running.boundary import Raised
from tests.exercises.in_process import suit_count

ERROR = Raised(KeyError(4))
NO_LIBRARY = Raised(ModuleNotFoundError("No module named 'cards'", name="cards"))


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


@pytest.mark.parametrize(
    ("run", "outcome"),
    [
        (Run([], 0, "", ERROR), Failed),
        (Run([], 0, "", skipped=(Skipped("line 1", ERROR),)), Failed),
        (Run([], 0, "", ERROR, has_asked=True), NotJudged),
        (Run([], 0, "", ERROR, (Skipped("line 1", NO_LIBRARY),)), NotJudged),
        (Run([], 0, "250 250 250 250"), NotJudged),
    ],
    ids=["a crash", "a bad cell", "after our answer", "no library", "draws that we do not see"],
)
def test_a_script_without_draws_is_blamed_only_for_its_own_error(run, outcome):
    assert {type(found) for found in outcomes(lambda choose: run).values()} == {outcome}


def test_a_crash_among_the_deals_fails_the_counts_but_not_for_a_missing_library():
    found = outcomes(lambda choose: Run([range(1, 53)], 5, "", ERROR))
    assert list(map(type, found.values())) == [Passed, NotJudged, Failed, Failed]
    found = outcomes(lambda choose: Run([range(1, 53)], 5, "", NO_LIBRARY))
    assert found["suits"] == found["counts"] == module_missing("cards")


@pytest.mark.parametrize(
    ("raised", "in_notebook", "has_drawn", "has_counted", "expected"),
    [
        (ERROR, False, False, False, Next.CRASH),
        (ERROR, True, False, False, Next.CELL),
        (ERROR, True, True, False, Next.CRASH),
        (ERROR, False, True, True, Next.END),
        (NO_LIBRARY, False, False, False, Next.STATEMENT),
        (NO_LIBRARY, False, True, False, Next.CRASH),
        (Raised(SystemExit()), False, True, False, Next.END),
        (Raised(TooManyDraws()), True, True, False, Next.END),
    ],
)
def test_how_a_script_goes_on_after_an_error(raised, in_notebook, has_drawn, has_counted, expected):
    step = after(raised, is_in_notebook=in_notebook, has_drawn=has_drawn, has_counted=has_counted)
    assert step is expected


def test_a_question_that_comes_again_gets_another_answer_and_at_last_none():
    assert [answer_to("How many?", times) for times in (0, 3, 99)] == ["1000", "1", None]
    assert (answer_to("Go (y/n)?", 0), answer_to("Yes or no?", 0)) == ("y", "yes")


@pytest.mark.parametrize(
    ("domains", "numbers"),
    [
        ([range(3, 0, -1)], [3, 2, 1]),
        ([FRACTIONS], list(range(1, 53))),
        ([[None] * 52], list(range(1, 53))),
        ([[1, 2, 2]], None),
        ([range(1000)], None),
        ([range(4), range(13)], None),
    ],
)
def test_a_script_must_draw_one_value_for_each_card(domains, numbers):
    assert numbers_in(domains) == numbers


def test_a_script_uses_chance_and_speaks_of_suits_and_prints():
    texts = "print(random, 13)", "print(random, clubs, Spades)", "random, 13", "print(13)"
    assert list(map(looks_like_script, texts)) == [True, True, False, False]


def test_shares_ranges_and_colours_are_no_counts():
    text = "\x1b[31m♥ Hearts\x1b[0m (27-39): 250.0 of 1,000 (25.0%), Cards 0.25"
    assert tokens(text) == [Suit.HEARTS, 250, 1000]


def test_the_numbers_that_add_up_are_the_counts():
    outputs = [f"1. {n} C, 2. 1 D, 3. 1 H, 4. {8 - n} S" for n in (1, 2, 7)]
    tallies = read_tallies(outputs, draws=10)
    assert (tallies.total, list(tallies.counts[2].values())) == (10, [7, 1, 1, 1])


def test_numbers_that_are_the_same_in_each_output_are_no_counts():
    assert read_tallies(["C 1 D 2 H 3 S 4"] * 3, draws=10) is None
