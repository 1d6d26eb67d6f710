"""Checks or audits a Python file in a child interpreter."""

import inspect
import os
from pathlib import Path
from types import ModuleType

from icontract import ensure, require

from crabcards import InputError
from crabcards.checker.audit.auditor import audit_function, function_in
from crabcards.checker.interface.submission import Submission
from crabcards.checker.interface.table import AUDITED
from crabcards.checker.outcomes import NotJudged, or_not_judged
from crabcards.checker.process import Limits
from crabcards.checker.reports import Audit, Report, State, Verdict
from crabcards.checker.verdicts import audit_of, report_of, unjudged_file
from crabcards.checker.worker.children import OUR_PACKAGE, import_path, work_on
from crabcards.checker.worker.jobs import AuditJob, CheckJob
from crabcards.checker.worker.work import Work
from crabcards.contracts import Function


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
) -> tuple[str, ...]:
    """Hold the specified names that a file defines to the library's clauses, and give the names.

    The file runs in a child interpreter, with all of your rights. With ``strict`` it must also
    raise where a precondition forbids a call.

    :raises AssertionError: with the clause and the smallest input, if the file does not conform.
        Also if it has nothing to check, or could not be judged.
    :raises ~crabcards.InputError: if there is no such file.
    """
    __tracebackhide__ = True
    report = check_file(find_file(module_or_path), Limits(timeout), seed, strict, from_program=True)
    if report.verdict != Verdict.CONFORMS:
        raise AssertionError(str(report))
    return tuple(name for name, state in report.checked.items() if state == State.PASSED)


@ensure(
    lambda result: len(result) > 0 and all(result.values()), "Something is complete, up to a bound"
)
@require(lambda timeout: timeout > 0, "Some time to run", enabled=True)
@require(
    lambda target: isinstance(target, ModuleType | str | os.PathLike) or inspect.isfunction(target),
    "A module, a path or a function",
    enabled=True,
)
def audit(
    target: ModuleType | str | os.PathLike[str] | Function, *, timeout: float = 30.0
) -> dict[str, str]:
    """Require that your own contracts are complete, and give for each function up to what bound.

    A module or a path is audited in a child interpreter, as by :doc:`crabcards audit </tutorial>`.
    A single function is known by its name, and is audited in this process.

    :raises AssertionError: with the findings, if a contract is too weak or too strong. Also if
        there is nothing to audit, or something could not be judged.
    :raises ~crabcards.InputError: if there is no such file, or the function has another name.
    """
    __tracebackhide__ = True
    if callable(target):
        report = _audit_here(target)
    else:
        report = audit_file(find_file(target), Limits(timeout), from_program=True)
    if report.verdict != Verdict.COMPLETE:
        raise AssertionError(str(report))
    return {finding.name: finding.bound for finding in report.functions}


def _audit_here(function: Function) -> Audit:
    names = [name for name in AUDITED if f".{function.__qualname__}".endswith(f".{name}")]
    if not names:
        raise InputError(f"{function.__qualname__} is none of {', '.join(AUDITED)}")
    operation = AUDITED[names[0]]
    submission = Submission([inspect.unwrap(function).__globals__])
    is_method = names[0] != operation.name
    if is_method and function_in(submission, operation) is not function:
        raise InputError(f"{function.__qualname__} is not of its module's own class Stack")
    finding = audit_function(operation, function, submission)
    return audit_of(function.__qualname__, Work(findings=[finding]))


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
    path: Path, limits: Limits, seed: int, strict: bool, *, from_program: bool = False
) -> Report:
    """Give the verdict on one file. Only for a program may it import from the present folder."""
    places = import_path(with_present_folder=from_program)
    job = CheckJob(path, places, limits.seconds, seed, strict)
    report = or_not_judged(lambda: report_of(str(path), work_on(job, limits)))
    if isinstance(report, NotJudged):
        return Report(str(path), Verdict.NOT_JUDGED, {}, [], notes=[report.cause])
    return report


def audit_file(path: Path, limits: Limits, *, from_program: bool = False) -> Audit:
    """Give the findings on the contracts in one file."""
    places = import_path(with_present_folder=from_program)
    job = AuditJob(path, places, is_ours=path.resolve().is_relative_to(OUR_PACKAGE))
    audited = or_not_judged(lambda: audit_of(str(path), work_on(job, limits)))
    if isinstance(audited, NotJudged):
        return Audit(str(path), Verdict.NOT_JUDGED, [unjudged_file(audited)], [])
    return audited
