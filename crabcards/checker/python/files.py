"""Checks or audits a Python file in a child interpreter."""

import inspect
import os
from pathlib import Path
from types import ModuleType
from typing import Any

from icontract import ensure, require

from crabcards import InputError
from crabcards.checker.process import Limits
from crabcards.checker.python.audits import audit_function
from crabcards.checker.python.cases import FIXED
from crabcards.checker.python.children import import_path, work_on
from crabcards.checker.python.journal import Event, Job, Task
from crabcards.checker.python.submission import Submission
from crabcards.checker.python.trials import SUBJECTS
from crabcards.checker.reports import Audit, Report, State, Verdict
from crabcards.contracts import Function

_NOTHING = "It defines none of the specified names. Those imported from us do not count."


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

    :raises AssertionError: with the clause and the smallest input, if the file does not conform
        or has nothing to check.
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

    :raises AssertionError: with the findings, if a contract is too weak or too strong, or if there
        is nothing to audit.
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


@ensure(lambda result: len(result.functions) == 1, "Of that one function")
def _audit_here(function: Function) -> Audit:
    name = next(
        (each for each in SUBJECTS if f".{function.__qualname__}".endswith(f".{each}")), None
    )
    if name is None:
        raise InputError(f"{function.__qualname__} is none of {', '.join(SUBJECTS)}")
    names: dict[str, Any] = inspect.unwrap(function).__globals__
    if "." in name and getattr(names.get("Stack"), function.__name__, None) is not function:
        raise InputError(f"{function.__qualname__} is not of its module's own class Stack")
    finding = audit_function(name, function, Submission([names]))
    return Audit(function.__qualname__, finding.verdict, [finding], [])


@ensure(lambda result: result.is_file(), "A file")
def find_file(target: ModuleType | str | os.PathLike[str]) -> Path:
    """Give the file of a module or a path."""
    name = getattr(target, "__file__", None) if isinstance(target, ModuleType) else target
    if name is None:
        raise InputError(f"{target!r} has no file to check")
    if not Path(name).is_file():
        raise InputError(
            f"{name}: {'a folder, not a file' if Path(name).is_dir() else 'no such file'}"
        )
    return Path(name)


@ensure(lambda path, result: result.target == str(path), "Of that file")
def check_file(
    path: Path, limits: Limits, seed: int, strict: bool, *, from_program: bool = False
) -> Report:
    """Give the verdict on one file. Only for a program may it import from the present folder."""
    places = import_path(with_present_folder=from_program)
    work = work_on(
        Job(Task.CHECK, (path,), tuple(FIXED), limits.seconds, seed, strict, places), limits
    )
    states = {
        Event.FOUND: State.UNFINISHED,
        Event.PASSED: State.PASSED,
        Event.UNDECIDED: State.NOT_CHECKED,
        Event.FAILED: State.FAILED,
    }
    checked = {each.name: states[each.event] for each in work.entries if each.event in states}
    failures, notes = list(work.of(Event.FAILED).values()), work.texts(Event.UNDECIDED)
    if work.ending:
        verdict, failure = work.ending
        failures.append(failure)
        checked |= {failure.name: State.FAILED} if failure.name else {}
    elif failures:
        verdict = Verdict.FAILS
    else:
        verdict = Verdict.CONFORMS if checked and not notes else Verdict.NOTHING
        notes = notes if checked else [_NOTHING]
    return Report(str(path), verdict, checked, failures, work.texts(Event.UNGUARDED), notes=notes)


@ensure(lambda path, result: result.target == str(path), "Of that file")
def audit_file(path: Path, limits: Limits, *, from_program: bool = False) -> Audit:
    """Give the findings on the contracts in one file."""
    places = import_path(with_present_folder=from_program)
    work = work_on(
        Job(Task.AUDIT, (path,), tuple(SUBJECTS), limits.seconds, import_path=places), limits
    )
    findings = list(work.of(Event.AUDITED).values())
    if work.ending:
        return Audit(str(path), work.ending[0], findings, [work.ending[1]])
    wanting = (each.verdict for each in findings if each.verdict != Verdict.COMPLETE)
    return Audit(
        str(path), next(wanting, Verdict.COMPLETE if findings else Verdict.NOTHING), findings, []
    )
