from icontract import require

from tests.contracts.package import CONTRACTED
from tests.evidence import strongest


def test_every_clause_has_evidence():
    assert [row for row in strongest.rows() if not row.evidence] == []


def test_a_new_clause_without_evidence_is_noticed(monkeypatch):
    @require(lambda n: n > 0, "Positive")
    def new(n):
        return n

    monkeypatch.setitem(CONTRACTED, "new", new)
    assert [row.label for row in strongest.rows() if not row.evidence] == ["Positive"]


def test_only_what_a_proof_covers_is_called_proved():
    found = {(row.name, row.label): row.evidence for row in strongest.rows()}
    assert found["play_recursive", "Ends as the reference does"] == strongest.PROVED
    assert found["pile", "The pairs of that colour, joined in reverse"] != strongest.PROVED
    assert strongest.PROVED not in [each for (name, _), each in found.items() if "parse" in name]


def test_a_proof_that_assumes_more_than_the_preconditions_does_not_count():
    found = {(row.name, row.label): row.evidence for row in strongest.rows()}
    assert found["Game.award", "The winner gains a card"] == strongest.TESTED
    assert found["Game", "No new cards"] == strongest.TESTED
    assert found["Table.move_to", "At the given split"] == strongest.TESTED
