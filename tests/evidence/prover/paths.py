"""One way through the code: its branches, what is known along it, and what must be shown."""

from contextlib import contextmanager

import z3

from tests.evidence.prover.sequences import IN_USE
from tests.evidence.prover.source import Unsupported

# Z3's own unit of work, which is the same on a busy machine.
RLIMIT = 5_000_000
BRANCH_RLIMIT = 100_000
SEEDS = 3


class Ended(Exception):
    """Nothing more is to be shown on this path."""


class Path:
    """The code is run anew for each path, and ``script`` holds the branches that lead to it."""

    def __init__(self, script, failures):
        self.script, self.taken, self.untaken = script, [], []
        self.failures = failures
        self.facts = []
        # The conditions under which the present expression is evaluated at all.
        self.guards = []
        self.names = 0
        # Inside a condition or a quantifier, only objects that are made there may be changed.
        self.oldest_writable = 0
        self.quantified = False

    def serial(self):
        self.names += 1
        return self.names

    def constant(self, sort, name="value"):
        if self.quantified:
            raise Unsupported(f"an unknown {name} under a quantifier")
        return z3.Const(f"{name}!{self.serial()}", sort)

    def named(self, term):
        """Give a constant for a conditional term, which Z3 would not take in a trigger."""
        if self.quantified or not z3.is_app_of(term, z3.Z3_OP_ITE):
            return term
        constant = self.constant(term.sort())
        self.facts.append(constant == term)
        return constant

    def assume(self, fact):
        self.facts.append(z3.Implies(z3.And(self.guards), fact) if self.guards else fact)

    def follows(self, claim, rlimit, seed=0):
        """Only "unsat" counts. "Unknown" is as good as a counterexample."""
        solver = z3.SimpleSolver()
        solver.set(rlimit=rlimit, random_seed=seed, mbqi=False, auto_config=False)
        solver.set("qi.eager_threshold", 100.0)
        axioms = [axiom for theory in IN_USE for axiom in theory.axioms]
        for fact in [*axioms, *self.facts, *self.guards, z3.Not(claim)]:
            z3.Z3_solver_assert(solver.ctx.ref(), solver.solver, fact.as_ast())
        return solver.check() == z3.unsat

    def prove(self, claim, label):
        claim = z3.BoolVal(claim) if isinstance(claim, bool) else claim
        if label in self.failures:
            return
        # An earlier path has shown all that lies before the script's last branch.
        if len(self.taken) >= len(self.script) and not z3.is_true(z3.simplify(claim)):
            for part in claim.children() if z3.is_and(claim) else [claim]:
                if not any(self.follows(part, RLIMIT, seed) for seed in range(SEEDS)):
                    self.failures.append(label)
                    return
        self.assume(claim)

    def decide(self, condition):
        """Take one side of a branch, and leave the other for a later path if it is possible."""
        if isinstance(condition, bool):
            return condition
        if self.quantified:
            raise Unsupported("a branch under a quantifier")
        if len(self.taken) < len(self.script):
            choice = self.script[len(self.taken)]
        else:
            choice = not self.follows(z3.Not(condition), BRANCH_RLIMIT)
            if choice and not self.follows(condition, BRANCH_RLIMIT):
                self.untaken.append([*self.taken, False])
        self.taken.append(choice)
        self.assume(condition if choice else z3.Not(condition))
        return choice

    def either(self):
        return self.decide(self.constant(z3.BoolSort(), "choice"))

    @contextmanager
    def provided(self, condition=True):
        """Evaluate something that runs only if ``condition`` holds, and so must change nothing."""
        outer = self.guards, self.oldest_writable
        self.guards = self.guards if condition is True else [*self.guards, condition]
        self.oldest_writable = self.serial()
        try:
            yield
        finally:
            self.guards, self.oldest_writable = outer

    @contextmanager
    def for_any(self, sort):
        """Yield a variable for a quantifier. What is learnt about it is forgotten afterwards."""
        outer, known = self.quantified, len(self.facts)
        variable = z3.Const(f"any!{self.serial()}", sort)
        self.quantified = True
        try:
            with self.provided():
                yield variable
        finally:
            self.quantified = outer
            del self.facts[known:]


def explore(run):
    """Call ``run`` on each possible path, and give the labels of the claims that were not shown."""
    scripts, failures = [[]], []
    while scripts:
        path = Path(scripts.pop(), failures)
        try:
            run(path)
        except Ended:
            pass
        finally:
            scripts += path.untaken
    return failures
