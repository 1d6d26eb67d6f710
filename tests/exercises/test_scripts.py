"""Suit-count scripts, in the ways that students write them."""

import pytest

from crabcards.exercises.check import check_file
from crabcards.grading.classes import grade_class
from crabcards.running.limits import Limits
from tests.gallery.scripts import RIGHT, SCRIPT, UNSTEERED, WRONG

pytestmark = pytest.mark.slow


def checked(tmp_path, old, new):
    assert old in SCRIPT
    (tmp_path / "script.py").write_text(SCRIPT.replace(old, new), encoding="utf-8")
    return check_file(tmp_path / "script.py", Limits(120), 0, strict=False)


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_script_conforms_in_any_wording(tmp_path, name):
    report = checked(tmp_path, *RIGHT[name])
    assert (report.verdict, len(report.checked)) == ("conforms", 4), report


@pytest.mark.parametrize("told", WRONG)
def test_a_wrong_script_is_told_exactly(tmp_path, told):
    (failure,) = checked(tmp_path, *WRONG[told][:2]).failures
    assert (failure.name, failure.got[: len(told)]) == (WRONG[told][2], told)


@pytest.mark.parametrize("name", UNSTEERED)
def test_a_script_that_cannot_be_steered_is_not_failed(tmp_path, name):
    report = checked(tmp_path, *UNSTEERED[name])
    assert (report.verdict, report.failures) == ("nothing to check", [])
    assert "cannot be steered" in report.notes[0]


def test_scripts_are_graded_by_item(tmp_path):
    sources = {
        "a": SCRIPT,
        "b": SCRIPT.replace("1000", "999"),
        "c": SCRIPT.replace(*UNSTEERED["a shuffle"]),
        "d": "def suit_of(number): return 'CDHS'[(number - 1) // 13]",
        "e": "",
    }
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source)
    grades = grade_class("suits", [tmp_path], Limits(120), 0).grades
    assert [(each.total, each.out_of) for each in grades] == [
        (4, 4),
        (3, 4),
        (0, 0),
        (1, 4),
        (0, 4),
    ]
