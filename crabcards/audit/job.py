"""What a worker does for an audit. It is apart from ``tasks``, since it is slow to import."""

import sys
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from importlib import import_module
from types import ModuleType

from crabcards.audit.findings import Finding, Verdict
from crabcards.audit.selection import contracted_in, is_the_exercise
from crabcards.audit.specified.auditor import audit_function, function_in
from crabcards.audit.specified.plans import AUDITED
from crabcards.audit.specified.quick_decks import quick_decks
from crabcards.audit.verdicts import NotAudited
from crabcards.exercises.interface.submission import OURS, Submission
from crabcards.exercises.job import load
from crabcards.running.effects import Effect
from crabcards.running.python.keyboard import WantsInput
from crabcards.running.python.loading import Source
from crabcards.running.workers.jobs import Job
from crabcards.running.workers.journal import Activity, Journal


class Scope(Enum):
    """Which functions an audit is about."""

    #: Those that have one of the specified names.
    SPECIFIED = auto()
    #: Any other that has a contract too. Its body runs.
    ALL = auto()


@dataclass(frozen=True, kw_only=True)
class AuditJob(Job):
    """Audit the contracts in a file."""

    #: Whether the file is one of the library's own, whose names count although they are ours.
    is_ours: bool
    scope: Scope = Scope.SPECIFIED
    #: The functions that rightly allow several results.
    several: frozenset[str] = frozenset()
    #: Those that may change files, start processes and use the network.
    allow_effects: frozenset[str] = frozenset()
    #: Those that an earlier worker has audited, or did not survive.
    settled: frozenset[str] = frozenset()

    def prepare(self) -> None:
        if self.scope is Scope.ALL:
            import_module("crabcards.generation.requirements")
            import_module("crabcards.samples.our_types")  # A worker loads no plugin of Hypothesis.
            import_module("crabcards.audit.general.any_function")

    def run(self, journal: Journal) -> None:
        do_audit(self, journal)

    def explain(self, effect: Effect) -> str:
        return f"{effect}. To allow that, add --in-place."

    @property
    def needs_our_slow_clauses(self) -> bool:
        return self.is_ours

    @property
    def may_write_anywhere(self) -> bool:
        return len(self.allow_effects) > 0

    @property
    def may_use_processes_and_network(self) -> bool:
        return False


def do_audit(job: AuditJob, journal: Journal) -> None:
    """Audit the specified functions that the file has, and then audit or list the others."""
    source = Source(job.files[0])
    submission = load([source], journal)
    if job.is_ours and source.name == "crabcards":
        submission = Submission([OURS])  # The package itself imports some names only on demand.
    with quick_decks():
        audited = _audit_specified(job, submission, journal)
    journal.begin_step(Activity.OUR_OWN_WORK)
    module = sys.modules[source.name]
    if job.scope is Scope.ALL:
        _audit_others(job, module, audited, journal)
    else:
        for name in contracted_in(module):
            if name not in audited:
                journal.write(NotAudited(name))


def _audit_specified(job: AuditJob, submission: Submission, journal: Journal) -> set[str]:
    audited = set(job.settled)
    for name, operation in AUDITED.items():
        function = function_in(submission, operation)
        if not function or name in audited or (function is operation.function and not job.is_ours):
            continue
        if job.scope is Scope.SPECIFIED or is_the_exercise(operation, function):
            journal.begin_step(Activity.CALL, name)
            finding = audit_function(
                operation, function, submission, allow_effects=job.allow_effects
            )
            journal.write(finding)
            audited.add(name)
    return audited


def _audit_others(
    job: AuditJob, module: ModuleType, audited: Collection[str], journal: Journal
) -> None:
    # Only this audit needs Hypothesis. `main` has imported it already.
    from crabcards.audit.general.any_function import audit_target, unreachable_in
    from crabcards.generation.options import TIME_LIMIT, Options

    options = Options(module, time_limit=TIME_LIMIT, allow_effects=job.allow_effects)
    targets = contracted_in(module)
    for name, target in targets.items():
        if name in audited:
            continue
        journal.begin_step(Activity.CALL, name)
        try:
            finding = audit_target(target, options, job.several)
        except WantsInput:
            finding = Finding(name, Verdict.NOT_JUDGED, "it reads its standard input")
        journal.write(finding)
    journal.begin_step(Activity.OUR_OWN_WORK)
    for finding in unreachable_in(module):
        journal.write(finding)
