"""A fault that is planted in the checker is told as ours, and is never laid on the student."""

import json

import pytest

from crabcards import Deck, suit_of
from crabcards.cli import main
from crabcards.exercises.messages import notes_in, outcomes_in
from crabcards.reports.outcomes import OUR_FAULT
from crabcards.testing import audit
from tests.exercises.in_process import examined
from tests.gallery.scripts import SCRIPT
from tests.gallery.wrong import changed
from tests.submissions import SUIT_OF, lay_out
from tests.support import ROOT, copy_of_folder, python

SCORE = "def compute_score(deck): return sum(n * c for n, c in enumerate(list(deck)[::-1], 1))\n"


def planted(*args, **kwargs):
    raise KeyError("planted")


@pytest.mark.parametrize(
    "place",
    [
        "conformance.one_case.first_broken",
        "conformance.one_case._compiled",
        "conformance.examiner.choose_reader",
        "interface.kinds.is_integer",
    ],
)
def test_a_right_function_is_not_judged(monkeypatch, place):
    monkeypatch.setattr(f"crabcards.exercises.{place}", planted)
    (outcome,) = outcomes_in(examined(SCORE, "compute_score")).values()
    assert outcome.is_our_fault and "KeyError" in outcome.cause


def test_a_fault_while_shrinking_keeps_the_failure(monkeypatch):
    monkeypatch.setattr("crabcards.exercises.conformance.examiner.smallest", planted)
    work = examined(SCORE.replace("[::-1]", ""), "compute_score")
    assert outcomes_in(work)["compute_score"].input == "compute_score(Deck([1, 2]))"
    assert notes_in(work)[0].startswith("A fault in crabcards")


def test_an_audit_is_not_judged(monkeypatch):
    monkeypatch.setattr("crabcards.audit.specified.their_values.TheirValues.after", planted)
    with pytest.raises(AssertionError, match=f"suit_of is not judged: {OUR_FAULT}"):
        audit(suit_of)


def test_an_audit_leaves_the_callers_deck_alone():
    methods = dict(vars(Deck))
    seen = []
    names = {"seen": seen, "Deck": Deck}
    exec(
        "import icontract\n"
        "@icontract.ensure(lambda: not seen.append(dict(vars(Deck))))\n"
        "def compute_score(deck): ...",
        names,
    )
    with pytest.raises(AssertionError, match="too weak"):
        audit(names["compute_score"])
    assert seen[-1] == methods


#: A file of ours, a change to it, and the assignment whose right solution meets the fault.
FAULTS = {
    "a clause of ours is false": (
        "exercises/scripts/tallies.py",
        "== self.total > 0",
        "== self.total < 0",
        "suits",
    ),
    "in what the script calls": (
        "exercises/scripts/steering.py",
        "draw = self.draws",
        "draw = 1 / 0",
        "suits",
    ),
    "in one item": (
        "exercises/scripts/items.py",
        "    counts_enough = ",
        "    counts_enough = 1 / 0 and ",
        "suits",
    ),
    "in reading a result": (
        "exercises/interface/kinds.py",
        "int(value))",
        "int(value)) + None",
        "combat",
    ),
    "in drawing the cases": (
        "exercises/conformance/generated.py",
        "    count = 0\n",
        "    count = None\n",
        "combat",
    ),
    "in loading": ("running/python/loading.py", "path = Path(self.path)", "path = 1 / 0", "combat"),
    "in parsing": (
        "running/python/syntax.py",
        "    tree = parse_file(path)\n",
        "    tree = 1 / 0\n",
        "combat",
    ),
    "as the worker starts": (
        "running/workers/main.py",
        "import icontract\n",
        "import planted\n",
        "combat",
    ),
    "in the parent": (
        "running/workers/work.py",
        "    causes = [",
        "    causes = 1 / 0, [",
        "combat",
    ),
}


def with_fault(folder, file, old, new):
    """Give a function that runs a command of a copy of crabcards with one change."""
    copy_of_folder(ROOT / "crabcards", folder / "ours/crabcards")
    path = folder / "ours/crabcards" / file
    path.write_text(changed(path, old, new), encoding="utf-8")

    def run(*arguments):
        environment = {"PYTHONPATH": str(folder / "ours")}
        command = "-m", "crabcards", *arguments, "--json", "--timeout", 120
        done = python(*command, cwd=folder, env=environment)
        assert done.stderr == ""
        return done.returncode, json.loads(done.stdout)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_no_mark_is_lost_and_no_check_passes(tmp_path, fault):
    *change, assignment = FAULTS[fault]
    run = with_fault(tmp_path, *change)
    source = SCRIPT if assignment == "suits" else SCORE
    lay_out(tmp_path, {"class/ada.py": source, "class/bob.py": source})

    status, said = run("check", "class/ada.py")
    (report,) = said["reports"]
    assert (status, report["verdict"], report["failures"]) == (1, "not judged", [])
    assert "crabcards" in report["notes"][0]

    status, said = run("grade", assignment, "class")
    assert (status, len(said["students"])) == (0, 2)
    for student in said["students"]:
        assert None in student["items"].values() and "crabcards" in student["notes"][0]
        assert {failure["clause"] for failure in student["failures"]} <= {"Is defined"}
        assert student["items"].get("compute_score") is None


@pytest.mark.slow
def test_an_audit_does_not_exit_with_0(tmp_path):
    run = with_fault(
        tmp_path, "audit/specified/suit_forms.py", "    scores = []\n", "    scores = None\n"
    )
    lay_out(tmp_path, {"mine.py": SUIT_OF})
    status, said = run("audit", "mine.py")
    assert (status, said["reports"][0]["verdict"]) == (1, "not judged")


def test_a_fault_outside_any_judgement_is_one_line(monkeypatch, capsys):
    monkeypatch.setattr("crabcards.cli.grade.grade_class", planted)
    monkeypatch.setattr("crabcards.cli.checking.stop_children_on_signals", lambda: None)
    assert main(["grade", "suits", "class"]) == 1
    assert "a fault in crabcards, not in your input: KeyError" in capsys.readouterr().err
