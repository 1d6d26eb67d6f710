"""The library's own contracts under ``crabcards audit``: all clauses, and the specified ones."""

import crabcards
from crabcards import contracts
from crabcards.checker.python.audits import audit_function
from crabcards.checker.python.submission import Submission
from crabcards.checker.python.trials import SUBJECTS
from tests.contracts.specified import is_specified


def finding(name, keep=lambda label: True):
    """Audit those postconditions of a function whose labels are to be kept."""
    function = SUBJECTS[name].ours
    claims = [each for each in contracts.postconditions(function) if keep(each.label)]
    ours = Submission([{each: getattr(crabcards, each) for each in crabcards.__all__}])
    return audit_function(name, function, ours, claims)


def finding_as_specified(name):
    return finding(name, lambda label: is_specified(name, label))
