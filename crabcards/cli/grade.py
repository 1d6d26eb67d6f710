"""``crabcards grade``: a mark for each student and item."""

import os
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from icontract import ensure

from crabcards import InputError
from crabcards.checker.grading import exports
from crabcards.checker.grading.classes import grade_class
from crabcards.checker.grading.marks import MISSING, Grade
from crabcards.checker.interface.operations import Item
from crabcards.checker.interface.table import ASSIGNMENTS
from crabcards.cli import checking
from crabcards.cli.terminal import DONE, console, print_json, progress, table
from crabcards.display import counted, plain

# This says what to install, if Hypothesis cannot be imported.
from crabcards.generation import requirements  # noqa: F401


def run(options: Namespace) -> int:
    """Grade everybody, and print and save the marks."""
    paths = list(map(Path, options.paths))
    seed = checking.seed_of(options)
    csv_path = _file_for_marks(options.csv, paths)
    gradescope_path = _file_for_marks(options.gradescope, paths)
    if csv_path is not None and csv_path == gradescope_path:
        raise InputError("--csv and --gradescope name the same file")
    checking.stop_children_on_signals()
    with progress("students") as report:
        grades = grade_class(
            options.assignment,
            paths,
            checking.limits_of(options),
            seed,
            as_one=gradescope_path is not None,
            progress=report,
            # An earlier run's gradebook in the class's folder is no student.
            ignored=[path for path in (csv_path, gradescope_path) if path is not None],
        )
    # Saved first, so that a closed pipe loses nothing. They are shown even if saving fails.
    try:
        if csv_path is not None:
            Path(options.csv).write_bytes(exports.gradebook(grades))
        if gradescope_path is not None:
            Path(options.gradescope).write_bytes(exports.gradescope(grades[0]))
    finally:
        if options.json:
            students = list(map(asdict, grades))
            print_json({"assignment": options.assignment, "seed": seed, "students": students})
        else:
            _show(grades, ASSIGNMENTS[options.assignment].items, seed)
    return DONE


@ensure(
    lambda submissions, result: result not in [path.resolve() for path in submissions],
    "None of the paths that are graded",
)
def _file_for_marks(name: str | None, submissions: list[Path]) -> Path | None:
    """Refuse a file that cannot take the marks, before anybody is graded."""
    if name is None:
        return None
    target = Path(name).resolve()
    if target.is_dir() or not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
        raise InputError(f"{name}: no file can be written there")
    is_code = target.suffix.lower() in (".py", ".ipynb", ".zip")
    if is_code or target in map(Path.resolve, submissions):
        raise InputError(f"{name}: that may be a submission, so it is not written over")
    return target


@ensure(
    lambda grade, result: all(
        plain(failure.name) in "\n".join(result) for failure in grade.failures
    ),
    "Each lost item is named",
)
@ensure(
    lambda result: all(remark.replace("\n", "").isprintable() for remark in result),
    "No control characters",
)
def remarks_on(grade: Grade) -> list[str]:
    """Give what is to be said of one student, besides the marks."""
    remarks = [plain(text) for text in [grade.error, *grade.notes] if text]
    missing = []
    for failure in grade.failures:
        if failure.clause == MISSING.clause:
            missing.append(plain(failure.name))
        else:
            remarks.append(str(failure))
    if missing:
        remarks.append(f"missing: {', '.join(missing)}")
    return remarks


def _show(grades: list[Grade], items: list[Item], seed: int) -> None:
    from rich.text import Text

    for grade in grades:
        if remarks := remarks_on(grade):
            heading = f"{plain(grade.student)}: {grade.total} of {grade.out_of}"
            print(heading, *remarks, sep="\n", end="\n\n")

    screen = console()
    is_narrow = screen.width < checking.WIDE_TERMINAL
    headings = [item.heading if is_narrow and item.heading else item.name for item in items]
    headings.append("Total")
    is_any_unreadable = any(grade.error for grade in grades)
    if is_any_unreadable:
        headings.append("Unreadable")
    marks = {1: Text("1", "green"), 0: Text("0", "red"), None: Text("?")}
    overview = table("Student", *headings)
    for grade in grades:
        cells = [marks[mark] for mark in grade.items.values()]
        cells.append(Text(f"{grade.total}/{grade.out_of}"))
        if is_any_unreadable:
            cells.append(Text(plain(grade.error or "")))
        overview.add_row(plain(grade.student), *cells)
    screen.print(overview)
    graded = counted(len(grades), "student")
    platforms = sorted({grade.platform for grade in grades if grade.platform})
    if platforms:
        graded += f" from an export of {' and '.join(platforms)}"
    print(f"\nGraded {graded}. Repeat this run with --seed {seed}.")
