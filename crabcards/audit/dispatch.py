"""Runs the audit that each selected function gets, in a worker or in the caller's process."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from crabcards.audit.reports import FunctionReport, unjudged
from crabcards.audit.selection import Selection
from crabcards.audit.specified.auditor import Specified, audit_specified
from crabcards.generation.targets.target import Target
from crabcards.reports.outcomes import NotJudged
from crabcards.running.python.keyboard import WantsInput


@dataclass(frozen=True)
class AuditOptions:
    """What the user asks for, with each function given by its name. See ``api.audit``."""

    all_functions: bool = False
    several: frozenset[str] = frozenset()
    allow_effects: frozenset[str] = frozenset()
    skip: frozenset[str] = frozenset()
    strategies: Mapping[str, Any] = field(default_factory=dict)
    raises: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class NotAudited:
    """A contracted function that only an audit of all functions would try."""

    name: str


def audit_each(
    selection: Selection,
    options: AuditOptions,
    watching: Callable[[str], AbstractContextManager[None]],
) -> Iterator[FunctionReport | NotAudited]:
    """Yield the report on each function as soon as it is known.

    :param watching: takes a function's name, and returns the context in which its code runs.
    """
    for name, function in selection.functions.items():
        if _is_skipped(name, function, options):
            continue
        if isinstance(function, Specified):
            with watching(name):
                report = audit_specified(
                    function, allow_effects=options.allow_effects, counts_all=options.all_functions
                )
            yield report
        elif isinstance(function, NotJudged):
            yield unjudged(name, function)
        elif options.all_functions:
            with watching(name):
                report = _audit_by_running(function, selection.module, options)
            yield report
        else:
            yield NotAudited(name)


def _is_skipped(name: str, function: Specified | Target | NotJudged, options: AuditOptions) -> bool:
    """Tell whether a function is to be skipped, itself or as the method that it inherits."""
    names = {name}
    if isinstance(function, Specified):
        names.add(getattr(function.theirs, "__qualname__", name))
    elif isinstance(function, Target):
        names.add(function.defining_name)
    return not names.isdisjoint(options.skip)


def _audit_by_running(target: Target, module: ModuleType, options: AuditOptions) -> FunctionReport:
    # Only this audit needs Hypothesis.
    from crabcards.audit.general.auditor import audit_any_function
    from crabcards.generation.options import TIME_LIMIT, Options

    generation = Options(
        module,
        strategies=options.strategies,
        raises=options.raises,
        skip=options.skip,
        time_limit=TIME_LIMIT,
        allow_effects=options.allow_effects,
    )
    try:
        return audit_any_function(target, generation, options.several)
    except WantsInput:
        return unjudged(target.name, NotJudged("it reads its standard input"))
