"""The tests that the contracts of the pure core generate. A new function joins by itself."""

from contextlib import nullcontext

import pytest

from crabcards.testing import generated_tests
from tests.contracts.generation import same_examples
from tests.core.subjects import FUNCTIONS
from tests.support import no_replay

# These run a whole experiment in each call, and there are only so many stand-ins for a script.
_FEW_EXAMPLES = "experiment_on", "_each_number", "_on_mixed_draws", "judge_script"


@pytest.mark.parametrize("full_name", FUNCTIONS)
def test_contracts_hold_on_generated_facts(full_name):
    subject, name = FUNCTIONS[full_name]
    options = {**subject.testing, "examples": 5} if name in _FEW_EXAMPLES else subject.testing
    test = generated_tests(
        subject.module,
        strategies=subject.strategies,
        raises=subject.raises,
        skip=subject.skip,
        time_limit=None,  # It would cost a fork for each example.
        **options,
    )
    # A solver is tried on games that are too long to replay.
    with same_examples(), no_replay() if ".solver." in full_name else nullcontext():
        test(name)
