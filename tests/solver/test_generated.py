"""The arguments of the functions that decide about a solver."""

import inspect

import pytest
from hypothesis import strategies as st

from crabcards.generation.targets.discovery import targets_of
from crabcards.generation.targets.target import TargetKind
from crabcards.solver import (
    deals,
    diagnosis,
    explanations,
    mistakes,
    scores,
    simulation,
)
from tests.contracts.generation import same_examples
from tests.solver import arguments
from tests.subject import Subject, calls_of
from tests.support import no_replay


def _given(**strategies):
    return st.fixed_dictionaries(strategies)


# Arguments that must fit together, or that differ from others of their name.
SPECIAL = {
    "_deals_of_size": _given(count=st.integers(1, 2)),
    "_most_eventful": _given(
        deals=st.lists(arguments.deals, min_size=5, max_size=6), count=st.integers(1, 5)
    ),
    **dict.fromkeys(["has_shape", "is_fair"], _given(deal=arguments.unusual_deals)),
    "right_score": _given(deal=st.just(arguments.STORED) | arguments.unusual_deals),
    "is_worth_asking": arguments.question_on_a_hang() | _given(),
    "_listed": _given(cards=st.lists(st.integers(0, 99)).map(tuple)),
}


def _arguments_for(name, function):
    parameters = inspect.signature(function).parameters

    @st.composite
    def all_arguments(draw):
        special = draw(SPECIAL.get(name, st.just({})))
        values = {}
        for key, parameter in parameters.items():
            if key in special:
                values[key] = special[key]
            elif key in arguments.BY_NAME:
                values[key] = draw(arguments.BY_NAME[key])
            else:
                values[key] = draw(st.from_type(parameter.annotation))
        return values

    return all_arguments()


def _subject(module, skip=()):
    """Test the functions. The invariants are checked whenever a strategy or a function builds."""
    targets = targets_of(module)
    skip = [*skip, *(name for name in targets if targets[name].kind is TargetKind.CONSTRUCTOR)]
    strategies = {
        name: _arguments_for(name, target.function)
        for name, target in targets.items()
        if name not in skip
    }
    return Subject(module, strategies, skip=skip, testing={"examples": 10})


SUBJECTS = [
    _subject(mistakes),
    # A simulation is used once, by ``play_as`` or ``steps_of``.
    _subject(simulation, skip=["_Simulation.play", "_Simulation._game"]),
    _subject(scores, skip=["long_deals", "stored"]),
    # One call of ``draw_deals`` plays thousands of games, so it has example tests.
    _subject(deals, skip=["draw_deals"]),
    _subject(diagnosis),
    _subject(explanations),
]


@pytest.mark.parametrize(("subject", "name"), calls_of(SUBJECTS))
def test_the_contracts_hold(subject, name):
    with same_examples(), no_replay():
        subject.generated_tests()(name)
