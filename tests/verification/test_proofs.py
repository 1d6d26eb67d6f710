"""``make prove``. "Unknown" and a time-out raise, so only a real proof passes."""

import ast
import inspect
import shutil
import textwrap
from pathlib import Path

import pytest

import crabcards
from crabcards import play_a_round
from tests.support import python
from tests.verification import symbolic
from tests.verification.proofs import BY_CROSSHAIR, BY_Z3
from tests.verification.prover import Split as SymbolicSplit
from tests.verification.prover import a_deck, refuted_clauses

ROUND = BY_Z3[0]


def _name(proof):
    return proof.function.__qualname__


def planted(function, old, new):
    """Give the code of ``function`` and the code of its body with one change."""
    function = inspect.unwrap(function)
    source = textwrap.dedent(inspect.getsource(function))
    source = source[source.index("def ") :]
    assert source.count(old) == 1
    module = compile(ast.parse(source.replace(old, new)), "<planted fault>", "exec")
    return {function.__code__: next(each for each in module.co_consts if inspect.iscode(each))}


@pytest.mark.parametrize("proof", BY_Z3, ids=_name)
def test_proof(proof):
    assert refuted_clauses(proof) == set()


@pytest.mark.parametrize(
    ("proof", "fault"),
    [pytest.param(p, fault, id=f"{_name(p)}: {fault.new}") for p in BY_Z3 for fault in p.faults],
)
def test_planted_fault_is_refuted(proof, fault):
    faults = planted(fault.within or proof.function, fault.old, fault.new)
    assert fault.breaks <= refuted_clauses(proof, faults)


@pytest.mark.parametrize("proof", BY_Z3, ids=_name)
def test_each_proved_postcondition_has_a_planted_fault(proof):
    assert set(proof.postconditions) <= {label for each in proof.faults for label in each.breaks}


def test_changing_a_condition_changes_what_is_proved():
    real = ROUND.postcondition("The higher card wins").condition
    first_always_wins = lambda split, result: len(result.deck1.cards) > len(split.deck1.cards)  # noqa: E731
    faults = {real.__code__: first_always_wins.__code__}
    assert refuted_clauses(ROUND, faults) == {"The higher card wins"}


def test_unsatisfiable_assumptions_prove_nothing():
    def same_deck_twice():
        deck = a_deck("both")
        return [SymbolicSplit(deck, deck)]

    with pytest.raises(ValueError, match="cannot be satisfied"):
        refuted_clauses(ROUND._replace(arguments=same_deck_twice))


def test_an_index_that_may_be_out_of_range_fails_the_proof():
    with pytest.raises(IndexError):
        refuted_clauses(ROUND, planted(play_a_round, "deck1.cards[0]", "deck1.cards[1]"))


def test_unknown_is_a_failure(monkeypatch):
    monkeypatch.setattr(symbolic.z3.Solver, "check", lambda self: symbolic.z3.unknown)
    with pytest.raises(symbolic.Undecided):
        refuted_clauses(ROUND)


def crosshair(root):
    function = BY_CROSSHAIR.function
    target = f"{function.__module__}.{function.__name__}"
    options = "--analysis_kind=icontract", "--report_all", "--per_condition_timeout=30"
    done = python(
        "-m", "crosshair", "check", *options, target, cwd=root, env={"PYTHONPATH": str(root)}
    )
    return [line.split(": ", 2)[2] for line in done.stdout.splitlines()]


def test_crosshair_confirms_suit_of():
    # Preconditions that cannot be met would give "Unable to meet precondition."
    confirmed = ["Confirmed over all paths."] * len(BY_CROSSHAIR.postconditions)
    assert crosshair(Path(crabcards.__file__).parent.parent) == confirmed


def test_crosshair_refutes_the_off_by_one(tmp_path):
    (fault,) = BY_CROSSHAIR.faults
    copy = shutil.copytree(Path(crabcards.__file__).parent, tmp_path / "crabcards")
    suits = copy / "cards/suits.py"
    suits.write_text(suits.read_text().replace(fault.old, fault.new))
    assert any("when calling suit_of(14)" in line for line in crosshair(tmp_path))
