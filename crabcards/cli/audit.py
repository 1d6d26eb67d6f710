"""``crabcards audit``: whether the contracts in a file leave exactly one result."""

from argparse import Namespace
from dataclasses import asdict
from functools import partial

from crabcards import InputError
from crabcards.audit.dispatch import audit_all_in, audit_file, refuse_unknown
from crabcards.audit.findings import GOOD_AUDITS
from crabcards.audit.specified.plans import AUDITED
from crabcards.cli import checking
from crabcards.cli.terminal import BAD_INPUT, complain, print_json, progress
from crabcards.exercises.check import find_file
from crabcards.running.workers.starting import in_parallel, refuse_too_large


def run(options: Namespace) -> int:
    """Audit each file, and print the findings."""
    if options.several and not options.all:
        raise InputError("--several needs --all")
    paths = [find_file(file) for file in options.files]
    several = frozenset(options.several)
    if not options.in_place:
        refuse_too_large(paths)
    auditing = partial(
        partial(audit_all_in, several=several) if options.all else audit_file,
        allow_effects=frozenset(options.allow_effects),
        in_place=options.in_place,
    )
    checking.stop_children_on_signals()
    with progress("files", len(paths)) as report:
        audits = in_parallel(auditing, paths, checking.limits_of(options), report)
    if options.json:
        print_json({"reports": list(map(asdict, audits))})
    else:
        print(*audits, sep="\n\n")
    # A method that only builds an argument has no finding, so its name is not checked.
    refuse_unknown(several | {name for name in options.allow_effects if "." not in name}, audits)
    status = checking.status_of([audit.verdict for audit in audits], GOOD_AUDITS)
    if status == BAD_INPUT and options.all:
        complain("nothing to audit: no file has a function with a contract")
    elif status == BAD_INPUT:
        complain(f"nothing to audit: no file defines any of {', '.join(AUDITED)}")
    return status
