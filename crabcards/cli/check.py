"""``crabcards check``: Python files, or a solver in any language."""

import os
import secrets
import signal
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import asdict
from threading import Event

from crabcards import InputError
from crabcards.checker.python.cases import PLANS
from crabcards.checker.python.files import check_file, find_file
from crabcards.checker.reports import CONFORMS, FAILED, NOTHING, PASSED, UNFINISHED, Report
from crabcards.checker.solver.deals import Deals
from crabcards.checker.solver.judge import check_solver
from crabcards.cli.terminal import (
    BAD_INPUT,
    DONE,
    NO_ANSWER,
    complain,
    console,
    print_json,
    progress,
    table,
)
from crabcards.errors import plain

# With these headings, the table of all names fits 80 columns.
_SHORT_NAMES = {
    "play_a_round": "round",
    "compute_score": "score",
    "parse_lines": "parse",
    "suit_of": "suit",
}


def run(options: Namespace) -> int:
    """Check what was named, and print the reports."""
    if bool(options.files) == bool(options.command):
        raise InputError("give either Python files or --command (see 'crabcards check --help')")
    if options.command and (not options.part or options.strict):
        raise InputError("--command needs --part 1 or --part 2, and takes no --strict")
    if options.files and (options.part or options.any_deal):
        raise InputError("--part and --any-deal go with --command")
    seed = secrets.randbelow(10**6) if options.seed is None else options.seed
    # Unwind as Ctrl-C does, so that the children are killed.
    for name in {"SIGTERM", "SIGHUP"} & set(vars(signal)):
        signal.signal(getattr(signal, name), signal.default_int_handler)
    reports = [_solver(options, seed)] if options.command else _files(options, seed)
    if options.json:
        print_json({"seed": seed, "reports": [asdict(report) for report in reports]})
    else:
        _show(reports, seed)
    verdicts = {report.verdict for report in reports}
    if verdicts == {NOTHING}:
        complain(f"nothing to check: no file defines any of {', '.join(PLANS)}")
        return BAD_INPUT
    return DONE if verdicts == {CONFORMS} else NO_ANSWER


def _solver(options: Namespace, seed: int) -> Report:
    deals = Deals(options.part, options.any_deal, seed)
    with progress("deals", sum(deals.samples.values())) as report:
        return check_solver(options.command, deals, options.timeout, report)


def _files(options: Namespace, seed: int) -> list[Report]:
    paths = [find_file(file) for file in options.files]
    cancel = Event()
    # No more children than cores, or they would use up each other's time.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(cores) as pool, progress("files", len(paths)) as report:
        try:
            jobs = [
                pool.submit(check_file, path, options.timeout, seed, options.strict, cancel)
                for path in paths
            ]
            while pending := wait(jobs, timeout=0.2).not_done:
                report(len(jobs) - len(pending))
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
    return [job.result() for job in jobs]


def _show(reports: list[Report], seed: int) -> None:
    from rich.text import Text

    for report in reports:
        if report.verdict != CONFORMS:
            print(report, end="\n\n")
        if report.unguarded:
            unguarded = "; ".join(report.unguarded)
            print(f"{plain(report.target)} does not enforce (see --strict): {unguarded}\n")
    names = {name for report in reports for name in report.checked}
    columns = [name for name in [*PLANS, "part 1", "part 2"] if name in names]
    marks = {PASSED: Text("ok", "green"), FAILED: Text("FAIL", "red"), UNFINISHED: Text("?")}
    screen = console()
    short = _SHORT_NAMES if screen.width < 130 else {}
    overview = table("Checked", *(short.get(name, name) for name in columns), "Verdict")
    for report in reports:
        cells = [marks.get(report.checked.get(name, ""), "-") for name in columns]
        overview.add_row(plain(report.target), *cells, report.verdict)
    screen.print(overview)
    conforming = sum(report.verdict == CONFORMS for report in reports)
    print(f"\nConforming: {conforming} of {len(reports)}. Repeat this run with --seed {seed}.")
