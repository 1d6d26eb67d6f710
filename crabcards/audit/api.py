"""``crabcards.testing.audit``: the audit as an assertion in the user's own tests."""

import inspect
import os
import warnings
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from crabcards import InputError
from crabcards.audit.dispatch import AuditOptions, audit_each
from crabcards.audit.files import audit_files, refuse_unknown_names
from crabcards.audit.modules import files_in
from crabcards.audit.reports import AuditVerdict, FileReport
from crabcards.audit.selection import Selection, select
from crabcards.audit.summary import Summary
from crabcards.audit.verdicts import report_on_file
from crabcards.contracts import Function, require
from crabcards.exercises.check import find_file
from crabcards.generation.errors import need_generation
from crabcards.reports.outcomes import NotJudged
from crabcards.running.limits import Limits
from crabcards.running.python.packages import Package
from crabcards.running.watchdog import watching
from crabcards.running.workers.work import Work


@require(
    lambda all_functions, several, strategies, raises, skip: (
        all_functions or not (several or strategies or raises or skip)
    ),
    "several, strategies, raises and skip come with all_functions",
    enabled=True,
)
@require(
    lambda several, skip, allow_effects: str not in map(type, [several, skip, allow_effects]),
    "several, skip and allow_effects are collections, not strings",
    enabled=True,
)
@require(
    lambda all_functions, fail_under: fail_under is None or all_functions,
    "fail_under comes with all_functions",
    enabled=True,
)
@require(
    lambda fail_under: fail_under is None or 0 <= fail_under <= 100,
    "fail_under is a percentage",
    enabled=True,
)
@require(lambda timeout: timeout > 0, "The timeout is positive", enabled=True)
@require(
    lambda target: isinstance(target, ModuleType | str | os.PathLike) or inspect.isfunction(target),
    "The target is a module, a path or a function",
    enabled=True,
)
def audit(
    target: ModuleType | str | os.PathLike[str] | Function,
    *,
    timeout: float = 30.0,
    all_functions: bool = False,
    fail_under: float | None = None,
    several: Collection[Any] = (),
    strategies: Mapping[Any, Any] | None = None,
    raises: Mapping[Any, Any] | None = None,
    skip: Collection[Any] = (),
    allow_effects: Collection[Any] = (),
    in_place: bool = False,
) -> dict[str, str]:
    """Require that your own contracts are strong enough, and return each function's bound.

    The seven functions that :ref:`crabcards audit <audit>` knows by name must be complete. A module
    or a path is audited in a child interpreter, and a single function in this process. The
    ``timeout`` is in seconds of processor time. In this process it applies to each check of the
    clauses, and one that passes it kills the process with a message.

    :param all_functions: also audit any other contracted function, by **running its body** on
        generated inputs. That needs the extra ``generate``. A module is then audited in this
        process, and ``timeout`` does not apply. A package or a folder stands for
        :ref:`all its modules <audit-folders>`, and a key of the result is then ``module:function``
        or ``file:function``.
    :param fail_under: pass if :ref:`the total <audit-share>` is at least this percentage. A
        function that is too weak then gets no bound, and one that is not judged a warning.
    :param several: the functions that rightly allow several results.
    :param strategies: as for :func:`generated_tests`, and so are ``raises`` and ``skip``. These
        three need a module or a function, and no path. A call that raises is passed over, with a
        note unless ``raises`` allows it.
    :param allow_effects: the functions that may change files, start processes and use the network.
        Any other is :ref:`stopped <effects>` before it does, and is not judged.
    :param in_place: start the child in your own folder, and not in :ref:`a copy <copies>`.
    :raises AssertionError: with the report, if a contract is too weak, too strong or not judged, or
        a body violates it. Also if there is nothing to audit, or a module cannot be imported.
    :raises ValueError: if there is no such file, no such function to audit, or none with a name
        that you gave.
    """
    __tracebackhide__ = True
    if all_functions:
        need_generation("all_functions")
    options = AuditOptions(all_functions, _names_of(several), _names_of(allow_effects))
    # A strategy cannot be sent to a child, so the bodies of a module run in this process.
    if callable(target) and not all_functions:
        selection = select(target, all_functions=False)
        reports = [_audit_here(target.__qualname__, selection, options, timeout)]
    elif callable(target) or (all_functions and isinstance(target, ModuleType)):
        tables = _Tables(several, strategies or {}, raises or {}, skip, allow_effects)
        reports = _audit_bodies_here(target, tables)
    elif strategies or raises or skip:
        raise InputError("strategies, raises and skip need a module: import it, and pass that")
    else:
        if isinstance(target, ModuleType) or not all_functions:
            files = [find_file(target)]
        else:
            files = files_in([Path(target)])
        reports = audit_files(files, Limits(timeout), options, in_place=in_place, from_program=True)
        if all_functions:
            refuse_unknown_names(options, reports)
    summary = Summary(reports, all_functions, fail_under)
    if not summary.passes():
        raise AssertionError(str(summary))
    for _, function in summary.functions():
        if function.verdict == AuditVerdict.NOT_JUDGED:
            warnings.warn(str(function), stacklevel=3)
    return {name: function.bound for name, function in summary.functions() if function.bound}


def _names_of(functions: Collection[Any]) -> frozenset[str]:
    return frozenset(getattr(function, "__qualname__", function) for function in functions)


class _Tables(NamedTuple):
    """The arguments of ``audit`` that name functions."""

    several: Collection[Any]
    strategies: Mapping[Any, Any]
    raises: Mapping[Any, Any]
    skip: Collection[Any]
    allow_effects: Collection[Any]


def _audit_bodies_here(target: ModuleType | Function, tables: _Tables) -> list[FileReport]:
    """Audit a function, or each module of a package, with the options that count in its module."""
    # This needs Hypothesis.
    from crabcards.generation.options import by_name, entries_for, known_names, options_of

    if callable(target):
        selection = select(target, all_functions=True)
        package = Package(ModuleType(selection.module.__name__), ())  # Nothing below it is needed.
        selections = {package.name: selection}
    else:
        package = Package(target, tables.skip)
        modules = package.modules
        selections = {name: select(modules[name], all_functions=True) for name in modules}
    known = {
        package.prefix_of(name): known_names(selection.module, selection.functions)
        for name, selection in selections.items()
    }
    names = set().union(*known.values())
    reports = [
        FileReport(name, AuditVerdict.NOT_JUDGED, obstacle=NotJudged(f"its import {raised}"))
        for name, raised in package.errors.items()
    ]
    for name, selection in selections.items():
        own = partial(entries_for, package, package.prefix_of(name), known)
        given = options_of(
            selection.module,
            names,
            own(tables.strategies),
            own(tables.raises),
            own(dict.fromkeys(tables.skip)),
            allow_effects=own(dict.fromkeys(tables.allow_effects)),
        )
        options = AuditOptions(
            all_functions=True,
            several=frozenset(by_name(own(dict.fromkeys(tables.several)), names)),
            allow_effects=given.allow_effects,
            skip=given.skip,
            strategies=given.strategies,
            raises=given.raises,
        )
        title = target.__qualname__ if callable(target) else name
        # Each call has a time limit of its own.
        reports.append(_audit_here(title, selection, options, timeout=None))
    return reports


def _audit_here(
    title: str, selection: Selection, options: AuditOptions, timeout: float | None
) -> FileReport:
    messages = list(
        audit_each(selection, options, lambda name: watching(f"a clause of {name}", timeout))
    )
    return report_on_file(title, Work(messages), all_functions=options.all_functions)
