"""How a question is put to Z3."""

import z3

from tests.evidence.prover.sequences import IN_USE
from tests.evidence.prover.terms import UNKNOWN_FOR_SET

# Z3's own unit of work, which is the same on a busy machine.
RLIMIT = 5_000_000
OUTLINE_RLIMIT = 300_000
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


def contradict_in_outline(facts):
    """Tell whether the facts contradict each other, whatever is counted and whatever a set holds.

    Z3 is told less than by ``solver_with``, so a yes stands. Most claims need no more, and for
    them this is several times quicker.
    """
    if UNKNOWN_FOR_SET:
        facts = [z3.substitute(z3.And(facts), *UNKNOWN_FOR_SET)]
    axioms = [axiom for theory in IN_USE for axiom in theory.shapes]
    return _solver([*axioms, *facts], OUTLINE_RLIMIT, seed=0).check() == z3.unsat
