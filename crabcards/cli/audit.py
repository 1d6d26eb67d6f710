"""``crabcards audit``: whether the contracts in a file leave exactly one result."""

from argparse import Namespace
from dataclasses import asdict

from icontract import ensure

from crabcards.checker.python.children import in_parallel
from crabcards.checker.python.files import audit_file, find_file
from crabcards.checker.python.trials import SUBJECTS
from crabcards.checker.reports import Verdict
from crabcards.cli import checking
from crabcards.cli.terminal import BAD_INPUT, DONE, NO_ANSWER, complain, print_json, progress


@ensure(lambda result: result in (DONE, NO_ANSWER, BAD_INPUT), "An exit status")
def run(options: Namespace) -> int:
    """Audit each file, and print the findings."""
    paths = [find_file(file) for file in options.files]
    with progress("files", len(paths)) as report:
        audits = in_parallel(audit_file, paths, checking.prepare(options), report)
    if options.json:
        print_json({"reports": list(map(asdict, audits))})
    else:
        print(*audits, sep="\n\n")
    verdicts = {each.verdict for each in audits}
    if verdicts == {Verdict.NOTHING}:
        complain(f"nothing to audit: no file defines any of {', '.join(SUBJECTS)}")
        return BAD_INPUT
    return DONE if verdicts == {Verdict.COMPLETE} else NO_ANSWER
