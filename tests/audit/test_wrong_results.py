"""The wrong results and near misses that the manual promises."""

from dataclasses import dataclass

import pytest

from crabcards import Suit
from crabcards.audit.general.near_misses import near_misses
from crabcards.audit.general.objects import REFUSED
from crabcards.audit.specified import wrong_results
from crabcards.audit.specified.plans import PLANS
from crabcards.audit.specified.suit_forms import best_form, forms_among


def test_all_results_and_all_arrangements_are_all_there():
    # A row of n cards is cut in n + 1 ways.
    assert len(set(wrong_results.all_results("ab", 2, most=2))) == 1 + 2 * 2 + 4 * 3
    assert len(set(wrong_results.arrangements("abc", 2))) == 1 + 3 * 2 + 6 * 3 + 6 * 4


@pytest.mark.parametrize(
    "wrong",
    ["abd|xy", "ad|xy", "dbca|xy", "bcda|xy", "abbcd|xy", "abcd?|xy", "a?cd|xy", "dcba|xy"]
    + ["cdab|xy", "|xy", "xy|xy", "xy|abcd", "abc|xdy", "aycd|xb"],
)
def test_a_near_miss_of_two_piles(wrong):
    misses = wrong_results.near_misses((tuple("abcd"), tuple("xy")), foreign=("?",))
    assert tuple(map(tuple, wrong.split("|"))) in misses


@pytest.mark.parametrize(
    ("value", "hint", "expected"),
    [
        (3, int | None, [4, 2, -3, 0, 6, None]),
        ("abc", str, ["ac", "bac", "abbc", "cba", "", "ABC"]),
        ([1, 5, 9], list[int], [[1, 9], [5, 1, 9], [5, 9, 1], [1, 5, 5, 9], [1, 1, 9], [1, 6, 9]]),
        ({"a": 1}, dict[str, int], [{}, {"a": 2}, {"": 1}, {"a": 1, "": 1}]),
    ],
)
def test_near_misses_of_plain_values(value, hint, expected):
    misses = near_misses(value, hint)
    assert [miss for miss in expected if miss not in misses] == []


def test_a_long_list_slips_at_its_ends_too():
    items = list(range(5000))
    misses = near_misses(items, list[int])
    assert {4999, 5001} <= set(map(len, misses))
    assert any(miss[0] != 0 for miss in misses) and any(miss[-1] != 4999 for miss in misses)


def test_an_object_is_changed_through_its_constructor():
    @dataclass
    class Age:
        years: int

        def __post_init__(self):
            if self.years < 0:
                raise ValueError

    assert near_misses(Age(0)) == [Age(1), REFUSED]


def test_the_form_of_a_suit_is_the_one_that_the_clauses_accept():
    trials = PLANS["suit_of"].trials()
    form = best_form(forms_among([]), trials, lambda trial, suit: suit == trial.right.name)
    assert form[Suit.CLUBS] == "CLUBS"
    assert best_form(forms_among([]), trials, lambda trial, suit: suit in ("H", "S")) is None
