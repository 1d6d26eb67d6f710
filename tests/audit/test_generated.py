"""The arguments of the functions that decide in ``check``, ``audit`` and ``grade``."""

from importlib import import_module

import pytest
from hypothesis import strategies as st

from crabcards import Stack, Suit, contracts
from crabcards.audit.findings import Verdict
from crabcards.audit.specified.suit_forms import forms_among
from crabcards.audit.specified.trials import FOR_SUIT_OF
from crabcards.exercises.table import SCRIPT_ITEMS
from crabcards.testing import stacks
from tests.contracts.generation import same_examples
from tests.exercises import facts
from tests.exercises.facts import EXPERIMENTS, TEXTS
from tests.subject import Subject, calls_of

_SMALL = st.integers(1, 3)
_COLOURED = st.builds("{}\x1b[31m{}\x1b[0m".format, TEXTS, TEXTS)
_CLAUSES = st.lists(st.sampled_from(contracts.preconditions(Stack.draw)), max_size=3)
_DRAWS = st.fixed_dictionaries({"self": stacks(max_size=2), "n": st.integers(-1, 3) | st.none()})
_ON_AN_EXPERIMENT = {"item": st.sampled_from(SCRIPT_ITEMS), "experiment": EXPERIMENTS}
_READ = EXPERIMENTS.filter(lambda experiment: experiment.tallies)

#: For each module of the pure core, the strategies that its functions need.
_STRATEGIES = {
    "audit.specified.wrong_results": {
        "_cuts": {"row": facts.CARDS},
        "layouts": {"cards": facts.CARDS, "count": _SMALL, "most": _SMALL},
        "arrangements": {"cards": facts.CARDS, "count": _SMALL},
        "_replaced": {
            "piles": facts.PILES,
            "pile": st.just(0),
            "place": _SMALL,
            "lost": _SMALL,
            "new": facts.CARDS,
        },
        "near_misses": {"right": facts.PILES, "others": st.just([99])},
    },
    "audit.specified.suit_forms": {
        "forms_among": {"values": st.lists(st.sampled_from([Suit, Verdict, 1]))},
        "best_form": {
            "forms": st.just(forms_among([])),
            "trials": st.just(FOR_SUIT_OF.trials()[::13]),
            "accepts": st.just(lambda trial, suit: suit == trial.right.name),
        },
    },
}
_TESTING = {"examples": 30, "max_rejected": 0.3}
SUBJECTS = [
    Subject(import_module(f"crabcards.{name}"), strategies, testing=_TESTING)
    for name, strategies in _STRATEGIES.items()
]


@pytest.mark.parametrize(("subject", "name"), calls_of(SUBJECTS))
def test_the_contracts_hold(subject, name):
    with same_examples():
        subject.generated_tests()(name)
