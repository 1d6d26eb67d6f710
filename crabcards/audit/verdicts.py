"""Turns what a worker has found in one file into the verdict on that file."""

from dataclasses import dataclass, replace

from crabcards.audit.findings import Audit, Finding, Verdict
from crabcards.reports.early_ends import EarlyEnd
from crabcards.reports.outcomes import NotJudged
from crabcards.running.workers.journal import Activity
from crabcards.running.workers.work import Work

#: The name of the finding that stands for all that an audit did not get to.
WHOLE_FILE = "the file"
_FLAWED = Verdict.TOO_WEAK, Verdict.TOO_STRONG


@dataclass(frozen=True)
class NotAudited:
    """A worker's message: a contracted function that only an audit of all functions would try."""

    name: str


def unjudged_finding(name: str, outcome: NotJudged) -> Finding:
    """Give the finding on a function or a file that could not be judged."""
    return Finding(name, Verdict.NOT_JUDGED, outcome.cause, is_our_fault=outcome.is_our_fault)


def stopped_finding(name: str, effect: str, culprit: str) -> Finding:
    """Give the finding on a function that was stopped before an effect of ``culprit``."""
    advice = f"To allow that, name {culprit} with --allow-effects, or in allow_effects."
    return Finding(name, Verdict.NOT_JUDGED, effect, note=advice)


def audit_of(target: str, work: Work) -> Audit:
    """Give the verdict of an audit: that of the first function that is not complete."""
    findings = work.messages_of(Finding)
    not_audited = tuple(message.name for message in work.messages_of(NotAudited))
    if isinstance(work.early_end, EarlyEnd):
        failure = work.last_step.blamed_for(work.early_end)
        return Audit(target, work.early_end.reason, findings, [failure])
    if isinstance(work.early_end, NotJudged):
        findings.append(unjudged_finding(WHOLE_FILE, work.early_end))
    if not findings:
        return Audit(target, Verdict.NOTHING, [], [], not_audited)
    wanting = [finding.verdict for finding in findings if finding.verdict != Verdict.COMPLETE]
    verdict = wanting[0] if wanting else Verdict.COMPLETE
    return Audit(target, verdict, findings, [], not_audited)


def audit_of_all(target: str, work: Work) -> Audit:
    """Give the verdict of an audit of all functions. It passes if only some are not judged."""
    audit = audit_of(target, work)
    if audit.failures or not audit.functions:
        return audit
    verdicts = [finding.verdict for finding in audit.functions]
    flaws = [verdict for verdict in verdicts if verdict in _FLAWED]
    is_our_fault = any(finding.is_our_fault for finding in audit.functions)
    if flaws:
        verdict = flaws[0]
    elif any(finding.violation for finding in audit.functions):
        verdict = Verdict.FAILS
    elif is_our_fault or work.early_end or set(verdicts) == {Verdict.NOT_JUDGED}:
        verdict = Verdict.NOT_JUDGED
    elif Verdict.NOT_JUDGED in verdicts:
        verdict = Verdict.PARTLY_JUDGED
    elif set(verdicts) == {Verdict.COMPLETE}:
        verdict = Verdict.COMPLETE
    else:
        verdict = Verdict.NO_WEAKNESS
    return replace(audit, verdict=verdict)


def lost_function(work: Work) -> Finding | None:
    """Give the finding on the function that was running when their code ended the worker."""
    if not isinstance(work.early_end, EarlyEnd) or work.last_step.activity is not Activity.CALL:
        return None
    return Finding(work.last_step.name, Verdict.NOT_JUDGED, f"it {work.early_end.cause}")
