"""What a worker does for an audit. It is apart from ``tasks``, since it is slow to import."""

import sys
from collections.abc import Collection
from types import ModuleType

from crabcards.audit.selection import contracted_in, is_the_exercise
from crabcards.audit.specified.auditor import audit_function, function_in
from crabcards.audit.specified.quick_decks import quick_decks
from crabcards.exercises.interface.submission import OURS, Submission
from crabcards.exercises.job import load
from crabcards.exercises.table import AUDITED
from crabcards.reports.verdicts import Finding, Verdict
from crabcards.running.python.keyboard import WantsInput
from crabcards.running.python.loading import Source
from crabcards.running.workers.jobs import AuditJob, Scope
from crabcards.running.workers.journal import Activity, Journal
from crabcards.running.workers.messages import Audited, NotAudited


def do_audit(job: AuditJob, journal: Journal) -> None:
    """Audit the specified functions that the file has, and then audit or list the others."""
    source = Source(job.file)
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
        journal.write(
            NotAudited(tuple(name for name in contracted_in(module) if name not in audited))
        )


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
            journal.write(Audited(finding))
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
        journal.write(Audited(finding))
    journal.begin_step(Activity.OUR_OWN_WORK)
    for finding in unreachable_in(module):
        journal.write(Audited(finding))
