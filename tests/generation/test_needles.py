"""Edge values and trying all inputs find what a random draw misses."""

from itertools import combinations, product

import pytest
from hypothesis import Phase, settings
from icontract import ViolationError

from crabcards.testing import generated_tests
from tests.generation.samples import needles
from tests.generation.verdicts import Verdict, error_of, ids_of, verdict_on

FAILURES = {
    "wrong_in_clause": "wrong_in_clause(43210)",
    "wrong_global": "wrong_global(8675309, 'a')",
    "wrong_neighbour": "wrong_neighbour(250001)",
    "wrong_in_helper": "wrong_in_helper([91827])",
    "wrong_text": "wrong_text('the dealer')",
    "wrong_price": "wrong_price(Decimal('4999.95'))",
    "wrong_length": f"wrong_length({[False] * 52})",
    "wrong_on_new_years_eve": "12, 31, 23, 59, 59, 999999))",
    "wrong_on_one_object": "same = []; wrong_on_one_object(same, same)",
    "Seats.wrong_twice": "seats.wrong_twice(1000000000001); seats.wrong_twice(1000000000001)",
    "wrong_version": "wrong_version((0, 0))",
    "wrong_namesake": "wrong_namesake(Cell(0, 1), 1)",
    "wrong_escape": "wrong_escape('<<')",
    "wrong_flags": "wrong_flags(Rights(3))",
    "wrong_and_caught": "wrong_and_caught(2)",
    "wrong_pair": "wrong_pair(-18, 25)",
}


@pytest.mark.parametrize("function", FAILURES)
def test_the_needle_is_found(function):
    verdict = verdict_on(needles, function, examples=100)
    assert verdict.end == "ViolationError"
    assert verdict.text.endswith(FAILURES[function])


def test_a_failure_says_that_two_arguments_are_one_object():
    notes = "".join(error_of(needles, "wrong_on_one_object", examples=20).__notes__)
    assert "winners and losers are the same object" in notes


def test_a_text_that_does_not_stand_in_the_code_is_never_tried_or_printed():
    assert verdict_on(needles, "secret") == Verdict("passed")


@pytest.mark.parametrize("function", ["dependent", "wrong_text"])
def test_a_function_with_real_effects_gets_neither_all_inputs_nor_edge_values(function):
    assert verdict_on(needles, function, examples=20, allow_effects=[function]) == Verdict("passed")


def test_edge_values_reach_every_function_but_one_with_real_effects():
    needles.seen.clear()
    verdict = verdict_on(needles, "Diary.wrong_is_public", 100, allow_effects=["Diary.save"])
    assert verdict.end == "ViolationError"
    assert needles.seen and "private.txt" not in needles.seen


@pytest.mark.parametrize(
    ("function", "inputs"),
    [
        ("dependent", [pair for pair in combinations(range(-2, 4), 2) if pair[0] != 0]),
        (
            "mixed",
            list(
                product(
                    [needles.Card(rank, suit) for rank in range(2, 15) for suit in needles.Suit],
                    ["", "a", "b", "ab"],
                    [None, *product([False, True], [1, 2])],
                )
            ),
        ),
    ],
)
def test_a_proof_has_tried_each_input(function, inputs):
    needles.seen.clear()
    verdict = verdict_on(needles, function, examples=100)
    assert f"proved on all {len(inputs)} calls" in verdict.text
    assert set(needles.seen) == set(inputs)


@pytest.mark.parametrize(
    "function",
    ["not_all_of_one_type", "open_ended", "not_annotated", "mutable", "too_many", "cut_off"],
)
def test_nothing_is_called_proved_unless_all_inputs_were_tried(function):
    assert verdict_on(needles, function) == Verdict("passed")


def test_a_proof_says_how_many_calls_raised():
    verdict = verdict_on(needles, "mostly_raises", raises={"mostly_raises": LookupError})
    assert "all 4 calls" in verdict.text and "(3 raised" in verdict.text


def test_a_hang_on_one_of_all_inputs_fails():
    verdict = verdict_on(needles, "hangs_once", examples=2, time_limit=0.2)
    assert verdict.end == "no verdict" and "hangs_once(7, 5)" in verdict.text


def test_a_violation_counts_even_in_a_call_that_only_builds_the_object():
    needles.seen.clear()
    until_it_fails = settings(phases=[Phase.generate], report_multiple_bugs=False)
    with pytest.raises(ViolationError):
        until_it_fails(generated_tests(needles))("Turnstile.wrong_turn")
    assert needles.seen.count(3) == 2  # Hypothesis repeats the failing call once.


def test_a_function_with_a_clause_that_is_off_gets_a_note_and_no_proof():
    verdict = verdict_on(needles, "partly_off")
    assert "enabled=" in verdict.text and "proved" not in verdict.text


def test_state_that_outlives_a_call_is_named_as_the_cause():
    with pytest.raises((ViolationError, pytest.fail.Exception), match="a class attribute"):
        generated_tests(needles)("SharedTray.add")


@pytest.mark.parametrize("method", ["__next__", "__getitem__", "__eq__"])
def test_a_special_method_may_keep_to_pythons_conventions(method):
    assert verdict_on(needles, f"Shoe.{method}", examples=10) == Verdict("passed")


@pytest.mark.parametrize("key", [needles.Shoe, "Shoe"])
def test_skipping_a_class_skips_its_methods(key):
    assert not any(name.startswith("Shoe.") for name in ids_of(needles, skip=[key]))
