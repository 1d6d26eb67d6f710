from collections import Counter

from icontract import require

from tests.contracts.package import CONTRACTED
from tests.support import ROOT
from tests.verification import evidence


def test_every_clause_has_evidence():
    assert [row for row in evidence.rows() if not row.evidence] == []


def test_a_new_clause_without_evidence_is_noticed(monkeypatch):
    @require(lambda n: n > 0, "Positive")
    def new(n):
        return n

    monkeypatch.setitem(CONTRACTED, "new", new)
    assert [row.label for row in evidence.rows() if not row.evidence] == ["Positive"]


def test_the_readme_headline_is_current():
    claims = Counter(row.evidence for row in evidence.rows() if row.kind != "requires")
    headline = (
        f"Of {claims.total()} postconditions and invariants, {claims[evidence.PROVED]} are proved"
        f" by a solver, {claims[evidence.EXHAUSTIVE]} more are checked exhaustively"
    )
    assert headline in " ".join((ROOT / "README.rst").read_text(encoding="utf-8").split())
