"""Every proof stands, and falls when the source is changed under it."""

import ast
import inspect
import re

import pytest

from crabcards import play
from tests.evidence.proofs import GOALS, rules
from tests.evidence.proofs.faults import HARMLESS_BRANCHES, SLIPS, TRICKS, WRONG_BRANCHES
from tests.evidence.proofs.theorem import SIGNATURES, THEOREM, prove_theorem
from tests.evidence.prover.language import assumes, progress, raises
from tests.support import ROOT, copy_of_folder, python


def prove(*goals, root=ROOT):
    environment = {"ICONTRACT_SLOW": "1", "PYTHONPATH": f"{root}:{ROOT}"}
    return python("-m", "tests.evidence.proofs", *goals, cwd=root, env=environment)


def test_every_goal_is_proved_and_every_form_is_needed():
    done = prove()
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(re.findall("^(proved|checked) ", done.stdout, re.MULTILINE)) == len(GOALS)


def test_the_rules_borrow_nothing_from_the_code():
    tree = ast.parse(inspect.getsource(rules))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    sources = {node.module for node in imports}
    assert sources == {"itertools", "icontract", "tests.evidence.prover.language"}


def test_every_part_of_the_theorem_is_in_its_proof():
    assert SIGNATURES.keys() == THEOREM.keys()
    for name, notes in THEOREM.items():
        assert set(notes) <= set(GOALS[name].all_notes)


@pytest.mark.parametrize("note", [assumes(bool), raises(TypeError, bool, ""), progress(bool)])
def test_a_proof_may_not_weaken_its_part_of_the_theorem(note):
    with pytest.raises(AssertionError, match="play weakens the theorem"):
        prove_theorem(play, note)


CHANGES = {
    **TRICKS,
    **{f"wrong in {name}": change for name, change in WRONG_BRANCHES.items()},
    **{f"harmless in {name}": change for name, change in HARMLESS_BRANCHES.items()},
    **{f"{change.goal}: {change.new}": change for change in SLIPS},
}


def _mark_for(name):
    """On these, Z3 works for up to a minute."""
    is_hard = name.endswith(" in the engine") or name.startswith("Stack.deal:")
    return pytest.mark.long if is_hard else pytest.mark.slow


@pytest.mark.parametrize("name", [pytest.param(name, marks=_mark_for(name)) for name in CHANGES])
def test_only_a_harmless_change_leaves_the_proof_standing(name, tmp_path):
    change = CHANGES[name]
    file = copy_of_folder(ROOT / "crabcards", tmp_path / "crabcards") / f"{change.module}.py"
    source = file.read_text(encoding="utf-8")
    assert change.old in source
    file.write_text(source.replace(change.old, change.new, 1), encoding="utf-8")
    done = prove(change.goal, root=tmp_path)
    assert done.stdout.startswith("FAILED" if change.fails else "proved"), done.stdout + done.stderr
    assert [label for label in change.fails if label not in done.stdout] == [], done.stdout
