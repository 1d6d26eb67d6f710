"""The tests that the contracts of the pure core generate. A new function joins by itself."""

from contextlib import nullcontext

import pytest

from tests.contracts.generation import same_examples
from tests.core.subjects import FEW_EXAMPLES, FUNCTIONS
from tests.support import no_replay


@pytest.mark.parametrize("full_name", FUNCTIONS)
def test_contracts_hold_on_generated_facts(full_name):
    subject, name = FUNCTIONS[full_name]
    options = {"examples": FEW_EXAMPLES[name]} if name in FEW_EXAMPLES else {}
    test = subject.generated_tests(**options)
    # A solver is tried on games that are too long to replay.
    with same_examples(), no_replay() if ".solver." in full_name else nullcontext():
        test(name)
