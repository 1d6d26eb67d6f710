"""How a question is put to Z3."""

import z3

from tests.evidence.prover.sequences import IN_USE
from tests.evidence.prover.terms import STAND_INS

# Z3's own unit of work, which is the same on a busy machine.
RLIMIT = 5_000_000
CHEAP_RLIMIT = 1_500_000
VACUITY_RLIMIT = 100_000


def _new_solver(rlimit, seed):
    solver = z3.SimpleSolver()
    solver.set(rlimit=rlimit, random_seed=seed, mbqi=False, auto_config=False)
    solver.set("qi.eager_threshold", 100.0)
    return solver


def _tell(solver, fact):
    # Solver.add takes most of the run to check the types of its arguments.
    z3.Z3_solver_assert(solver.ctx.ref(), solver.solver, fact.as_ast())


def solver_with(facts, rlimit, seed=0):
    """Give a new solver that knows the facts and all axioms."""
    solver = _new_solver(rlimit, seed)
    axioms = [axiom for theory in IN_USE for axiom in theory.axioms]
    for fact in [*axioms, *facts]:
        _tell(solver, fact)
    return solver


class CheapSolver:
    """A solver that omits the axioms for counts and sums, and treats constant sets as unknown.

    If facts contradict each other even so, they do under ``solver_with``. Most claims need no more.
    A question mostly starts with the facts of the last one, so those are not told again.
    """

    def __init__(self):
        self._solver = _new_solver(CHEAP_RLIMIT, seed=0)
        #: What the solver knows. Each has a scope of its own in there.
        self._told = []

    def refutes(self, facts):
        """Tell whether the facts are found to contradict each other."""
        axioms = [axiom for theory in IN_USE for axiom in theory.shapes]
        facts = [*axioms, *facts]
        self._keep_only(_length_of_common_start(self._told, facts))
        for fact in facts[len(self._told) :]:
            self._solver.push()
            self._told.append(fact)
            _tell(self._solver, z3.substitute(fact, *STAND_INS) if STAND_INS else fact)
        return self._solver.check() == z3.unsat

    def _keep_only(self, count):
        self._solver.pop(len(self._told) - count)
        del self._told[count:]


def _length_of_common_start(terms, others):
    length = 0
    for term, other in zip(terms, others, strict=False):
        if term is not other and not term.eq(other):
            break
        length += 1
    return length
