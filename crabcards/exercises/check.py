"""Checks a Python file in a child interpreter."""

import os
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from crabcards import InputError
from crabcards.contracts import ensure, require
from crabcards.exercises.job import CheckJob
from crabcards.exercises.messages import Unguarded, notes_in, outcomes_in
from crabcards.exercises.table import DEFINITIONS
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.reports.outcomes import CheckOutcome, Failed, NotJudged, Passed, or_not_judged
from crabcards.reports.verdicts import Report, State, Verdict
from crabcards.running.copies import copy_of
from crabcards.running.limits import Limits
from crabcards.running.workers.starting import folders_around, import_path, moved_into, work_on
from crabcards.running.workers.work import Work

_NOTHING = "It defines none of the specified names. Those imported from us do not count."
_STATES = {
    Passed: State.PASSED,
    Failed: State.FAILED,
    NotJudged: State.NOT_JUDGED,
    type(None): State.UNFINISHED,
}


@require(lambda timeout: timeout > 0, "The timeout is positive", enabled=True)
@require(
    lambda module_or_path: isinstance(module_or_path, ModuleType | str | os.PathLike),
    "A module or a path",
    enabled=True,
)
def check(
    module_or_path: ModuleType | str | os.PathLike[str],
    *,
    timeout: float = 30.0,
    seed: int = 0,
    strict: bool = False,
    in_place: bool = False,
) -> tuple[str, ...]:
    """Hold the specified names that a file defines to the library's clauses, and return the names.

    The file runs in a child interpreter, in :ref:`a copy <copies>` of its folder unless you pass
    ``in_place``. With ``strict`` it must also raise where a precondition forbids a call.

    :raises AssertionError: with the clause and the smallest input, if the file does not conform.
        Also if it has nothing to check, or could not be judged.
    :raises ~crabcards.InputError: if there is no such file, or its folder is too large to copy.
    """
    __tracebackhide__ = True
    file = find_file(module_or_path)
    report = check_file(file, Limits(timeout), seed, strict, in_place=in_place, from_program=True)
    if report.verdict != Verdict.CONFORMS:
        raise AssertionError(str(report))
    return tuple(name for name, state in report.checked.items() if state == State.PASSED)


def find_file(target: ModuleType | str | os.PathLike[str]) -> Path:
    """Return the file of a module or a path.

    :raises InputError: if there is none.
    """
    name = getattr(target, "__file__", None) if isinstance(target, ModuleType) else target
    if name is None:
        raise InputError(f"{target!r} has no file to check")
    if Path(name).is_dir():
        raise InputError(f"{name}: a folder, not a file")
    if not Path(name).is_file():
        raise InputError(f"{name}: no such file")
    return Path(name)


def check_file(
    path: Path,
    limits: Limits,
    seed: int,
    strict: bool,
    *,
    in_place: bool = False,
    from_program: bool = False,
) -> Report:
    """Check one file in a worker, and return the report.

    :param from_program: whether the file may import from the present folder, as its caller can.
    """
    places = import_path(with_present_folder=from_program)
    job = CheckJob((path,), places, timeout=limits.seconds, seed=seed, strict=strict)
    with copy_of(folders_around(path), in_place=in_place) as copy:
        job = moved_into(copy, job)
        report = or_not_judged(lambda: report_of(str(path), work_on(job, limits, copy)))
    if isinstance(report, NotJudged):
        return Report(str(path), Verdict.NOT_JUDGED, {}, [], notes=[report.cause])
    return report


@ensure(
    lambda result: (
        {name for name, state in result.checked.items() if state is State.FAILED}
        == {failure.name for failure in result.failures if failure.name}
    ),
    "The names marked as failed are those of the failures",
)
def report_of(target: str, work: Work) -> Report:
    """Return the report on the file ``target``, from what its worker has left behind."""
    outcomes = outcomes_in(work)
    checked = {name: _STATES[type(outcome)] for name, outcome in outcomes.items()}
    failures = [outcome for outcome in outcomes.values() if isinstance(outcome, Failed)]
    notes = notes_in(work)
    verdict: Verdict | Reason
    if isinstance(work.early_end, EarlyEnd):
        verdict = work.early_end.reason
        failures.append(work.last_step.blamed_for(work.early_end))
        if work.last_step.name:  # There is none while the file loads.
            checked[work.last_step.name] = State.FAILED
    elif failures:
        verdict = Verdict.FAILS
    elif isinstance(work.early_end, NotJudged):
        verdict = Verdict.NOT_JUDGED
    elif not outcomes:
        verdict = Verdict.NOTHING
        notes.append(_NOTHING)
    elif _is_a_script_out_of_scope(outcomes):
        verdict = Verdict.NOTHING
    elif State.NOT_JUDGED in checked.values():
        verdict = Verdict.NOT_JUDGED
    else:
        verdict = Verdict.CONFORMS
    unguarded = [f"{one.name}: {one.label}" for one in dict.fromkeys(work.messages_of(Unguarded))]
    return Report(target, verdict, checked, failures, unguarded, notes=notes)


def _is_a_script_out_of_scope(outcomes: Mapping[str, CheckOutcome | None]) -> bool:
    """Tell whether the file is only a script, of a kind of which we can judge nothing."""
    return outcomes.keys().isdisjoint(DEFINITIONS) and all(
        isinstance(outcome, NotJudged) and not outcome.is_our_fault for outcome in outcomes.values()
    )
