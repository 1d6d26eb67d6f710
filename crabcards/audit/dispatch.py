"""Audits the contracts of a file in a child interpreter, or those of a function in this one."""

import inspect
import os
import warnings
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from crabcards import InputError
from crabcards.audit.findings import GOOD_AUDITS, Audit, Finding, Verdict
from crabcards.audit.job import AuditJob, Scope
from crabcards.audit.selection import contracted_in, is_the_exercise, module_of, targets_for
from crabcards.audit.specified.auditor import audit_function, function_in
from crabcards.audit.specified.plans import AUDITED
from crabcards.audit.verdicts import (
    WHOLE_FILE,
    audit_of,
    audit_of_all,
    lost_function,
    unjudged_finding,
)
from crabcards.contracts import Function, ensure, require
from crabcards.exercises.check import find_file
from crabcards.exercises.interface.submission import Submission
from crabcards.generation.errors import need_generation
from crabcards.reports.outcomes import OUR_PACKAGE, NotJudged, or_not_judged
from crabcards.running.copies import Copy, copy_of
from crabcards.running.limits import Limits
from crabcards.running.watchdog import watched
from crabcards.running.workers.starting import (
    folders_around,
    import_path,
    moved_into,
    work_on,
)
from crabcards.running.workers.work import Work

_A_NOTEBOOK = "it is a notebook. Export it as a Python file, and audit that"


@ensure(
    lambda all_functions, result: len(result) > 0 or all_functions,
    "It passes only if something is complete",
)
@require(
    lambda all_functions, several, strategies, raises, skip: (
        all_functions or not (several or strategies or raises or skip)
    ),
    "Only with all_functions are there bodies to run",
    enabled=True,
)
@require(
    lambda several, skip, allow_effects: str not in map(type, [several, skip, allow_effects]),
    "Lists of names, and no single string",
    enabled=True,
)
@require(lambda timeout: timeout > 0, "Some time to run", enabled=True)
@require(
    lambda target: isinstance(target, ModuleType | str | os.PathLike) or inspect.isfunction(target),
    "A module, a path or a function",
    enabled=True,
)
def audit(
    target: ModuleType | str | os.PathLike[str] | Function,
    *,
    timeout: float = 30.0,
    all_functions: bool = False,
    several: Collection[Any] = (),
    strategies: Mapping[Any, Any] | None = None,
    raises: Mapping[Any, Any] | None = None,
    skip: Collection[Any] = (),
    allow_effects: Collection[Any] = (),
    in_place: bool = False,
) -> dict[str, str]:
    """Require that your own contracts are strong enough, and give for each function the bound.

    The seven functions that :ref:`crabcards audit <audit>` knows by name must be complete. A module
    or a path is audited in a child interpreter, and a single function in this process. If that
    passes the ``timeout``, in seconds of processor time, the process is killed with a message.

    :param all_functions: also audit any other contracted function, by **running its body** on
        generated inputs. That needs the extra ``generate``. A module is then audited in this
        process, and ``timeout`` does not apply. A function that is not
        judged gets a warning, and no bound.
    :param several: the functions that rightly allow several results.
    :param strategies: as for :func:`generated_tests`, and so are ``raises`` and ``skip``. These
        three need a module or a function, and no path. A call that raises is passed over, with a
        note unless ``raises`` allows it.
    :param allow_effects: the functions that may change files, start processes and use the network.
        Any other is :ref:`stopped <effects>` before it does, and is not judged.
    :param in_place: start the child in your own folder, and not in :ref:`a copy <copies>`.
    :raises AssertionError: with the findings, if a contract is too weak or too strong, or a body
        violates it. Also if there is nothing to audit, or a fault of ours is in the way.
    :raises ValueError: if there is no such file, no such function to audit, or none with a name
        that you gave.
    """
    __tracebackhide__ = True
    limits = Limits(timeout)
    effects = _names_of(allow_effects)
    if not all_functions and callable(target):
        finding = _audit_by_name(target, timeout, effects)
        report = audit_of(target.__qualname__, Work([finding]))
    elif not all_functions and not callable(target):
        file = find_file(target)
        report = audit_file(file, limits, effects, in_place=in_place, from_program=True)
    elif isinstance(target, ModuleType) or callable(target):
        report = _audit_all_here(
            target, several, strategies or {}, raises or {}, skip, allow_effects
        )
    elif strategies or raises or skip:
        raise InputError("strategies, raises and skip need a module: import it, and pass that")
    else:
        names = _names_of(several)
        file = find_file(target)
        report = audit_all_in(file, limits, effects, names, in_place=in_place, from_program=True)
        refuse_unknown(names | {name for name in effects if "." not in name}, [report])
    if report.verdict not in GOOD_AUDITS:
        raise AssertionError(str(report))
    for finding in report.functions:
        if finding.verdict == Verdict.NOT_JUDGED:
            warnings.warn(str(finding), stacklevel=3)
    return {finding.name: finding.bound for finding in report.functions if finding.bound}


def _names_of(functions: Collection[Any]) -> frozenset[str]:
    return frozenset(getattr(function, "__qualname__", function) for function in functions)


@ensure(
    lambda function, result: result is None or function.__qualname__.endswith(result),
    "Its own name",
)
def _specified_name(function: Function) -> str | None:
    is_method = "self" in inspect.signature(function).parameters
    for name in AUDITED:
        # A method `Player.play` is not the function `play`.
        if f".{function.__qualname__}".endswith(f".{name}") and ("." in name or not is_method):
            return name
    return None


