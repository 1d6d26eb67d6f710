"""The tests that the contracts of the deciding functions generate."""

from functools import cache

import pytest
from hypothesis import strategies as st

from crabcards.exercises.conformance import reproduction
from crabcards.exercises.conformance.writing import case_of
from crabcards.exercises.scripts import items, tallies
from crabcards.exercises.scripts.experiment import experiment_on
from crabcards.exercises.table import DEFINITIONS, OPERATIONS, SCRIPT_ITEMS
from crabcards.samples import minimise
from tests.contracts.generation import same_examples
from tests.exercises.in_process import suit_count
from tests.subject import Subject, calls_of

_SCRIPTS = [
    suit_count(),
    suit_count(range(53), place_of=lambda number: max(number - 1, 0) // 13),
    suit_count(range(52), place_of=lambda number: number // 13, layout="{} {} {} {}"),
    suit_count(layout="Done."),
]
_EXPERIMENTS = st.sampled_from(_SCRIPTS).map(cache(lambda run: experiment_on(run, "random", 0)))
_SMALL = st.integers(1, 3)


@st.composite
def _cases(draw):
    # Telling whether a game ends would take most of the time.
    rows = [row for row in OPERATIONS if row.examples and row.examples.count and row.name != "play"]
    operation = draw(st.sampled_from(rows))
    return case_of(DEFINITIONS[operation.name], operation, draw(operation.examples.strategy()))


_STRATEGIES = {
    minimise: {
        "fewest": {
            "count": st.integers(0, 9),
            "suffices": st.sets(_SMALL).map(lambda needed: needed.issubset),
        },
        "minimise": {"items": st.just(range(9)), "suffices": st.just(lambda kept: sum(kept) > 9)},
    },
    reproduction: {"program_for": {"prelude": st.just("import theirs"), "case": _cases()}},
    tallies: {
        "_by_order": {"found": st.lists(st.integers(0, 9)), "stride": _SMALL, "skipped": _SMALL},
    },
    items: {
        "judge_suits": {"item": st.sampled_from(SCRIPT_ITEMS), "experiment": _EXPERIMENTS},
        "_offset": {"experiment": _EXPERIMENTS},
    },
}
SUBJECTS = [
    Subject(module, strategies, testing={"examples": 30})
    for module, strategies in _STRATEGIES.items()
]


@pytest.mark.parametrize(("subject", "name"), calls_of(SUBJECTS))
def test_the_contracts_hold(subject, name):
    with same_examples():
        subject.generated_tests()(name)
