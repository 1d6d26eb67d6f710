"""``crabcards audit``: whether the contracts in a file leave exactly one result."""

from argparse import Namespace
from dataclasses import asdict

from crabcards.checker.files import audit_file, find_file
from crabcards.checker.interface.table import AUDITED
from crabcards.checker.reports import Verdict
from crabcards.checker.worker.children import in_parallel
from crabcards.cli import checking
from crabcards.cli.terminal import BAD_INPUT, complain, print_json, progress


def run(options: Namespace) -> int:
    """Audit each file, and print the findings."""
    paths = [find_file(file) for file in options.files]
    checking.stop_children_on_signals()
    with progress("files", len(paths)) as report:
        audits = in_parallel(audit_file, paths, checking.limits_of(options), report)
    if options.json:
        print_json({"reports": list(map(asdict, audits))})
    else:
        print(*audits, sep="\n\n")
    status = checking.status_of([audit.verdict for audit in audits], Verdict.COMPLETE)
    if status == BAD_INPUT:
        complain(f"nothing to audit: no file defines any of {', '.join(AUDITED)}")
    return status
