"""``crabcards check``: Python files, or a solver in any language."""

import os
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from icontract import ensure

from crabcards import InputError
from crabcards.checker.process import Limits
from crabcards.checker.reports import Report, State, Verdict
from crabcards.cli import checking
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
from crabcards.display import plain

# With these headings, the table of all names fits 80 columns.
_SHORT_NAMES = {
    "play_a_round": "round",
    "compute_score": "score",
    "parse_lines": "parse",
    "suit_of": "suit",
}
_ORDER = "Deck", "Split", "play_a_round", "play", "compute_score", "parse_lines", "Stack", "suit_of"


@ensure(lambda result: result in (DONE, NO_ANSWER, BAD_INPUT), "An exit status")
def run(options: Namespace) -> int:
    """Check what was named, and print the reports."""
    if bool(options.files) == bool((options.command or "").strip()):
        raise InputError("give either Python files or --command (see 'crabcards check --help')")
    if not options.files and options.strict:
        raise InputError("--command takes no --strict")
    if options.files and (options.part or options.any_deal or options.input_file):
        raise InputError("--part, --any-deal and --input-file go with --command")
    seed, limits = checking.seed_of(options), checking.prepare(options)
    reports = _files(options, limits, seed) if options.files else [_solver(options, limits, seed)]
    if options.json:
        print_json({"seed": seed, "reports": [asdict(report) for report in reports]})
    else:
        _show(reports, seed)
    verdicts = {report.verdict for report in reports}
    if verdicts == {Verdict.NOTHING}:
        complain(
            f"nothing to check: no file defines any of {', '.join(_ORDER)},"
            " or is a suit count that can be steered"
        )
        return BAD_INPUT
    return DONE if verdicts == {Verdict.CONFORMS} else NO_ANSWER


@ensure(lambda options, result: result.target == options.command, "Of that command")
def _solver(options: Namespace, limits: Limits, seed: int) -> Report:
    from crabcards.checker.solver.judge import check_solver

    file = Path(os.path.abspath(options.input_file)) if options.input_file else None
    if file and file.is_dir():
        raise InputError(f"--input-file {options.input_file}: a folder, not a file")
    with progress("deals") as report:
        return check_solver(
            options.command,
            limits,
            seed,
            part=options.part,
            any_deal=options.any_deal,
            input_file=file,
            progress=report,
        )


@ensure(lambda options, result: len(result) == len(options.files), "A report for each file")
def _files(options: Namespace, limits: Limits, seed: int) -> list[Report]:
    from crabcards.checker.python.children import in_parallel
    from crabcards.checker.python.files import check_file, find_file
    from crabcards.generation import requirements  # noqa: F401

    paths = [find_file(file) for file in options.files]
    with progress("files", len(paths)) as report:
        return in_parallel(
            lambda path, each: check_file(path, each, seed, options.strict), paths, limits, report
        )


def _show(reports: list[Report], seed: int) -> None:
    from rich.text import Text

    for report in reports:
        if report.verdict != Verdict.CONFORMS or report.notes:
            print(report, end="\n\n")
        if report.unguarded:
            unguarded = "; ".join(report.unguarded)
            print(f"{plain(report.target)} does not enforce (see --strict): {unguarded}\n")
    names = dict.fromkeys(name for report in reports for name in report.checked)
    columns = sorted(names, key=lambda name: _ORDER.index(name) if name in _ORDER else len(_ORDER))
    marks = {
        State.PASSED: Text("ok", "green"),
        State.FAILED: Text("FAIL", "red"),
        State.UNFINISHED: Text("?"),
    }
    screen = console()
    short = _SHORT_NAMES if screen.width < 130 else {}
    overview = table("Checked", *(short.get(name, name) for name in columns), "Verdict")
    for report in reports:
        cells = [marks.get(report.checked.get(name, State.NOT_CHECKED), "-") for name in columns]
        overview.add_row(plain(report.target), *cells, report.verdict.value)
    screen.print(overview)
    conforming = sum(report.verdict == Verdict.CONFORMS for report in reports)
    print(f"\nConforming: {conforming} of {len(reports)}. Repeat this run with --seed {seed}.")
