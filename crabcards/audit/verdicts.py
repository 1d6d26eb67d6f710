"""Sums up the reports on some functions as the verdict on their file."""

from collections.abc import Sequence

from crabcards.audit.dispatch import NotAudited
from crabcards.audit.reports import AuditVerdict, FileReport, FunctionReport
from crabcards.reports.early_ends import EarlyEnd
from crabcards.running.workers.work import Work


def report_on_file(target: str, work: Work, *, all_functions: bool) -> FileReport:
    """Return the report on a file, from the messages of its audit and the way that it ended."""
    functions = work.messages_of(FunctionReport)
    if isinstance(work.early_end, EarlyEnd):
        failure = work.last_step.blamed_for(work.early_end)
        return FileReport(target, work.early_end.reason, functions, [failure])
    is_finished = work.early_end is None
    if is_finished and not functions:
        verdict = AuditVerdict.NOTHING
    elif all_functions:
        verdict = _verdict_on_all(functions, is_finished)
    else:
        verdict = _verdict_on_specified(functions, is_finished)
    not_audited = [message.name for message in work.messages_of(NotAudited)]
    return FileReport(target, verdict, functions, [], not_audited, obstacle=work.early_end)


def _verdict_on_specified(functions: Sequence[FunctionReport], is_finished: bool) -> AuditVerdict:
    """Return the verdict of the first function that is not complete."""
    for function in functions:
        if function.verdict != AuditVerdict.COMPLETE:
            return function.verdict
    return AuditVerdict.COMPLETE if is_finished else AuditVerdict.NOT_JUDGED


def _verdict_on_all(functions: Sequence[FunctionReport], is_finished: bool) -> AuditVerdict:
    """Return the worst verdict."""
    for function in functions:
        if function.verdict in (AuditVerdict.TOO_WEAK, AuditVerdict.TOO_STRONG):
            return function.verdict
    if any(function.violation for function in functions):
        return AuditVerdict.FAILS
    verdicts = {function.verdict for function in functions}
    is_our_fault = any(function.is_our_fault for function in functions)
    if is_our_fault or not is_finished or verdicts == {AuditVerdict.NOT_JUDGED}:
        return AuditVerdict.NOT_JUDGED
    if AuditVerdict.NOT_JUDGED in verdicts:
        return AuditVerdict.PARTLY_JUDGED
    if verdicts == {AuditVerdict.COMPLETE}:
        return AuditVerdict.COMPLETE
    return AuditVerdict.NO_WEAKNESS
