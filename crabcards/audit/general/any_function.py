"""Audits a function whose right results we do not know: what its own body does counts as right."""

from collections.abc import Collection
from functools import partial
from types import ModuleType

from crabcards import contracts
from crabcards.audit.findings import ACCEPTS_WRONG, NO_COPY, NO_POSTCONDITION, Finding, Verdict
from crabcards.audit.general.anatomy import shown
from crabcards.audit.general.search import Evidence, search
from crabcards.audit.verdicts import stopped_finding, unjudged_finding
from crabcards.contracts import ensure, require
from crabcards.display import clipped
from crabcards.generation.options import Options, is_among
from crabcards.generation.targets.discovery import targets_of
from crabcards.generation.targets.target import Target
from crabcards.generation.targets.untestable import untestable_in
from crabcards.reports.outcomes import NotJudged, or_not_judged
from crabcards.running.boundary import as_raised

# The user's code chooses the values, and so their length.
_MAX_SHOWN = 1000
_BROKEN = "its body violates a contract"
_UNREPEATABLE = (
    "its clauses refuse the body's own result when they are asked again. They may use up an"
    " iterator, or answer by chance"
)


@ensure(lambda target, result: result.name == target.name, "Under the name of its generated test")
def audit_target(target: Target, options: Options, several: Collection[str]) -> Finding:
    """Audit one function. If it is among ``several``, only see that its body keeps its contract."""
    allows_several = is_among(target, several)
    # It runs inside the constructor, so we cannot put another ending in its place.
    is_out_of_reach = target.attribute == "__post_init__"
    offers_misses = not (allows_several or is_out_of_reach)
    evidence = or_not_judged(lambda: search(target, options, offers_misses=offers_misses))
    if isinstance(evidence, NotJudged):
        return unjudged_finding(target.name, evidence)
    if evidence.stopped:
        return stopped_finding(target.name, evidence.stopped.effect, evidence.stopped.culprit)
    if is_out_of_reach and not (allows_several or evidence.violation):
        return Finding(target.name, Verdict.NOT_JUDGED, "only its constructor may call it")
    has_postcondition = bool(contracts.postconditions(target.function))
    return finding_of(target.name, evidence, has_postcondition, allows_several)


@ensure(
    lambda evidence, result: (result.verdict == Verdict.TOO_WEAK) == (evidence.witness is not None),
    "Too weak just if there is a witness",
)
@ensure(
    lambda evidence, result: (
        result.verdict != Verdict.NO_WEAKNESS or (evidence.refused > 0 and not evidence.violation)
    ),
    "No weakness is found only if something was refused, and the body is right",
)
@ensure(
    lambda evidence, result: evidence.calls > 0 or result.verdict == Verdict.NOT_JUDGED,
    "It is judged only if a call returned",
)
@ensure(
    lambda evidence, result: bool(result.violation) == (evidence.violation is not None),
    "A violation is always shown",
)
def finding_of(
    name: str, evidence: Evidence, has_postcondition: bool, allows_several: bool
) -> Finding:
    """Give the verdict on what a search has seen."""
    violation = ""
    if evidence.violation:
        violation = f"{evidence.violation.call}\n{as_raised(evidence.violation.error)}"
    finding = partial(Finding, name, violation=clipped(violation, _MAX_SHOWN))
    if witness := evidence.witness:
        return finding(
            Verdict.TOO_WEAK,
            ACCEPTS_WRONG if has_postcondition else NO_POSTCONDITION,
            input=evidence.witness_call,
            wrong=clipped(witness.wrong, _MAX_SHOWN),
            right=clipped(witness.right, _MAX_SHOWN),
            note="\n".join(map(NO_COPY.format, witness.aliases)),
        )
    if evidence.violation:
        return finding(Verdict.NOT_JUDGED, _BROKEN)
    remarks = _remarks(evidence)
    if allows_several and evidence.calls > 0:
        return finding(Verdict.SEVERAL, note="\n".join(remarks))
    if evidence.refused > 0:
        bound = f"near misses refused: {evidence.refused:,}; calls: {evidence.calls:,}"
        return finding(Verdict.NO_WEAKNESS, bound=bound, note="\n".join(remarks))
    return finding(Verdict.NOT_JUDGED, _why_unjudged(evidence), note="\n".join(remarks))


@require(lambda evidence: evidence.refused == 0, "No near miss was refused", enabled=True)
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


@ensure(
    lambda evidence, result: not evidence.obstacle or evidence.obstacle in result,
    "What was in the way is told",
)
def _remarks(evidence: Evidence) -> list[str]:
    remarks = [evidence.obstacle] if evidence.obstacle else []
    if evidence.crash:
        raised = clipped(as_raised(evidence.crash.error), _MAX_SHOWN)
        remarks.append(f"calls that raise were passed over: {evidence.crash.call} {raised}")
    is_constant = evidence.calls > 1 and len(evidence.results) == 1
    if is_constant and evidence.last_result is not None:
        result = clipped(shown(evidence.last_result))
        remarks.append(f"every call gave {result}, so no other result was put to the test")
    return remarks + evidence.notes


@ensure(
    lambda module, result: targets_of(module).keys().isdisjoint(found.name for found in result),
    "None of them also gets a verdict from its calls",
)
def unreachable_in(module: ModuleType) -> list[Finding]:
    """Give a finding for each contract in a module's source that no call can reach."""
    causes = untestable_in(module, targets_of(module).values())
    return [Finding(name, Verdict.NOT_JUDGED, cause) for name, cause in causes.items()]
