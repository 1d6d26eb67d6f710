from hypothesis import given
from hypothesis import strategies as st

from crabcards.samples.minimise import halvings, minimise


@given(st.sets(st.integers(0, 99)))
def test_just_the_needed_items_are_left(needed):
    assert minimise(range(100), needed.issubset) == sorted(needed)


def test_an_item_that_only_another_needed_goes_too():
    # 2 can go only once 0 has gone, and the search reaches 0 last.
    assert minimise([0, 1, 2], lambda kept: kept in ([1, 2], [1])) == [1]


def test_no_part_is_asked_about_twice():
    asked = []
    minimise(range(700), lambda kept: asked.append(tuple(kept)) or {3, 500} <= set(kept))
    assert len(asked) == len(set(asked)) < 50


def test_halvings():
    assert [halvings(count) for count in (0, 1, 2, 10)] == [[], [1], [1], [5, 3, 2, 1]]
