import pytest

from crabcards import contracts as clauses
from tests.verification.completeness import STUDIES, counts


@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.function.__qualname__)
def test_exactly_one_result_meets_the_postconditions(study):
    found = counts(study)
    assert {count.by_all for count in found} == {1}
    assert max(count.by_specified for count in found) > 1


def test_a_missing_clause_lets_more_results_in(monkeypatch):
    study = STUDIES[1]
    weaker = [c for c in clauses.postconditions(study.function) if c.description != "Draws n cards"]
    monkeypatch.setattr(clauses, "postconditions", lambda function: weaker)
    assert max(count.by_all for count in counts(study)) == 6
