"""Audits one function of ours, on the arguments that its generated test gets."""

from math import inf
from unittest.mock import patch

from hypothesis import Phase, settings

from crabcards.audit.general import search
from crabcards.audit.general.auditor import audit_any_function
from crabcards.generation.options import known_names, options_of
from crabcards.generation.targets.discovery import targets_of
from tests.contracts.generation import MODULES, same_examples, subject_for

_LIBRARY = [subject_for(module, short_games=True) for module in MODULES]
#: The subject and the own name of each function, by its full name.
FUNCTIONS = {
    subject.full_name(name): (subject, name) for subject in _LIBRARY for name in subject.names
}
#: The most calls of one function.
CALLS = 30


def report_on(full_name):
    subject, name = FUNCTIONS[full_name]
    targets = targets_of(subject.module)
    known = known_names(subject.module, targets)
    options = options_of(
        subject.module, known, subject.strategies, subject.raises, subject.skip, time_limit=None
    )
    quick = settings(
        search._SETTINGS,
        max_examples=CALLS,
        phases=[Phase.generate],  # Any witness will do.
    )
    with (
        patch.object(search, "_SETTINGS", quick),
        patch.object(search, "_SECONDS", inf),  # No test of ours reads the clock.
        same_examples(),
    ):
        return audit_any_function(targets[name], options, several=())
