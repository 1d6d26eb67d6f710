"""The small decisions of the generator, which no whole test would show to be wrong."""

import signal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crabcards.generation import tally
from crabcards.generation.calls.limits import is_out_of_memory
from crabcards.generation.preconditions import bounds, expressions, forms
from crabcards.generation.preconditions.constraints import VALUE
from crabcards.generation.values import sizes
from crabcards.generation.values.sizes import Size
from crabcards.running.fork import Fate, fate_of

_OPERANDS = st.integers(-5, 5) | st.floats(-5, 5) | st.fractions(-5, 5)
_BOUNDS = st.builds(bounds.Bound, st.sampled_from(list(bounds.MIRRORED)), _OPERANDS)


@given(st.lists(_BOUNDS, max_size=4))
def test_an_interval_holds_just_the_integers_that_meet_its_bounds(drawn):
    interval = bounds.interval_of(drawn)
    for number in range(-7, 8):
        meets_all = all(eval(f"a {b.operator} b", {"a": number, "b": b.operand}) for b in drawn)
        assert (interval.low <= number <= interval.high) == meets_all


def test_each_form_is_spelt_as_a_constraint_would_be():
    tables = [table for name, table in vars(forms).items() if name.isupper() and name != "VALUE"]
    # These hold no forms of a whole constraint.
    others = forms.ANNOTATIONS, forms.ALL_ELEMENTS, forms.NO_ELEMENT
    for table in tables:
        for form in table if table not in others else ():
            assert VALUE in expressions.names_in(form)
            assert expressions.conjuncts(form) == (form,)


@pytest.mark.parametrize(
    ("code", "size"),
    [
        ("[1, 10]", Size.SMALL),
        ("Point(x11=0.125)", Size.SMALL),
        ("[11]", Size.MEDIUM),
        (repr("a" * 60), Size.MEDIUM),
        ("1e+20", Size.LARGE),
    ],
)
def test_the_size_of_a_value_is_read_from_its_code(code, size):
    assert sizes.size_of_text(code) is size


@pytest.mark.parametrize(
    ("rejected", "calls", "is_hopeless"), [(50, 0, False), (120, 3, True), (120, 5, False)]
)
def test_a_run_is_given_up_only_when_it_is_far_behind(rejected, calls, is_hopeless):
    assert tally.is_hopeless(rejected, calls, max_rejected=0.9) == is_hopeless


@pytest.mark.parametrize(
    ("status", "busy_share", "end"),
    [
        (0, 1, Fate.SURVIVED),
        (-signal.SIGSEGV, 1, Fate.SURVIVED),
        (-signal.SIGALRM, 0.5, Fate.TOO_SLOW),
        (-signal.SIGALRM, 0.01, Fate.BLOCKED),
        (-signal.SIGKILL, 0.5, Fate.OUT_OF_MEMORY),
    ],
)
def test_how_a_child_ended(status, busy_share, end):
    assert fate_of(status, busy_share) is end


def test_a_window_stays_within_its_interval_and_starts_nearest_to_zero():
    assert bounds.Interval(5, 100).within(10) == bounds.Interval(5, 15)
    assert bounds.Interval(-100, 3).within(10) == bounds.Interval(-10, 3)


def test_only_an_overflow_of_a_size_is_a_lack_of_memory():
    with pytest.raises(OverflowError) as too_long:
        [0] * 10**30
    with pytest.raises(OverflowError) as too_high:
        pow(10.0, 400)
    assert is_out_of_memory(too_long.value)
    assert not is_out_of_memory(too_high.value)
