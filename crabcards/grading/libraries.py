"""Takes back the failures that only a library which is not installed has caused."""

import re
from collections.abc import Mapping

from crabcards.contracts import ensure
from crabcards.exercises.conformance.examiner import UNREACHED
from crabcards.reports.outcomes import CheckOutcome, Failed, NotJudged, module_missing

_NO_MODULE = re.compile(r"raises ModuleNotFoundError: No module named '(.+?)'")
_NO_NAME = re.compile(r"raises NameError: name '(.+?)' is not defined")


@ensure(lambda outcomes, result: list(result) == list(outcomes), "The same items")
@ensure(
    lambda result: (
        not any(
            isinstance(outcome, Failed) and _NO_MODULE.match(outcome.got)
            for outcome in result.values()
        )
    ),
    "No failure for want of a module is left",
)
@ensure(
    lambda outcomes, unavailable, result: all(
        _NO_MODULE.match(outcome.got)
        or (unavailable and _NO_NAME.match(outcome.got))
        or outcome.clause == UNREACHED
        for item, outcome in outcomes.items()
        if result[item] is not outcome
    ),
    "Only a missing module, a name that it left undefined or an unreached item is excused",
)
@ensure(
    lambda outcomes, result: all(
        result[item] is outcome
        or (isinstance(outcome, Failed) and isinstance(result[item], NotJudged))
        for item, outcome in outcomes.items()
    ),
    "It only turns failures into what is not judged",
)
def excused(
    outcomes: Mapping[str, CheckOutcome], unavailable: Mapping[str, str]
) -> dict[str, CheckOutcome]:
    """Give the outcomes. ``unavailable`` has the names that are undefined for want of a module."""
    failures = {item: one for item, one in outcomes.items() if isinstance(one, Failed)}
    lacking = {}
    for item, failure in failures.items():
        no_module = _NO_MODULE.match(failure.got)
        no_name = _NO_NAME.match(failure.got)
        if no_module:
            lacking[item] = no_module[1]
        elif no_name and no_name[1] in unavailable:
            lacking[item] = unavailable[no_name[1]]
        elif no_name and "*" in unavailable:
            lacking[item] = unavailable["*"]
    for item, failure in failures.items():
        if lacking and failure.clause == UNREACHED:
            lacking[item] = min(lacking.values())
    return {**outcomes, **{item: module_missing(module) for item, module in lacking.items()}}
