"""The arguments of the functions that decide in ``check``, ``audit`` and ``grade``."""

from importlib import import_module

import pytest
from hypothesis import strategies as st

from crabcards import Stack, contracts
from crabcards.exercises.table import SCRIPT_ITEMS
from crabcards.testing import stacks
from tests.contracts.generation import same_examples
from tests.exercises.facts import EXPERIMENTS, GRADES, SHEETS, TEXTS, WORK
from tests.subject import Subject, calls_of

_SMALL = st.integers(1, 3)
_COLOURED = st.builds("{}\x1b[31m{}\x1b[0m".format, TEXTS, TEXTS)
_CLAUSES = st.lists(st.sampled_from(contracts.preconditions(Stack.draw)), max_size=3)
_DRAWS = st.fixed_dictionaries({"self": stacks(max_size=2), "n": st.integers(-1, 3) | st.none()})
_ON_AN_EXPERIMENT = {"item": st.sampled_from(SCRIPT_ITEMS), "experiment": EXPERIMENTS}
_READ = EXPERIMENTS.filter(lambda experiment: experiment.tallies)

#: For each module of the pure core, the strategies that its functions need.
_STRATEGIES = {
    "grading.marks": {
        "with_work": {"sheet": SHEETS, "work": WORK},
        "grade_of": {"sheet": SHEETS, "folder": st.just("/copy")},
        "agreed": {
            "grades": st.dictionaries(st.sampled_from(["a.py", "b.py"]), GRADES, min_size=1)
        },
    },
    "grading.exports": {
        "_as_text": {"cell": TEXTS | TEXTS.map("={}".format)},
        "gradebook": {"grades": st.lists(GRADES, min_size=1, max_size=2)},
        "gradescope": {"grade": GRADES},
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
