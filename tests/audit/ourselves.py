"""Audits one function of ours, on the arguments that its generated test gets."""

from contextlib import nullcontext
from math import inf
from unittest.mock import patch

from hypothesis import Phase, settings

from crabcards.checker.audit.any_function import audit_target
from crabcards.generation.auditing import search
from crabcards.generation.discovery import targets_of
from crabcards.generation.options import known_names, options_of
from tests.contracts.generation import MODULES, same_examples, subject_for
from tests.core import subjects
from tests.support import no_replay

_LIBRARY = [subject_for(module, short_games=True) for module in MODULES]
#: The subject and the own name of each function, by its full name.
LIBRARY = {
    subject.full_name(name): (subject, name) for subject in _LIBRARY for name in subject.names
}
CORE = subjects.FUNCTIONS
FUNCTIONS = LIBRARY | CORE
#: The most calls of one function.
CALLS = 30


def finding_on(full_name):
    subject, name = FUNCTIONS[full_name]
    targets = targets_of(subject.module)
    known = known_names(subject.module, targets)
    options = options_of(
        subject.module, known, subject.strategies, subject.raises, subject.skip, time_limit=None
    )
    quick = settings(
        search._SETTINGS,
        max_examples=subjects.FEW_EXAMPLES.get(name, CALLS),
        phases=[Phase.generate],  # Any witness will do.
    )
    with (
        patch.object(search, "_SETTINGS", quick),
        patch.object(search, "_SECONDS", inf),  # No test of ours reads the clock.
        same_examples(),
        no_replay() if ".solver." in full_name else nullcontext(),
    ):
        return audit_target(targets[name], options, several=())
