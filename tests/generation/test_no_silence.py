"""A test always ends, and says what it did not test and why."""

import signal
import time

import psutil
import pytest
from hypothesis import strategies as st

from crabcards.generation.calls.limits import Limit
from tests.generation.samples import classes, hard
from tests.generation.verdicts import Verdict, ids_of, verdict_on

LIMIT = 0.5


@pytest.mark.parametrize(
    ("function", "end", "words"),
    [
        ("outer.<locals>.inner", "skipped", "defined inside outer"),
        ("hidden", "skipped", "functools.wraps"),
        ("switched_off", "skipped", "enabled="),
        ("unresolved", "no verdict", "outside `if TYPE_CHECKING`"),
        pytest.param(
            "one_text",
            "no verdict",
            "strategies={'one_text': {'text': strategy}}",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "two_texts", "no verdict", "draws the arguments together", marks=pytest.mark.slow
        ),
        ("Unimplemented.size", "no verdict", "no subclass of it has been imported"),
        ("Plain.size", "no verdict", "Derive Plain from icontract.DBC"),
        pytest.param(
            "Locked.take", "no verdict", "seldom led to such a state", marks=pytest.mark.slow
        ),
        pytest.param(
            "tell", "no verdict", "Secret.__init__ raised ValueError", marks=pytest.mark.slow
        ),
        ("Even.half", "passed", "Even.following violates a contract"),
        ("gated", "passed", "its decorator answered every call itself"),
        ("Locked.size", "passed", "Locked.put needs a type annotation"),
    ],
)
def test_what_got_no_call_is_reported_with_its_cause(function, end, words):
    verdict = verdict_on(hard, function, examples=3)
    assert verdict.end == end
    assert words in verdict.text


@pytest.mark.parametrize(
    ("function", "strategies", "end"),
    [
        ("one_text", {"one_text": {"text": st.just("Player 1:")}}, "passed"),
        ("two_texts", {"two_texts": st.just({"left": "cba", "right": ""})}, "passed"),
        ("tell", {hard.Secret: {"word": st.just("open sesame")}}, "passed"),
        pytest.param(
            "Locked.take", {"Locked.put": {"item": st.none()}}, "passed", marks=pytest.mark.slow
        ),
        ("Locked.size", {"Locked.put": {"item": st.none()}}, "ViolationError"),
        ("one_text", {"one_text": {"typo": st.none()}}, "no verdict"),
    ],
)
def test_the_advice_works(function, strategies, end):
    assert verdict_on(hard, function, strategies=strategies).end == end


@pytest.mark.slow
def test_the_strategy_of_one_test_does_not_reach_another():
    ids_of(hard, strategies={hard.Secret: {"word": st.just("open sesame")}})
    assert verdict_on(hard, "tell", examples=3).end == "no verdict"


def test_an_allowed_exception_passes_but_not_in_silence():
    def is_its_argument(error, arguments):
        return error.args == (arguments["number"],)

    verdict = verdict_on(hard, "always_raises", raises={"always_raises": is_its_argument})
    assert verdict.end == "passed"
    assert "no postcondition was checked" in verdict.text


def test_a_broken_promise_is_never_allowed_whatever_its_type():
    verdict = verdict_on(hard, "custom_error", raises={"custom_error": KeyError})
    assert verdict == Verdict("KeyError", "custom_error()")


@pytest.mark.parametrize(
    ("function", "cost"),
    [
        pytest.param("counts_in_python", "took more than 0.5 s", marks=pytest.mark.slow),
        pytest.param("counts_in_c", "took more than 0.5 s", marks=pytest.mark.slow),
        pytest.param("counts_in_its_guard", "took more than 0.5 s", marks=pytest.mark.slow),
        pytest.param("permutes", "took more than 0.5 s", marks=pytest.mark.slow),
        ("allocates", "ran out of memory"),
        pytest.param("recurses", "recursed too deeply", marks=pytest.mark.slow),
    ],
)
def test_if_large_inputs_cost_too_much_smaller_ones_are_tested(function, cost):
    # On a busy machine, a call that runs out of something else must not run out of time first.
    time_limit = LIMIT if cost.startswith("took") else 60
    verdict = verdict_on(hard, function, examples=60, time_limit=time_limit)
    assert verdict.end == "passed"
    assert "tested only on numbers up to" in verdict.text
    assert f"{cost}:\n    {function}(" in verdict.text
    assert psutil.Process().children() == []


@pytest.mark.parametrize("function", ["hangs", "swallows"])
def test_a_hang_on_a_small_input_fails_and_is_named(function):
    verdict = verdict_on(hard, function, time_limit=LIMIT)
    assert f"{function} fails: this call took more than 0.5 s:\n    {function}(2)" in verdict.text


def test_a_copy_that_waits_for_a_thread_hides_no_bug():
    hard.in_a_thread(100)  # Now the pool has a thread, which a forked copy lacks.
    verdict = verdict_on(hard, "in_a_thread", examples=100, time_limit=LIMIT)
    assert verdict == Verdict("ViolationError", "in_a_thread(190)")


@pytest.mark.slow
def test_a_strategy_of_only_large_inputs_is_no_pass():
    strategies = {"counts_in_c": {"number": st.integers(min_value=10**15)}}
    verdict = verdict_on(hard, "counts_in_c", 3, strategies=strategies, time_limit=LIMIT)
    assert verdict.end == "no verdict"
    assert "counts_in_c(1000000000000000)" in verdict.text


@pytest.mark.slow
def test_a_method_that_hangs_costs_no_other_its_verdict():
    verdict = verdict_on(hard, "Door.is_there", time_limit=LIMIT)
    assert verdict.end == "passed"
    assert "no state was reached through Door.wait" in verdict.text


@pytest.mark.slow
def test_a_skipped_method_is_never_called():
    verdict = verdict_on(hard, "Door.is_there", skip=[hard.Door.wait], time_limit=LIMIT)
    assert verdict == Verdict("passed")
    assert "hidden" not in ids_of(hard, skip=["hidden"])


def test_an_abstract_method_is_not_tested_through_one_that_is_skipped():
    verdict = verdict_on(classes, "Shape.scale", skip=["Dot.scale"])
    assert verdict.end == "no verdict"
    assert "skip it too" in verdict.text


def test_an_endless_generator_is_no_hang():
    assert verdict_on(hard, "endless", examples=2, time_limit=LIMIT) == Verdict("passed")


def test_another_timer_goes_on_afterwards():
    handler = signal.signal(signal.SIGALRM, print)
    signal.setitimer(signal.ITIMER_REAL, 1000)
    verdict_on(hard, "outer", time_limit=LIMIT)
    assert signal.setitimer(signal.ITIMER_REAL, 0)[0] > 0
    assert signal.signal(signal.SIGALRM, handler) is print


def test_another_timer_that_fell_due_goes_off_at_once():
    rung = []
    handler = signal.signal(signal.SIGALRM, lambda *_: rung.append(True))
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    with Limit(LIMIT).enforced():
        time.sleep(0.3)
    time.sleep(0.01)
    signal.signal(signal.SIGALRM, handler)
    assert rung
