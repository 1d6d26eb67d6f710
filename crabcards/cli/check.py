"""``crabcards check``: Python files, or a solver in any language."""

import os
from argparse import Namespace
from dataclasses import asdict
from functools import partial
from pathlib import Path

from crabcards import InputError
from crabcards.cli import checking
from crabcards.cli.terminal import BAD_INPUT, complain, console, print_json, progress, table
from crabcards.display import plain
from crabcards.reports.verdicts import Report, State, Verdict
from crabcards.running.limits import Limits

# The checkers of files and of solvers are imported late, so that neither pays for the other.


def run(options: Namespace) -> int:
    """Check what was named, and print the reports."""
    _refuse_mixed_flags(options)
    seed = checking.seed_of(options)
    limits = checking.limits_of(options)
    checking.stop_children_on_signals()
    if options.files:
        reports, headings = _check_files(options, limits, seed)
    else:
        reports, headings = [_check_solver(options, limits, seed)], {}
    if options.json:
        print_json({"seed": seed, "reports": [asdict(report) for report in reports]})
    else:
        _show(reports, headings, seed)
    status = checking.status_of([report.verdict for report in reports], [Verdict.CONFORMS])
    if status == BAD_INPUT:
        complain(
            f"nothing to check: no file defines any of {', '.join(headings)},"
            " or is a suit count that can be steered"
        )
    return status


def _refuse_mixed_flags(options: Namespace) -> None:
    has_command = bool((options.command or "").strip())
    if bool(options.files) == has_command:
        raise InputError("give either Python files or --command (see 'crabcards check --help')")
    if has_command and options.strict:
        raise InputError("--command takes no --strict")
    solver_flags = options.part, options.any_deal, options.input_file, options.answer
    if options.files and any(solver_flags):
        raise InputError("--part, --any-deal, --input-file and --answer go with --command")


def _check_solver(options: Namespace, limits: Limits, seed: int) -> Report:
    from crabcards.solver.check import Request, check_solver
    from crabcards.solver.mistakes import Part

    file = Path(os.path.abspath(options.input_file)) if options.input_file else None
    if file and file.is_dir():
        raise InputError(f"--input-file {options.input_file}: a folder, not a file")
    request = Request(
        options.command,
        seed,
        part=Part(options.part) if options.part else None,
        any_deal=options.any_deal,
        input_file=file,
        answers=options.answer,
        in_place=options.in_place,
    )
    with progress("deals") as report:
        return check_solver(request, limits, report)


def _check_files(
    options: Namespace, limits: Limits, seed: int
) -> tuple[list[Report], dict[str, str]]:
    """Return a report for each file, and the short heading of each name that one may define."""
    from crabcards.exercises.check import check_file, find_file
    from crabcards.exercises.table import DEFINITIONS

    # This says what to install, if Hypothesis cannot be imported.
    from crabcards.generation import requirements  # noqa: F401
    from crabcards.running.workers.starting import in_parallel, refuse_too_large

    paths = [find_file(file) for file in options.files]
    if not options.in_place:
        refuse_too_large(paths)
    checking_one = partial(check_file, seed=seed, strict=options.strict, in_place=options.in_place)
    with progress("files", len(paths)) as report:
        reports = in_parallel(checking_one, paths, limits, report)
    return reports, {name: definition.heading for name, definition in DEFINITIONS.items()}


def _show(reports: list[Report], headings: dict[str, str], seed: int) -> None:
    from rich.text import Text

    for report in reports:
        if report.verdict != Verdict.CONFORMS or report.notes:
            print(report, end="\n\n")
        if report.unguarded:
            unguarded = "; ".join(report.unguarded)
            print(f"{plain(report.target)} does not enforce (see --strict): {unguarded}\n")

    checked = dict.fromkeys(name for report in reports for name in report.checked)
    columns = [name for name in headings if name in checked]
    columns += [name for name in checked if name not in headings]
    marks = {
        State.PASSED: Text("ok", "green"),
        State.FAILED: Text("FAIL", "red"),
        State.UNFINISHED: Text("?"),
        State.NOT_JUDGED: Text("-"),
    }
    screen = console()
    short = headings if screen.width < checking.WIDE_TERMINAL else {}
    overview = table("Checked", *(short.get(name, name) for name in columns), "Verdict")
    for report in reports:
        cells = [marks[report.checked.get(name, State.NOT_JUDGED)] for name in columns]
        overview.add_row(plain(report.target), *cells, report.verdict.value)
    screen.print(overview)
    conforming = [report for report in reports if report.verdict == Verdict.CONFORMS]
    print(f"\nConforming: {len(conforming)} of {len(reports)}. Repeat this run with --seed {seed}.")
