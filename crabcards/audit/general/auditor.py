"""Audits a function whose right results we do not know: what its own body does counts as right."""

from collections.abc import Collection
from functools import partial

from crabcards import contracts
from crabcards.audit.general.search import Evidence, search
from crabcards.audit.general.showing import shown
from crabcards.audit.reports import (
    ACCEPTS_WRONG,
    NO_COPY,
    NO_POSTCONDITION,
    AuditVerdict,
    FunctionReport,
    stopped,
    unjudged,
)
from crabcards.display import clipped
from crabcards.generation.options import Options, is_among
from crabcards.generation.targets.target import Target
from crabcards.reports.outcomes import NotJudged, or_not_judged
from crabcards.running.boundary import as_raised

# The user's code chooses the values, and so their length.
_MAX_SHOWN = 1000
_BROKEN = "its body violates a contract"
_UNREPEATABLE = (
    "its clauses refuse the body's own result when they are asked again. They may use up an"
    " iterator, or answer by chance"
)


def audit_any_function(
    target: Target, options: Options, several: Collection[str]
) -> FunctionReport:
    """Return the report on one function.

    :param several: the functions that rightly allow several results. For those, only see that the
        body keeps its contract.
    """
    allows_several = is_among(target, several)
    # It runs inside the constructor, so we cannot put another ending in its place.
    is_out_of_reach = target.attribute == "__post_init__"
    offers_misses = not (allows_several or is_out_of_reach)
    evidence = or_not_judged(lambda: search(target, options, offers_misses=offers_misses))
    if isinstance(evidence, NotJudged):
        return unjudged(target.name, evidence)
    if evidence.stopped:
        return stopped(target.name, evidence.stopped.effect, evidence.stopped.culprit)
    if is_out_of_reach and not (allows_several or evidence.violation):
        return unjudged(target.name, NotJudged("only its constructor may call it"))
    has_postcondition = bool(contracts.postconditions(target.function))
    return _report_on(target.name, evidence, has_postcondition, allows_several)


def _report_on(
    name: str, evidence: Evidence, has_postcondition: bool, allows_several: bool
) -> FunctionReport:
    """Return the verdict that follows from what a search has seen."""
    violation = ""
    if evidence.violation:
        violation = f"{evidence.violation.call}\n{as_raised(evidence.violation.error)}"
    report = partial(FunctionReport, name, violation=clipped(violation, _MAX_SHOWN))
    if weakness := evidence.weakness:
        notes = [*map(NO_COPY.format, weakness.aliases), evidence.obstacle]
        return report(
            AuditVerdict.TOO_WEAK,
            ACCEPTS_WRONG if has_postcondition else NO_POSTCONDITION,
            input=evidence.weak_call,
            wrong=clipped(weakness.wrong, _MAX_SHOWN),
            right=clipped(weakness.right, _MAX_SHOWN),
            note="\n".join(filter(None, notes)),
            refused=evidence.refused,
            tried=evidence.tried,
        )
    if evidence.violation:
        return report(AuditVerdict.NOT_JUDGED, _BROKEN)
    report = partial(report, note="\n".join(_remarks(evidence)))
    if allows_several and evidence.calls > 0:
        return report(AuditVerdict.SEVERAL)
    # A class's refusals count only as a last resort, or a vacuous clause would seem strong.
    if refused := evidence.refused or evidence.refused_by_class:
        bound = f"near misses refused: {refused:,}; calls: {evidence.calls:,}"
        return report(AuditVerdict.NO_WEAKNESS, bound=bound, refused=refused, tried=refused)
    return report(AuditVerdict.NOT_JUDGED, _why_unjudged(evidence))


def _why_unjudged(evidence: Evidence) -> str:
    if evidence.calls == 0 and evidence.crash:
        return "each call of it raised"
    if evidence.calls == 0:
        return "no call of it could be made and finished"
    if evidence.unrepeatable > 0:
        return _UNREPEATABLE
    if evidence.obstacle:
        return "the search ended before a near miss was refused"
    if evidence.last_result is None:
        return "it gives None, and no change to an argument was seen"
    return f"no near miss of a {type(evidence.last_result).__name__} can be made"


def _remarks(evidence: Evidence) -> list[str]:
    """Return what the user should know about a search that found no weakness."""
    remarks = [evidence.obstacle] if evidence.obstacle else []
    if evidence.crash:
        raised = clipped(as_raised(evidence.crash.error), _MAX_SHOWN)
        remarks.append(f"calls that raise were passed over: {evidence.crash.call} {raised}")
    if evidence.has_cache:
        remarks.append("what it changes in private fields was taken for a cache")
    is_constant = evidence.calls > 1 and len(evidence.results) == 1
    if is_constant and evidence.last_result is not None:
        result = clipped(shown(evidence.last_result))
        remarks.append(f"every call gave {result}, so no other result was put to the test")
    return remarks + evidence.notes
