import pot

from crabcards.testing import generated_tests

test_contracts = generated_tests(pot)
