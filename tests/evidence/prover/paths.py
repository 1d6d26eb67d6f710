"""One way through the code: its branches, what is known along it, and what must be shown."""

from contextlib import contextmanager, suppress
from enum import StrEnum
from typing import NamedTuple

import z3

from tests.evidence.prover.logic import as_formula
from tests.evidence.prover.solvers import RLIMIT, VACUITY_RLIMIT, CheapSolver, solver_with
from tests.evidence.prover.subset import Unsupported

SEEDS = 3


class Verdict(StrEnum):
    #: There are values that meet all that is known at that point, and break the claim.
    FALSE = "false"
    #: Z3 found neither a proof nor such values.
    UNKNOWN = "unknown"
    #: The premises contradict each other, or no call returns. That would prove anything.
    VACUOUS = "vacuous"
    REFUSED = "not in the subset"
    OUT_OF_DATE = "the proof does not fit the code"


class Failure(NamedTuple):
    verdict: Verdict
    label: str
    #: For a false claim, a line "name = value" for each variable.
    values: tuple[str, ...] = ()

    def __str__(self):
        return "\n    ".join([f"{self.verdict}: {self.label}", *self.values])


class Ended(Exception):
    """Nothing more is to be shown on this path."""


class Path:
    """The code is run anew for each path, and ``script`` holds the branches that lead to it."""

    def __init__(self, script=(), failures=None, cheap_solver=None):
        self.script = script
        self.taken = []
        self.untaken = []
        #: How many of the branches that were taken the full solver has found possible.
        self.checked_branches = 0
        self.failures = {} if failures is None else failures
        #: All paths of one goal share it. A path that proves and decides nothing needs none.
        self.cheap_solver = cheap_solver
        #: All that Z3 is told. Only the premises among it restrict the unknowns.
        self.facts = []
        self.premises = []
        self.unknowns = []
        #: The term that each other constant stands for, by the constant's name.
        self.abbreviations = {}
        #: The conditions under which the present expression is evaluated at all.
        self.guards = []
        #: The variables of the quantifiers around it.
        self.bound = []
        self.last_serial = 0
        #: Inside a condition, a clause or ghost code, only what is made there may be changed.
        self.oldest_changeable = 0
        #: Given a claim, this may find values that break it. It never decides that one holds.
        self.refute = lambda claim: None

    def serial(self):
        self.last_serial += 1
        return self.last_serial

    def constant(self, sort, name="value"):
        """Give a new unknown."""
        self.unknowns.append(self.abbreviation(sort, None, name))
        return self.unknowns[-1]

    def abbreviation(self, sort, meaning, name="value"):
        """Give a new constant. The caller tells Z3 what it needs to know of its ``meaning``."""
        if self.bound:
            raise Unsupported(f"an unknown {name} under a quantifier")
        name = f"{name}!{self.serial()}"
        if meaning is not None:
            self.abbreviations[name] = meaning
        return z3.Const(name, sort)

    def named(self, term):
        """Give a constant for a conditional term, which Z3 would not take in a trigger."""
        if self.bound or not z3.is_app_of(term, z3.Z3_OP_ITE):
            return term
        constant = self.abbreviation(term.sort(), term)
        self.facts.append(constant == term)
        return constant

    def guarded(self, fact):
        fact = as_formula(fact)
        return z3.Implies(z3.And(self.guards), fact) if self.guards else fact

    def learn(self, fact):
        """Tell Z3 something that is true whatever the unknowns are, or that follows."""
        self.facts.append(self.guarded(fact))

    def assume(self, premise):
        if premise is False and not self.guards:
            raise Ended
        self.learn(premise)
        self.premises.append(self.facts[-1])

    def facts_against(self, claim):
        """Give all that is known here, with the opposite of the claim."""
        return [*self.facts, *self.guards, z3.Not(claim)]

    def follows(self, claim, rlimit, seed=0):
        return solver_with(self.facts_against(claim), rlimit, seed).check() == z3.unsat

    def follows_cheaply(self, claim):
        return self.cheap_solver.refutes(self.facts_against(claim))

    def is_possible(self):
        return not self.follows(z3.BoolVal(False), VACUITY_RLIMIT)

    def may_be_taken(self):
        """Ask the full solver whether a call may take the branches that were taken so far."""
        if self.checked_branches < len(self.taken) and not self.is_possible():
            return False
        self.checked_branches = len(self.taken)
        return True

    def _failure_of(self, claim, label):
        if self.follows_cheaply(claim) or self.follows(claim, RLIMIT):
            return None
        values = self.refute(claim)
        if values is not None:
            return Failure(Verdict.FALSE, label, values)
        if any(self.follows(claim, RLIMIT, seed) for seed in range(1, SEEDS)):
            return None
        return Failure(Verdict.UNKNOWN, label)

    def prove(self, claim, label):
        claim = as_formula(claim)
        if label in self.failures:
            return
        # An earlier path has shown all that lies before the script's last branch.
        is_new = len(self.taken) >= len(self.script)
        if is_new and not z3.is_true(z3.simplify(claim)):
            parts = claim.children() if z3.is_and(claim) else [claim]
            for part in parts:
                failure = self._failure_of(part, label)
                if failure:
                    self.failures[label] = failure
                    return
        self.learn(claim)

    def decide(self, condition):
        """Take one side of a branch, and leave the other for a later path if it may be possible."""
        if isinstance(condition, bool):
            return condition
        if self.bound:
            raise Unsupported("a branch under a quantifier")
        if len(self.taken) < len(self.script):
            choice = self.script[len(self.taken)]
        else:
            choice = not self.follows_cheaply(z3.Not(condition))
            if choice and not self.follows_cheaply(condition):
                self.untaken.append([*self.taken, False])
        self.taken.append(choice)
        self.assume(condition if choice else z3.Not(condition))
        return choice

    def fork(self):
        """Give true on one path, and false on another."""
        if self.bound:
            raise Unsupported("a branch under a quantifier")
        if len(self.taken) < len(self.script):
            choice = self.script[len(self.taken)]
        else:
            choice = True
            self.untaken.append([*self.taken, False])
        self.taken.append(choice)
        return choice

    @property
    def in_condition(self):
        return self.oldest_changeable > 0

    def require_changeable(self, born):
        if born < self.oldest_changeable:
            raise Unsupported("a change inside a condition, a clause or ghost code")

    @contextmanager
    def provided(self, condition=True):
        """Evaluate something that runs only if ``condition`` holds, and so must change nothing."""
        outer = self.guards, self.oldest_changeable
        if condition is not True:
            self.guards = [*self.guards, condition]
        self.oldest_changeable = self.serial()
        try:
            yield
        finally:
            self.guards, self.oldest_changeable = outer

    @contextmanager
    def for_any(self, sort):
        """Yield a variable for a quantifier. What is learnt about it is forgotten afterwards."""
        facts, premises = len(self.facts), len(self.premises)
        self.bound.append(z3.Const(f"any!{self.serial()}", sort))
        try:
            with self.provided():
                yield self.bound[-1]
        finally:
            self.bound.pop()
            del self.facts[facts:], self.premises[premises:]


def explore(run):
    """Call ``run`` on each possible path, and give a failure for each claim that was not shown."""
    scripts, failures = [[]], {}
    cheap_solver = CheapSolver()
    while scripts:
        path = Path(scripts.pop(), failures, cheap_solver)
        with suppress(Ended):
            run(path)
        scripts += path.untaken
    return list(failures.values())
