"""How a question is put to Z3."""

import z3

from tests.evidence.prover.sequences import IN_USE
from tests.evidence.prover.terms import STAND_INS

# Z3's own unit of work, which is the same on a busy machine.
RLIMIT = 5_000_000
PLAIN_RLIMIT = 300_000
BRANCH_RLIMIT = 100_000


def _solver(facts, rlimit, seed):
    solver = z3.SimpleSolver()
    solver.set(rlimit=rlimit, random_seed=seed, mbqi=False, auto_config=False)
    solver.set("qi.eager_threshold", 100.0)
    for fact in facts:
        # Solver.add takes most of the run to check the types of its arguments.
        z3.Z3_solver_assert(solver.ctx.ref(), solver.solver, fact.as_ast())
    return solver


def solver_with(facts, rlimit, seed=0):
    """Give a solver that knows the facts and all axioms."""
    axioms = [axiom for theory in IN_USE for axiom in theory.axioms]
    return _solver([*axioms, *facts], rlimit, seed)


def contradict_plainly(facts):
    """Try a cheaper proof: without the axioms for counts and sums, and with any set for a constant.

    If the facts contradict each other even so, they do under ``solver_with``. Most claims need
    no more, and for them this is several times quicker.
    """
    if STAND_INS:
        facts = [z3.substitute(z3.And(facts), *STAND_INS)]
    axioms = [axiom for theory in IN_USE for axiom in theory.shapes]
    return _solver([*axioms, *facts], PLAIN_RLIMIT, seed=0).check() == z3.unsat
