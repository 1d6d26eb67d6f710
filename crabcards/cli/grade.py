"""``crabcards grade``: a mark for each student and item."""

import os
import shutil
from argparse import Namespace
from dataclasses import asdict
from itertools import count
from pathlib import Path

from crabcards import InputError
from crabcards.cli import checking
from crabcards.cli.terminal import DONE, complain, console, print_json, progress, table
from crabcards.contracts import ensure
from crabcards.display import counted, plain
from crabcards.exercises.interface.operations import Item
from crabcards.exercises.table import ASSIGNMENTS

# This says what to install, if Hypothesis cannot be imported.
from crabcards.generation import requirements  # noqa: F401
from crabcards.grading import exports
from crabcards.grading.classes import GradedClass, grade_class
from crabcards.grading.marks import Grade, missing_in


def run(options: Namespace) -> int:
    """Grade everybody, and print and save the marks."""
    paths = list(map(Path, options.paths))
    seed = checking.seed_of(options)
    csv_path = _file_for_marks(options.csv, paths)
    gradescope_path = _file_for_marks(options.gradescope, paths)
    if csv_path is not None and csv_path == gradescope_path:
        raise InputError("--csv and --gradescope name the same file")
    if options.platform is not None and gradescope_path is not None:
        raise InputError("--gradescope takes the paths as one submission, so it has no --platform")
    checking.stop_children_on_signals()
    with progress("students") as report:
        graded = grade_class(
            options.assignment,
            paths,
            checking.limits_of(options),
            seed,
            platform=options.platform,
            as_one=gradescope_path is not None,
            progress=report,
            # An earlier run's gradebook in the class's folder is no student.
            ignored=[path for path in (csv_path, gradescope_path) if path is not None],
        )
    # Saved first, so that a closed pipe loses nothing. They are shown even if saving fails.
    try:
        if csv_path is not None:
            _save_gradebook(Path(options.csv), exports.gradebook(graded.grades))
        if gradescope_path is not None:
            Path(options.gradescope).write_bytes(exports.gradescope(graded.grades[0]))
    finally:
        if options.json:
            students = list(map(asdict, graded.grades))
            settings = {"assignment": options.assignment, "seed": seed}
            print_json({**settings, "students": students, "left_out": graded.left_out})
        else:
            _show(graded, ASSIGNMENTS[options.assignment].items, seed)
    return DONE


def _file_for_marks(name: str | None, submissions: list[Path]) -> Path | None:
    """Return the path of ``--csv`` or ``--gradescope``. Refuse a bad one before any grading."""
    if name is None:
        return None
    target = Path(name).resolve()
    if target.is_dir() or not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
        raise InputError(f"{name}: no file can be written there")
    is_code = target.suffix.lower() in (".py", ".ipynb", ".zip")
    if is_code or target in map(Path.resolve, submissions):
        raise InputError(f"{name}: that may be a submission, so it is not written over")
    return target


def _save_gradebook(path: Path, content: bytes) -> None:
    """Write the file, and keep a copy of what it held: a teacher may have entered marks there."""
    copy = None
    if path.is_file() and path.read_bytes() not in (content, b""):
        copies = (Path(f"{path.resolve()}.~{number}~") for number in count(1))
        copy = next(each for each in copies if not os.path.lexists(each))
        shutil.copy2(path, copy)
    path.write_bytes(content)
    if copy is not None:  # Said last, so that a closed pipe loses nothing.
        complain(f"the earlier gradebook is kept as {copy}")


@ensure(
    lambda result: all(remark.replace("\n", "").isprintable() for remark in result),
    "No control characters",
)
def remarks_on(grade: Grade) -> list[str]:
    """Return the notes, failures and missing items of one student, to print above the table."""
    remarks = [plain(text) for text in [grade.error, *grade.notes] if text]
    missing = missing_in(grade)
    remarks += [str(failure) for failure in grade.failures if failure.name not in missing]
    if missing:
        remarks.append(f"missing: {plain(', '.join(missing))}")
    return remarks


def _show(graded: GradedClass, items: list[Item], seed: int) -> None:
    from rich.text import Text

    grades = graded.grades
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
    if graded.left_out:
        print("\nLeft out, as no student's work:", *map(plain, graded.left_out), sep="\n  ")
    students = counted(len(grades), "student")
    platforms = sorted({grade.platform for grade in grades if grade.platform})
    if platforms:
        students += f" from an export of {' and '.join(platforms)}"
    print(f"\nGraded {students}. Repeat this run with --seed {seed}.")
