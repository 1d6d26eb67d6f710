"""A module, with all that ``generated_tests`` and ``audit`` need to call its functions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from types import ModuleType

import pytest

from crabcards.audit.selection import contracted_in
from crabcards.testing import generated_tests


@dataclass(frozen=True)
class Subject:
    module: ModuleType
    strategies: Mapping = field(default_factory=dict)
    raises: Mapping = field(default_factory=dict)
    skip: Collection[str] = ()
    #: Further arguments of ``generated_tests``.
    testing: Mapping = field(default_factory=dict)

    @property
    def names(self):
        """Give the functions. The invariants are checked whenever one of them builds a value."""
        return [name for name in contracted_in(self.module) if name not in self.skip]

    def full_name(self, name):
        return f"{self.module.__name__}.{name}".removeprefix("crabcards.")

    def generated_tests(self, **options):
        test = generated_tests(
            self.module,
            strategies=self.strategies,
            raises=self.raises,
            skip=self.skip,
            time_limit=None,  # No test of ours reads the clock.
            budget=None,
            **{**self.testing, **options},
        )

        def never_skipped(name):
            try:
                test(name)
            except pytest.skip.Exception as skipped:
                pytest.fail(str(skipped))

        return never_skipped


def calls_of(subjects):
    """Give a parameter of pytest for each contracted function: its subject and its name."""
    return [
        pytest.param(subject, name, id=subject.full_name(name))
        for subject in subjects
        for name in subject.names
    ]
