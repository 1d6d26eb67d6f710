"""The library's own contracts under ``crabcards audit``: all clauses, and the specified ones."""

from crabcards import contracts
from crabcards.audit.specified.auditor import Specified, audit_specified
from crabcards.audit.specified.plans import PLANS
from crabcards.exercises.interface.submission import OURS, Submission
from tests.contracts.specified import is_specified


def finding(name, keep=lambda label: True):
    """Audit those postconditions of a function whose labels are to be kept."""
    plan = PLANS[name]
    clauses = contracts.postconditions(plan.function)
    kept = [clause for clause in clauses if keep(clause.label)]
    return audit_specified(Specified(plan, plan.function, Submission([OURS])), kept)


def finding_as_specified(name):
    return finding(name, lambda label: is_specified(name, label))
