"""The contracts that compare the simulation with the library, on random deals."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crabcards.combat.words import position
from crabcards.solver.diagnosis import no_evidence
from crabcards.solver.mistakes import RULES, Part
from crabcards.solver.scores import has_sub_game, known_scores, right_score
from crabcards.solver.simulation import steps_of
from crabcards.testing import splits

pytestmark = pytest.mark.usefixtures("without_replay")
SUSPECTS = [suspect for part in Part for suspect in no_evidence(part).suspects]


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(splits(max_size=8, max_card=11).map(position), st.sampled_from(SUSPECTS))
def test_the_contracts_hold(deal, suspect):
    right_score(deal, suspect.part)
    known_scores(deal, suspect.part)
    has_sub_game(deal)
    steps_of(RULES, deal, suspect.part)
    steps_of(suspect.variant, deal, suspect.part)
