"""The gradebook, and Gradescope's results."""

import csv
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from crabcards.grading.exports import gradebook, gradescope
from crabcards.grading.marks import Grade
from crabcards.reports.outcomes import Failed

LOST = Failed("Split", "A clause", got="1")
ADA = Grade("Ada", {"Deck": 1, "Split": 0, "play": None}, 1, 2, [LOST], ["No numpy."], id="17")


def rows_of(*grades):
    return list(csv.reader(gradebook(list(grades)).decode("utf-8-sig").splitlines()))


def test_the_gradebook_leaves_blank_what_is_not_judged():
    judged = Grade("Bo", {"Deck": 1, "Split": 0, "play": 1}, 2, 3, [LOST], [], id="18")
    assert rows_of(ADA, judged) == [
        ["student", "Deck", "Split", "play", "total", "out_of", "id"],
        ["Ada", "1", "0", "", "", "2", "17"],
        ["Bo", "1", "0", "1", "2", "3", "18"],
    ]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("a =;+@-\"'\n\r\x1b", max_size=6))
def test_no_name_or_id_starts_a_formula_or_a_line(name):
    _, row = rows_of(Grade(name, {"Deck": 1}, 1, 1, [], [], id=name))
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in ";".join(row).split(";"))


def test_gradescope_shows_each_example_and_first_what_is_not_judged():
    results = json.loads(gradescope(ADA))
    assert [test.get("score") for test in results["tests"]] == [1, 0, None]
    assert results["tests"][1]["output"] == str(LOST)
    assert results["output"].startswith("NOT JUDGED: play.")
    assert results["output"].endswith("\nNo numpy.")


def test_gradescope_has_no_warning_if_all_is_judged():
    assert json.loads(gradescope(Grade("Bo", {"Deck": 1}, 1, 1, [], [])))["output"] == ""
