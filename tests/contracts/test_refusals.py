import pytest

from crabcards import Stack, contracts, testing
from tests.contracts.package import CONTRACTED
from tests.contracts.refusals import CASES, PRECONDITIONS, SLOW_PRECONDITIONS, complaint
from tests.support import python


@pytest.mark.raising
@pytest.mark.parametrize(("name", "label", "source"), CASES)
def test_precondition_refuses_readably_and_changes_nothing(name, label, source):
    assert complaint(name, label, source) is None


def test_every_precondition_has_a_refusal():
    strategies = "decks", "splits", "stacks", "input_texts", "all_splits"
    guarded = CONTRACTED | {name: getattr(testing, name) for name in strategies}
    labels = {name: {c.label for c in contracts.preconditions(f)} for name, f in guarded.items()}
    assert {name: set(found) for name, found in (PRECONDITIONS | SLOW_PRECONDITIONS).items()} == {
        name: found for name, found in labels.items() if found
    }


@pytest.mark.slow
def test_refusals_survive_optimisation():
    always = sum(name in PRECONDITIONS for name, _, _ in CASES)
    assert python("-O", "-m", "tests.contracts.refusals").stdout == f"{always} tried\n"


def test_a_tampered_stack_is_caught_at_its_next_call():
    stack = Stack(["AS"])
    stack._cards = ("AS", "AS")
    with pytest.raises(AssertionError, match="Unique cards"):
        len(stack)
