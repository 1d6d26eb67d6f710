import round4

from crabcards.testing import generated_tests

test_contracts = generated_tests(round4)
