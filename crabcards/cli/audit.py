"""``crabcards audit``: whether the contracts in a file leave exactly one result."""

from argparse import Namespace
from functools import partial

from crabcards import InputError
from crabcards.audit.dispatch import AuditOptions
from crabcards.audit.files import audit_file, refuse_unknown_names
from crabcards.audit.reports import PASSING
from crabcards.audit.specified.plans import PLANS
from crabcards.cli import checking
from crabcards.cli.terminal import BAD_INPUT, complain, print_json, progress
from crabcards.exercises.check import find_file
from crabcards.generation.errors import need_generation
from crabcards.running.workers.starting import in_parallel, refuse_too_large


def run(options: Namespace) -> int:
    """Audit each file, print the reports, and return the exit status."""
    if options.several and not options.all:
        raise InputError("--several needs --all")
    paths = [find_file(file) for file in options.files]
    if options.all:
        need_generation("--all")
    if not options.in_place:
        refuse_too_large(paths)
    wanted = AuditOptions(options.all, frozenset(options.several), frozenset(options.allow_effects))
    auditing = partial(audit_file, options=wanted, in_place=options.in_place)
    checking.stop_children_on_signals()
    with progress("files", len(paths)) as show_progress:
        reports = in_parallel(auditing, paths, checking.limits_of(options), show_progress)
    if options.json:
        print_json({"reports": [report.as_json() for report in reports]})
    else:
        print(*reports, sep="\n\n")
    refuse_unknown_names(wanted, reports)
    status = checking.status_of([report.verdict for report in reports], PASSING)
    if status == BAD_INPUT and options.all:
        complain("nothing to audit: no file has a function with a contract")
    elif status == BAD_INPUT:
        complain(f"nothing to audit: no file defines any of {', '.join(PLANS)}")
    return status
