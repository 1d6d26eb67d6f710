"""A type neither blames right code nor lets wrong code pass."""

import pytest

from tests.generation.samples import typed
from tests.generation.verdicts import Verdict, error_of, ids_of, verdict_on

WRONG = {
    "wrong_annotated": "wrong_annotated(1)",
    "wrong_optional": "wrong_optional(None)",
    "wrong_model": "wrong_model(Bid(level=7, suit='C'))",
    "wrong_typed_dict": "wrong_typed_dict({'chips': 1})",
    "wrong_recursive": "wrong_recursive({'': {'': {}}})",
    "wrong_drained": "wrong_drained(iter([1]))",
    "wrong_dispatched": "wrong_dispatched('')",
    "wrong_array": "wrong_array(numpy.array([[1, 0], [1, 1]], dtype='int8'))",
}


@pytest.mark.parametrize("function", sorted(set(ids_of(typed)) - {*WRONG, "marker"}))
def test_right_code_passes_and_few_examples_are_rejected(function):
    assert verdict_on(typed, function, examples=20, max_rejected=0.5) == Verdict("passed")


@pytest.mark.parametrize("function", WRONG)
def test_wrong_code_fails(function):
    assert verdict_on(typed, function, examples=200) == Verdict("ViolationError", WRONG[function])


def test_a_failure_says_that_a_drained_iterator_was_replaced():
    notes = "".join(error_of(typed, "wrong_drained").__notes__)
    assert "a precondition uses up the iterator bets" in notes


def test_a_marker_of_pydantic_is_not_passed_as_a_value():
    verdict = verdict_on(typed, "marker")
    assert verdict.end == "no verdict" and "PastDate" in verdict.text
