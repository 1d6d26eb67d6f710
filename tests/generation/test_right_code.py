"""Right code passes, and few of its examples are rejected."""

import pytest
from hypothesis import find
from hypothesis import strategies as st

# First, so that the samples' ``DBC`` classes are handed to it as they are defined.
import crabcards.testing  # noqa: F401
from crabcards.generation import runner
from tests.generation.samples import claims, classes, parts
from tests.generation.verdicts import Verdict, ids_of, marked, verdict_on


@pytest.fixture(autouse=True)
def always_sampling(monkeypatch):
    """Trying all inputs would pass however many of them are rejected."""
    monkeypatch.setattr(runner, "INPUTS_PER_EXAMPLE", 0)


SLOW_CLAIMS = [
    "bridge_hand",
    "characters",
    "choices",
    "graph_of",
    "grid",
    "in_order",
    "index",
    "keyed",
    "no_bytes",
    "open_ended",
    "patterns",
    "places",
    "product",
    "seven",
    "starred",
    "text",
]
SLOW_CLASSES = [
    "Dot.scale",
    "Lines.__new__",
    "Pile.merged",
    "Pile.pop",
    "Sum.size",
    "Term.size",
    "sixth",
    "size_of",
    "together",
]


@pytest.mark.parametrize("function", marked(ids_of(claims), slow=SLOW_CLAIMS))
def test_preconditions_are_met_by_construction(function):
    verdict = verdict_on(claims, function, examples=20, max_rejected=0.6)
    assert verdict == Verdict("passed"), verdict.text


@pytest.mark.parametrize("function", marked(ids_of(classes), slow=SLOW_CLASSES))
def test_objects_are_built_and_used_within_their_contracts(function):
    assert verdict_on(classes, function, examples=20, max_rejected=0.6) == Verdict("passed")


def test_there_is_a_test_for_each_contract_on_each_class():
    assert sorted(ids_of(classes)) == [
        "Couples.__init__",
        "Couples.__post_init__",
        "Couples.is_lucky",
        "Court.__new__",
        "Dot.scale",
        "Even.__new__",
        "Lines.__new__",
        "One.size",
        "Pile.merged",
        "Pile.pop",
        "Range.__init__",
        "Shape.scale",
        "Stakes.__init__",
        "Stakes.__post_init__",
        "Sum.size",
        "Term.size",
        "Year.__init__",
        "sixth",
        "size_of",
        "text_from",
        "together",
    ]


@pytest.mark.slow
def test_the_users_own_tests_can_draw_the_classes_too():
    ids_of(parts)
    assert find(st.from_type(parts.Percent), lambda share: share.number > 99).number == 100
