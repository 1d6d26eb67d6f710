import sys
from contextlib import suppress

import pytest

from crabcards.reports.outcomes import or_not_judged
from crabcards.running.boundary import (
    TheirError,
    TheyStopped,
    call_theirs,
    called_back,
    result_of,
)


def test_a_result_and_an_exception_are_values():
    assert call_theirs(lambda: 7) == 7
    assert str(call_theirs(lambda: 1 / 0)) == "raises ZeroDivisionError: division by zero"


def test_an_exception_that_cannot_be_printed_is_still_described():
    class Mute(Exception):
        __str__ = None

    def theirs():
        raise Mute

    assert "Mute" in str(call_theirs(theirs))


def test_an_exit_stops_the_work_unless_it_is_asked_for():
    with pytest.raises(TheyStopped) as caught:
        or_not_judged(lambda: call_theirs(lambda: sys.exit(3)))
    assert caught.value.raised.error.code == 3
    assert call_theirs(lambda: sys.exit(3), also=(SystemExit,)).error.code == 3


def test_an_unexpected_exception_travels_as_theirs():
    with pytest.raises(TheirError) as caught:
        result_of(lambda: [][0])
    assert isinstance(caught.value.raised.error, IndexError)


@pytest.mark.parametrize("swallowed", [(), BaseException])
def test_a_fault_in_a_function_of_ours_that_they_call_stays_ours(swallowed):
    ours = called_back(lambda: {}["planted"])

    def theirs():
        with suppress(swallowed):
            ours()

    outcome = or_not_judged(lambda: call_theirs(theirs))
    assert outcome.is_our_fault and "KeyError" in outcome.cause
    assert call_theirs(lambda: 7) == 7


def test_their_endless_recursion_is_theirs_even_if_it_overflows_in_our_function():
    ours = called_back(lambda: (lambda: (lambda: None)())())

    def theirs():
        ours()
        theirs()

    assert isinstance(call_theirs(theirs).error, RecursionError)
