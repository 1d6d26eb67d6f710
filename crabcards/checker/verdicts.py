"""Turns what a worker has found in one file into the verdict on that file."""

from dataclasses import replace

from icontract import ensure

from crabcards.checker.outcomes import Failed, NotJudged, Passed
from crabcards.checker.reports import (
    GOOD_AUDITS,
    WITHOUT_FAULT,
    Audit,
    Finding,
    Report,
    State,
    Verdict,
)
from crabcards.checker.worker.journal import Activity
from crabcards.checker.worker.work import StoppedByTheirCode, Work

_NOTHING = "It defines none of the specified names. Those imported from us do not count."
#: The name of the finding that stands for all that an audit did not get to.
WHOLE_FILE = "the file"
_FLAWED = Verdict.TOO_WEAK, Verdict.TOO_STRONG
_STATES = {
    Passed: State.PASSED,
    Failed: State.FAILED,
    NotJudged: State.NOT_CHECKED,
    type(None): State.UNFINISHED,
}


@ensure(
    lambda work, result: (
        result.verdict != Verdict.CONFORMS
        or (work.early_end is None and set(result.checked.values()) == {State.PASSED})
    ),
    "It conforms only if the worker got to its end, and all passed",
)
@ensure(
    lambda work, result: (
        len(result.failures)
        == sum(
            isinstance(found, Failed | StoppedByTheirCode)
            for found in [*work.outcomes.values(), work.early_end]
        )
    ),
    "It blames the file for what its code did, and for nothing else",
)
def report_of(target: str, work: Work) -> Report:
    """Give the verdict of a check."""
    outcomes = list(work.outcomes.values())
    checked = {name: _STATES[type(outcome)] for name, outcome in work.outcomes.items()}
    failures = [outcome.failure for outcome in outcomes if isinstance(outcome, Failed)]
    unjudged = [found for found in [*outcomes, work.early_end] if isinstance(found, NotJudged)]
    notes = list(work.notes)
    if isinstance(work.early_end, StoppedByTheirCode):
        verdict = work.early_end.verdict
        failures.append(work.early_end.failure)
        if work.early_end.failure.name:
            checked[work.early_end.failure.name] = State.FAILED
    elif failures:
        verdict = Verdict.FAILS
    elif any(outcome.is_our_fault for outcome in unjudged):
        verdict = Verdict.NOT_JUDGED
    elif unjudged:
        verdict = Verdict.NOTHING
    elif not checked:
        verdict = Verdict.NOTHING
        notes.append(_NOTHING)
    else:
        verdict = Verdict.CONFORMS
    return Report(target, verdict, checked, failures, work.unguarded, notes=notes)


@ensure(
    lambda work, result: result.verdict != Verdict.COMPLETE or work.early_end is None,
    "It is complete only if the worker got to its end",
)
@ensure(
    lambda work, result: bool(result.failures) == isinstance(work.early_end, StoppedByTheirCode),
    "It blames the file only for what its code did",
)
def audit_of(target: str, work: Work) -> Audit:
    """Give the verdict of an audit: that of the first function that is not complete."""
    if isinstance(work.early_end, StoppedByTheirCode):
        return Audit(target, work.early_end.verdict, work.findings, [work.early_end.failure])
    findings = list(work.findings)
    if isinstance(work.early_end, NotJudged):
        findings.append(unjudged_finding(WHOLE_FILE, work.early_end))
    if not findings:
        return Audit(target, Verdict.NOTHING, [], [], work.not_audited)
    wanting = [finding.verdict for finding in findings if finding.verdict != Verdict.COMPLETE]
    verdict = wanting[0] if wanting else Verdict.COMPLETE
    return Audit(target, verdict, findings, [], work.not_audited)


@ensure(
    lambda result: (
        result.verdict not in GOOD_AUDITS
        or not any(
            finding.violation or finding.verdict in _FLAWED or finding.is_our_fault
            for finding in result.functions
        )
    ),
    "It passes with no flawed contract, no violation and no fault of ours",
)
@ensure(
    lambda result: (
        result.verdict != Verdict.NO_WEAKNESS
        or all(finding.verdict in WITHOUT_FAULT for finding in result.functions)
    ),
    "No weakness is found in a file only if all of it is judged",
)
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


@ensure(
    lambda work, result: result is None or work.early_end.failure.got in result.reason,
    "Gives what happened as the cause",
)
def lost_function(work: Work) -> Finding | None:
    """Give the finding on the function that was running when their code ended the worker."""
    end = work.early_end
    if not isinstance(end, StoppedByTheirCode) or end.activity is not Activity.CALL:
        return None
    return Finding(end.failure.name, Verdict.NOT_JUDGED, f"it {end.failure.got}")


@ensure(
    lambda name, result: (result.name, result.verdict) == (name, Verdict.NOT_JUDGED),
    "It is not judged",
)
@ensure(
    lambda outcome, result: NotJudged(result.reason, result.is_our_fault) == outcome,
    "Gives the cause, and whose fault it is",
)
def unjudged_finding(name: str, outcome: NotJudged) -> Finding:
    """Give the finding on a function or a file that could not be judged."""
    return Finding(name, Verdict.NOT_JUDGED, outcome.cause, is_our_fault=outcome.is_our_fault)
