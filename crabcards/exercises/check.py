"""Checks a Python file in a child interpreter."""

import os
from pathlib import Path
from types import ModuleType

from crabcards import InputError
from crabcards.contracts import ensure, require
from crabcards.exercises.verdicts import report_of
from crabcards.reports.outcomes import NotJudged, or_not_judged
from crabcards.reports.verdicts import Report, State, Verdict
from crabcards.running.copies import copy_of
from crabcards.running.limits import Limits
from crabcards.running.workers.children import folders_around, import_path, moved_into, work_on
from crabcards.running.workers.jobs import CheckJob


@ensure(lambda result: len(result) > 0, "Something was checked")
@require(lambda timeout: timeout > 0, "Some time to run", enabled=True)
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
    """Hold the specified names that a file defines to the library's clauses, and give the names.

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
    """Give the file of a module or a path.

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
    """Give the verdict on one file. Only for a program may it import from the present folder."""
    places = import_path(with_present_folder=from_program)
    job = CheckJob(path, places, limits.seconds, seed, strict)
    with copy_of(folders_around(path), in_place=in_place) as copy:
        job = moved_into(copy, job)
        report = or_not_judged(lambda: report_of(str(path), work_on(job, limits, copy)))
    if isinstance(report, NotJudged):
        return Report(str(path), Verdict.NOT_JUDGED, {}, [], notes=[report.cause])
    return report
