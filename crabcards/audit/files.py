"""Audits each file in a worker, which runs in a copy of the file's folder."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from crabcards import InputError
from crabcards.audit.dispatch import AuditOptions
from crabcards.audit.job import AuditJob
from crabcards.audit.reports import AuditVerdict, FileReport, FunctionReport, unjudged
from crabcards.audit.selection import is_our_file
from crabcards.audit.verdicts import report_on_file
from crabcards.reports.early_ends import EarlyEnd
from crabcards.reports.outcomes import NotJudged, or_not_judged
from crabcards.running.copies import Copy, copy_of
from crabcards.running.limits import Limits
from crabcards.running.workers.journal import Activity
from crabcards.running.workers.starting import (
    folders_around,
    import_path,
    in_parallel,
    moved_into,
    refuse_too_large,
    work_on,
)
from crabcards.running.workers.work import Work

_A_NOTEBOOK = NotJudged("it is a notebook. Export it as a Python file, and audit that")


def audit_files(
    paths: Sequence[Path],
    limits: Limits,
    options: AuditOptions,
    *,
    in_place: bool = False,
    from_program: bool = False,
    progress: Callable[[int], None] = lambda done: None,
) -> list[FileReport]:
    """Return the report on each file. The limits hold for each function.

    :param from_program: whether a file may import from the present folder, as the caller does.
    """
    if not in_place:
        refuse_too_large(paths)
    auditing = partial(_audit_file, options=options, in_place=in_place, from_program=from_program)
    return in_parallel(auditing, paths, limits, progress)


def _audit_file(
    path: Path, limits: Limits, options: AuditOptions, in_place: bool, from_program: bool
) -> FileReport:
    if path.suffix.lower() == ".ipynb":  # Its JSON would load as Python, and define nothing.
        return FileReport(str(path), AuditVerdict.NOTHING, obstacle=_A_NOTEBOOK)
    places = import_path(with_present_folder=from_program)
    job = AuditJob((path,), places, options=options, is_ours=is_our_file(path))
    limits = replace(limits, per_step=True)
    # The worker has imported our own files already, and would take a copy for somebody else's.
    with copy_of(folders_around(path), in_place=in_place or job.is_ours) as copy:
        work = or_not_judged(lambda: _run_workers(moved_into(copy, job), limits, copy))
    if isinstance(work, NotJudged):
        work = Work([], early_end=work)
    return report_on_file(str(path), work, all_functions=options.all_functions)


def _run_workers(job: AuditJob, limits: Limits, copy: Copy) -> Work:
    """Run the job. If a body ends the worker, it costs only its own verdict: start another."""
    if not job.options.all_functions:
        return work_on(job, limits, copy)
    reports: list[FunctionReport] = []
    while True:
        settled = frozenset(report.name for report in reports)
        work = work_on(replace(job, settled=settled), limits, copy)
        reports += work.messages_of(FunctionReport)
        lost = _lost_function(work)
        is_cancelled = limits.cancel is not None and limits.cancel.is_set()
        if lost is None or lost.name in settled or is_cancelled:
            return replace(work, messages=reports)
        reports.append(lost)


def _lost_function(work: Work) -> FunctionReport | None:
    """Return the report on the function that was running when the user's code ended a worker."""
    if isinstance(work.early_end, EarlyEnd) and work.last_step.activity is Activity.CALL:
        return unjudged(work.last_step.name, NotJudged(f"it {work.early_end.cause}"))
    return None


def refuse_unknown_names(options: AuditOptions, reports: Collection[FileReport]) -> None:
    """Raise ``InputError`` if the options name a function that none of the files has."""
    # A method that only builds an argument has no report, so its name is not checked.
    names = options.several | {name for name in options.allow_effects if "." not in name}
    known = {function.name for report in reports for function in report.functions}
    unknown = sorted(names - known)
    if unknown and all(report.is_finished for report in reports):
        raise InputError(f"no contracted function is called {', '.join(unknown)}")
