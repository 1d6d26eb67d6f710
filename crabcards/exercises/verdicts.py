"""Turns what a worker has found in one file into the verdict on that file."""

from dataclasses import replace

from crabcards.contracts import ensure
from crabcards.reports.outcomes import Failed, NotJudged, Passed
from crabcards.reports.verdicts import (
    GOOD_AUDITS,
    WITHOUT_FAULT,
    Audit,
    Finding,
    Report,
    State,
    Verdict,
)
from crabcards.running.workers.journal import Activity
from crabcards.running.workers.work import StoppedByTheirCode, Work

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
        (result.verdict == Verdict.CONFORMS)
        == (work.early_end is None and set(result.checked.values()) == {State.PASSED})
    ),
    "It conforms just if the worker got to its end, and all passed",
)
@ensure(
    lambda work, result: (
        not result.failures
        or result.verdict
        == (
            work.early_end.verdict
            if isinstance(work.early_end, StoppedByTheirCode)
            else Verdict.FAILS
        )
    ),
    "With a failure it fails, unless its code stopped the worker: then the verdict says how",
)
@ensure(
    lambda result: (
        result.failures or result.verdict in (Verdict.CONFORMS, Verdict.NOTHING, Verdict.NOT_JUDGED)
    ),
    "Without a failure, the verdict blames nobody",
)
@ensure(
    lambda work, result: (
        result.failures
        or (result.verdict == Verdict.NOT_JUDGED)
        == (
            isinstance(work.early_end, NotJudged)
            or any(
                isinstance(found, NotJudged) and found.is_our_fault
                for found in work.outcomes.values()
            )
        )
    ),
    "Without a failure, it is not judged just after an early end or a fault of ours",
)
@ensure(
    lambda work, result: (
        result.failures
        == [
            found.failure
            for found in [*work.outcomes.values(), work.early_end]
            if isinstance(found, Failed | StoppedByTheirCode)
        ]
    ),
    "It blames the file for what its code did, and for nothing else",
)
@ensure(
    lambda result: (
        {name for name, state in result.checked.items() if state is State.FAILED}
        == {failure.name for failure in result.failures if failure.name}
    ),
    "A name has failed just if a failure is laid on it",
)
@ensure(
    lambda work, result: all(
        name in work.outcomes or state is State.FAILED for name, state in result.checked.items()
    ),
    "No name is listed but those that the worker found or was stopped in",
)
@ensure(
    lambda work, result: all(
        result.checked[name] in (State.FAILED, _STATES[type(outcome)])
        for name, outcome in work.outcomes.items()
    ),
    "Each name has failed, or has the state of its outcome",
)
@ensure(
    lambda target, work, result: (
        (result.target, result.unguarded, result.diagnosis) == (target, work.unguarded, None)
    ),
    "It is on the target, lists the missing guards, and has no diagnosis",
)
@ensure(
    lambda work, result: (
        result.notes == (work.notes if work.outcomes or work.early_end else [*work.notes, _NOTHING])
    ),
    "The notes are the worker's, with one more if it found nothing at all",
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
    elif work.early_end or any(outcome.is_our_fault for outcome in unjudged):
        verdict = Verdict.NOT_JUDGED
    elif unjudged:
        verdict = Verdict.NOTHING
    elif not checked:
        verdict = Verdict.NOTHING
        notes.append(_NOTHING)
    else:
        verdict = Verdict.CONFORMS
    return Report(target, verdict, checked, failures, work.unguarded, notes=notes)


@ensure(lambda result: "\n" not in str(result), "It has no witness or other detail to show")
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


def stopped_finding(name: str, effect: str, culprit: str) -> Finding:
    """Give the finding on a function that was stopped before an effect of ``culprit``."""
    advice = f"To allow that, name {culprit} with --allow-effects, or in allow_effects."
    return Finding(name, Verdict.NOT_JUDGED, effect, note=advice)


@ensure(
    lambda result: (
        result.failures
        or result.verdict
        == next(
            (
                finding.verdict
                for finding in result.functions
                if finding.verdict != Verdict.COMPLETE
            ),
            Verdict.COMPLETE if result.functions else Verdict.NOTHING,
        )
    ),
    "Without blame, the first function that is not complete gives the verdict",
)
@ensure(
    lambda work, result: (
        (result.verdict, result.failures) == (work.early_end.verdict, [work.early_end.failure])
        if isinstance(work.early_end, StoppedByTheirCode)
        else not result.failures
    ),
    "It blames the file just if its code stopped the worker, and the verdict says how",
)
@ensure(
    lambda work, result: (
        result.functions
        == (
            [*work.findings, unjudged_finding(WHOLE_FILE, work.early_end)]
            if isinstance(work.early_end, NotJudged)
            else work.findings
        )
    ),
    "The findings are the worker's, and then any fault of ours that ended it",
)
@ensure(lambda target, result: result.target == target, "It is on the target")
@ensure(
    lambda work, result: result.not_audited == (() if result.failures else work.not_audited),
    "Unless it blames the file, it names the functions that were left out",
)
@ensure(
    lambda work, result: result.verdict != Verdict.COMPLETE or work.early_end is None,
    "It is complete only if the worker got to its end",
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
        (result.verdict == Verdict.NOTHING) == (not result.functions and not result.failures)
    ),
    "There is nothing to check just if there is no finding and no failure",
)
@ensure(
    lambda work, result: (
        (result.verdict in GOOD_AUDITS)
        == (
            work.early_end is None
            and any(finding.verdict != Verdict.NOT_JUDGED for finding in work.findings)
            and not any(
                finding.violation or finding.verdict in _FLAWED or finding.is_our_fault
                for finding in work.findings
            )
        )
    ),
    "It passes just if it ended with something judged, and no flaw, violation or fault of ours",
)
@ensure(
    lambda result: (
        result.verdict not in GOOD_AUDITS
        or (result.verdict == Verdict.PARTLY_JUDGED)
        == any(finding.verdict == Verdict.NOT_JUDGED for finding in result.functions)
    ),
    "A file that passes is partly judged just if some function is not",
)
@ensure(
    lambda result: (
        result.verdict != Verdict.FAILS or any(finding.violation for finding in result.functions)
    ),
    "It fails only with a violation",
)
@ensure(
    lambda result: (
        result.failures
        or (result.verdict in _FLAWED)
        == any(finding.verdict in _FLAWED for finding in result.functions)
    ),
    "Without blame, a flawed contract comes before all else",
)
@ensure(
    lambda work, result: not result.failures or result.verdict == work.early_end.verdict,
    "If its code stopped the worker, the verdict says how",
)
@ensure(
    lambda target, work, result: result == replace(audit_of(target, work), verdict=result.verdict),
    "Only its verdict differs from that of a plain audit",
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
    lambda work, result: (
        (result is not None)
        == (
            isinstance(work.early_end, StoppedByTheirCode)
            and work.early_end.activity is Activity.CALL
        )
    ),
    "There is one just if their code stopped the worker during a call",
)
@ensure(
    lambda work, result: (
        result is None
        or (result.name, result.verdict, result.is_our_fault)
        == (work.early_end.failure.name, Verdict.NOT_JUDGED, False)
    ),
    "That function is not judged, through no fault of ours",
)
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
