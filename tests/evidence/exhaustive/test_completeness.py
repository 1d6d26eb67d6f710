import pytest

from crabcards import contracts, play_a_round
from tests.contracts.specified import is_specified
from tests.evidence.exhaustive.completeness import PLANS, finding, finding_as_specified


@pytest.mark.slow
@pytest.mark.parametrize("name", PLANS)
def test_our_contracts_are_complete_and_those_specified_for_combat_are_not(name):
    assert finding(name).verdict == "complete"
    of_combat = name in ("play_a_round", "compute_score", "play")
    assert finding_as_specified(name).verdict == ("too weak" if of_combat else "complete")


def test_a_round_has_four_specified_postconditions_of_six():
    labels = [each.label for each in contracts.postconditions(play_a_round)]
    assert (sum(is_specified("play_a_round", each) for each in labels), len(labels)) == (4, 6)


def test_a_missing_clause_lets_a_wrong_result_in():
    assert finding("Stack.draw", lambda label: label != "Draws n cards").verdict == "too weak"
