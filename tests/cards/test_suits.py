import random
from collections import Counter

import numpy
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st

from crabcards import Suit, count_suits, suit_fairness, suit_of
from tests.support import python


def test_each_suit_has_thirteen_numbers():
    assert Counter(map(suit_of, range(1, 53))) == dict.fromkeys(Suit, 13)
    assert [suit_of(n).value for n in (13, 14, 39, numpy.uint8(40))] == [
        "Clubs",
        "Diamonds",
        "Hearts",
        "Spades",
    ]


def test_a_seed_gives_the_counts_of_a_textbook_program():
    rng = random.Random(5)
    draws = [rng.randint(1, 52) for _ in range(1000)]
    expected = [sum(low <= draw < low + 13 for draw in draws) for low in (1, 14, 27, 40)]
    assert list(count_suits(rng=random.Random(5)).values()) == expected


def test_the_global_random_state_is_untouched():
    before = random.getstate()
    assert sum(count_suits().values()) == 1000
    assert random.getstate() == before


def test_memory_is_constant():
    # In this process, tracemalloc would also count what pytest and its threads allocate.
    code = (
        "import tracemalloc; from crabcards import count_suits; tracemalloc.start();"
        "count_suits(50_000); print(tracemalloc.get_traced_memory()[1])"
    )
    assert int(python("-c", code, env={"ICONTRACT_SLOW": "1"}).stdout) < 50_000


@given(
    st.lists(
        st.integers(5, 40) | st.integers(200, 300) | st.integers(5, 10**12), min_size=4, max_size=4
    )
)
def test_fairness_agrees_with_scipy(counts):
    ours = suit_fairness(dict(zip(Suit, counts, strict=True)))
    theirs = scipy.stats.chisquare(counts)
    assert ours.statistic == pytest.approx(theirs.statistic, rel=1e-9)
    assert ours.p_value == pytest.approx(theirs.pvalue, rel=1e-9, abs=1e-300)


@pytest.mark.parametrize(("deals", "enough"), [(0, False), (19, False), (20, True)])
def test_too_few_deals_give_no_p_value(deals, enough):
    assert (suit_fairness(count_suits(deals)).p_value is not None) == enough


def test_the_power_against_the_off_by_one_is_as_the_manual_says():
    def power(deals):
        shift = deals * 2 * (1 / 52) ** 2 / (1 / 4)
        return scipy.stats.ncx2.sf(scipy.stats.chi2.isf(0.05, 3), 3, shift)

    assert round(power(1000), 2) == 0.27
    assert power(3685) < 0.8 <= power(3686)