@ensure(lambda function, result: function.__qualname__.endswith(result.name), "Under its own name")
def _audit_by_name(function: Function, seconds: float, allow_effects: Collection[str]) -> Finding:
    name = _specified_name(function)
    if name is None:
        raise InputError(
            f"{function.__qualname__} is none of {', '.join(AUDITED)}."
            " To audit it by running its body, pass all_functions=True"
        )
    operation = AUDITED[name]
    submission = Submission([inspect.unwrap(function).__globals__])
    is_method = name != operation.name
    if is_method and function_in(submission, operation) is not function:
        raise InputError(f"{function.__qualname__} is not of its module's own class Stack")
    with watched(seconds) as watchdog, watchdog.watching(f"the audit of {name}"):
        return audit_function(operation, function, submission, allow_effects=allow_effects)


def _audit_all_here(
    target: ModuleType | Function,
    several: Collection[Any],
    strategies: Mapping[Any, Any],
    raises: Mapping[Any, Any],
    skip: Collection[Any],
    allow_effects: Collection[Any],
) -> Audit:
    """Run the bodies in this process, since a strategy cannot be sent to a child."""
    need_generation("all_functions")
    from crabcards.audit.general.any_function import audit_target, unreachable_in
    from crabcards.generation.options import by_name, is_among, known_names, options_of

    if isinstance(target, ModuleType):
        title, module, targets = target.__name__, target, contracted_in(target)
        findings = unreachable_in(module)
    else:
        title, module = target.__qualname__, module_of(target)
        targets, findings = targets_for(target, module), []
    known = known_names(module, [*targets, *(finding.name for finding in findings)])
    options = options_of(module, known, strategies, raises, skip, allow_effects=allow_effects)
    several_names = by_name(dict.fromkeys(several), known)
    findings = [finding for finding in findings if finding.name not in options.skip]
    for name, one in targets.items():
        if is_among(one, options.skip):
            continue
        if name in AUDITED and is_the_exercise(AUDITED[name], one.function):
            submission = Submission([vars(module)])
            effects = options.allow_effects
            findings.append(
                audit_function(AUDITED[name], one.function, submission, allow_effects=effects)
            )
        else:
            findings.append(audit_target(one, options, several_names))
    return audit_of_all(title, Work(findings))


def audit_file(
    path: Path,
    limits: Limits,
    allow_effects: frozenset[str] = frozenset(),
    *,
    in_place: bool = False,
    from_program: bool = False,
) -> Audit:
    """Give the findings on the specified functions in one file. The limits are for each."""
    limits = replace(limits, per_step=True)
    job = replace(_job_for(path, from_program), allow_effects=allow_effects)
    with _copy_for(job, in_place) as copy:
        job = moved_into(copy, job)
        return _or_unjudged(path, lambda: audit_of(str(path), work_on(job, limits, copy)))


def audit_all_in(
    path: Path,
    limits: Limits,
    allow_effects: frozenset[str],
    several: frozenset[str],
    *,
    in_place: bool = False,
    from_program: bool = False,
) -> Audit:
    """Give the findings on each contracted function in one file. The limits are for each."""
    need_generation("--all")
    limits = replace(limits, per_step=True)
    job = _job_for(path, from_program)
    job = replace(job, scope=Scope.ALL, several=several, allow_effects=allow_effects)
    with _copy_for(job, in_place) as copy:
        working = partial(_work_to_the_end, moved_into(copy, job), limits, copy)
        return _or_unjudged(path, lambda: audit_of_all(str(path), working()))


def _copy_for(job: AuditJob, in_place: bool) -> AbstractContextManager[Copy]:
    # The worker has imported our own files already, and would take a copy for somebody else's.
    return copy_of(folders_around(job.files[0]), in_place=in_place or job.is_ours)


def _work_to_the_end(job: AuditJob, limits: Limits, copy: Copy) -> Work:
    """Start another worker whenever a function ends one, so that it costs only its verdict."""
    findings: list[Finding] = []
    while True:
        settled = frozenset(finding.name for finding in findings)
        work = work_on(replace(job, settled=settled), limits, copy)
        findings += work.messages_of(Finding)
        lost = lost_function(work)
        if lost is None or lost.name in settled or (limits.cancel and limits.cancel.is_set()):
            return replace(work, messages=findings)
        if lost.name not in {finding.name for finding in findings}:
            findings.append(lost)


@ensure(lambda result: result.scope is Scope.SPECIFIED, "No body runs unless that is asked for")
def _job_for(path: Path, from_program: bool) -> AuditJob:
    places = import_path(with_present_folder=from_program)
    return AuditJob((path,), places, is_ours=path.resolve().is_relative_to(OUR_PACKAGE))


def _or_unjudged(path: Path, auditing: Callable[[], Audit]) -> Audit:
    """Audit a file, unless it is a notebook or a fault of ours is in the way."""
    if path.suffix.lower() == ".ipynb":  # Its JSON would load as Python, and define nothing.
        return Audit(
            str(path), Verdict.NOTHING, [unjudged_finding(WHOLE_FILE, NotJudged(_A_NOTEBOOK))], []
        )
    audited = or_not_judged(auditing)
    if isinstance(audited, NotJudged):
        return Audit(str(path), Verdict.NOT_JUDGED, [unjudged_finding(WHOLE_FILE, audited)], [])
    return audited


def refuse_unknown(names: Collection[str], audits: Collection[Audit]) -> None:
    """Raise ``InputError`` for a name that no file has, unless some file could not be loaded."""
    known = {finding.name for found in audits for finding in found.functions}
    unknown = sorted(set(names) - known)
    if unknown and not any(found.failures for found in audits):
        raise InputError(f"no contracted function is called {', '.join(unknown)}")
