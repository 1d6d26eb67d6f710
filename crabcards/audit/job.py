"""What a worker does to audit one file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from crabcards.audit.dispatch import AuditOptions, audit_each
from crabcards.audit.selection import select
from crabcards.audit.specified.plans import PLANS
from crabcards.audit.specified.quick_decks import quick_decks
from crabcards.exercises.job import load
from crabcards.running.effects import Effect
from crabcards.running.python.loading import Source
from crabcards.running.workers.jobs import Job
from crabcards.running.workers.journal import Activity, Journal


class _Module(Source):
    """A file whose neighbours in a package hide no installed module, as ``shop/yaml.py`` would."""

    def enter(self) -> None:
        super().enter()
        if self.path.parent != self.root:
            sys.path.remove(str(self.path.parent))
            sys.path.append(str(self.path.parent))


@dataclass(frozen=True, kw_only=True)
class AuditJob(Job):
    """Audit the contracts in a file."""

    options: AuditOptions
    #: Whether the file is part of crabcards.
    is_ours: bool
    #: The functions that an earlier worker has audited, or did not survive.
    settled: frozenset[str] = frozenset()

    def prepare(self) -> None:
        if self.options.all_functions:
            import_module("crabcards.generation.requirements")
            import_module("crabcards.samples.our_types")  # A worker loads no plugin of Hypothesis.
            import_module("crabcards.audit.general.auditor")

    def run(self, journal: Journal) -> None:
        source = _Module(self.files[0]) if self.options.all_functions else Source(self.files[0])
        load([source], journal)
        journal.begin_step(Activity.OUR_OWN_WORK)
        selection = select(sys.modules[source.name], all_functions=self.options.all_functions)
        for name in self.settled:
            selection.functions.pop(name, None)
        for message in audit_each(selection, self.options, partial(_as_a_step, journal)):
            journal.write(message)

    def explain(self, effect: Effect) -> str:
        return f"{effect}. To allow that, add --in-place."

    @property
    def needs_our_slow_clauses(self) -> bool:
        return self.is_ours

    @property
    def may_write_anywhere(self) -> bool:
        return len(self.options.allow_effects) > 0

    @property
    def may_use_processes_and_network(self) -> bool:
        return False


@contextmanager
def _as_a_step(journal: Journal, name: str) -> Iterator[None]:
    """Note which function is audited, so that it gets the blame if the worker ends meanwhile."""
    journal.begin_step(Activity.CALL, name)
    with quick_decks() if name in PLANS else nullcontext():
        yield
    journal.begin_step(Activity.OUR_OWN_WORK)
