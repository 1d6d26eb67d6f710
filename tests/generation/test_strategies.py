"""These need only Hypothesis and pytest, so that they run on the newest Hypothesis too."""

from random import Random

import pytest
from hypothesis import find, given
from hypothesis import strategies as st

from crabcards import Deck, Split, Stack, parse_split
from crabcards.combat.words import pool, sizes
from crabcards.testing import all_splits, card_names, decks, input_texts, splits, stacks
from tests.support import python, split


@pytest.mark.slow
@given(
    decks(min_size=3, max_size=6, max_card=5),
    decks(max_size=3, max_card=10**4),
    splits(min_size=4, max_size=9, max_card=20),
    stacks(min_size=2, max_size=5),
    input_texts(min_size=3, max_size=4),
)
def test_bounds_are_kept(dense, sparse, deal, stack, text):
    assert 3 <= len(dense) <= 6 and max(dense) <= 5
    assert len(sparse) <= 3 and max(sparse, default=0) <= 10**4
    assert 4 <= len(pool(deal)) <= 9 and max(pool(deal)) <= 20 and min(sizes(deal)) > 0
    assert 2 <= len(stack) <= 5
    assert 3 <= len(pool(parse_split(text))) <= 4


@pytest.mark.parametrize(
    ("strategy", "wanted", "smallest"),
    [
        (st.from_type(Deck), lambda deck: len(deck) >= 3, Deck([0, 1, 2])),
        pytest.param(
            st.from_type(Split),
            lambda deal: len(deal.deck2) >= 2,
            split([0], [1, 2]),
            marks=pytest.mark.slow,
        ),
        (st.from_type(Split), lambda deal: sizes(deal) == (0, 0), split([], [])),
        (st.from_type(Stack), lambda stack: len(stack) >= 2, Stack(["2C", "3C"])),
        (card_names(), lambda card: not card.endswith("C"), "2D"),
        pytest.param(input_texts(), bool, "Player 1:\n0\n\nPlayer 2:\n1\n", marks=pytest.mark.slow),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_shrink(strategy, wanted, smallest):
    assert find(strategy, wanted, random=Random(0)) == smallest


def test_all_splits_come_once_and_smallest_first():
    counts = [len(pool(deal)) for deal in dict.fromkeys(all_splits(4))]
    assert counts == [2] * 2 + [3] * 12 + [4] * 72


def test_without_hypothesis_the_error_says_what_to_install():
    code = "import sys; sys.modules['hypothesis'] = None; import crabcards.testing"
    assert "install crabcards[testing]" in python("-c", code).stderr
