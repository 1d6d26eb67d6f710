"""``crabcards audit``: whether the contracts in a file leave exactly one result."""

from argparse import Namespace
from pathlib import Path

from crabcards import InputError
from crabcards.audit.dispatch import AuditOptions
from crabcards.audit.files import audit_files, refuse_unknown_names
from crabcards.audit.modules import files_in
from crabcards.audit.reports import AuditVerdict
from crabcards.audit.specified.plans import PLANS
from crabcards.audit.summary import Summary
from crabcards.cli import checking
from crabcards.cli.terminal import BAD_INPUT, DONE, NO_ANSWER, complain, print_json, progress
from crabcards.exercises.check import find_file
from crabcards.generation.errors import need_generation


def run(options: Namespace) -> int:
    """Audit each file, print the reports, and return the exit status."""
    if options.several and not options.all:
        raise InputError("--several needs --all")
    if options.fail_under is not None and not options.all:
        raise InputError("--fail-under needs --all")
    if options.all:
        paths = files_in(map(Path, options.files))
        need_generation("--all")
    else:
        paths = [find_file(file) for file in options.files]
    wanted = AuditOptions(options.all, frozenset(options.several), frozenset(options.allow_effects))
    limits = checking.limits_of(options)
    checking.stop_children_on_signals()
    with progress("files", len(paths)) as shown:
        reports = audit_files(paths, limits, wanted, in_place=options.in_place, progress=shown)
    summary = Summary(reports, options.all, options.fail_under)
    if options.json:
        print_json(summary.as_json())
    else:
        print(summary)
    refuse_unknown_names(wanted, reports)
    if any(report.verdict != AuditVerdict.NOTHING for report in reports):
        return DONE if summary.passes() else NO_ANSWER
    if options.all:
        complain("nothing to audit: no file has a function with a contract")
    else:
        complain(f"nothing to audit: no file defines any of {', '.join(PLANS)}")
    return BAD_INPUT
