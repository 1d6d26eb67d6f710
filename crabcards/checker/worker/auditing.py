"""What a worker does for an audit. It is apart from ``tasks``, since it is slow to import."""

from crabcards.checker.audit.auditor import audit_function, function_in
from crabcards.checker.audit.quick_decks import make_decks_quick
from crabcards.checker.interface.submission import OURS, Submission
from crabcards.checker.interface.table import AUDITED
from crabcards.checker.worker.jobs import AuditJob
from crabcards.checker.worker.journal import Activity, Journal
from crabcards.checker.worker.loading import Source
from crabcards.checker.worker.messages import Audited
from crabcards.checker.worker.tasks import load


def do_audit(job: AuditJob, journal: Journal) -> None:
    """Audit each function that the file has, and that can be audited."""
    source = Source(job.file)
    submission = load([source], journal)
    if job.is_ours and source.name == "crabcards":
        submission = Submission([OURS])  # The package itself imports some names only on demand.
    make_decks_quick()
    for name, operation in AUDITED.items():
        journal.begin_step(Activity.CALL, name)
        function = function_in(submission, operation)
        if function and (job.is_ours or function is not operation.function):
            journal.write(Audited(audit_function(operation, function, submission)))
