"""``crabcards grade``: a mark for each student and item."""

import os
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from icontract import ensure

from crabcards import InputError
from crabcards.checker.grading import exports
from crabcards.checker.grading.marks import MISSING, Grade, grade_class
from crabcards.cli import checking
from crabcards.cli.terminal import DONE, console, print_json, progress, table
from crabcards.display import counted, plain
from crabcards.generation import requirements  # noqa: F401

# With these headings, each assignment's table fits 80 columns.
_SHORT_NAMES = {
    "constructor": "new",
    "constructor_refusals": "new!",
    "draw_refusal": "draw!",
    "deal_refusal": "deal!",
    "play_a_round": "round",
    "compute_score": "score",
    "parse_lines": "parse",
}


@ensure(lambda result: result == DONE, "Done, whatever the marks")
def run(options: Namespace) -> int:
    """Grade everybody, and print and save the marks."""
    paths, seed = list(map(Path, options.paths)), checking.seed_of(options)
    targets = [
        _target(name, paths) for name in (options.csv, options.gradescope) if name is not None
    ]
    if targets[1:] == targets[:1] != []:
        raise InputError("--csv and --gradescope name the same file")
    # An earlier run's gradebook in the class's folder is no student.
    with progress("students") as report:
        grades = grade_class(
            options.assignment,
            paths,
            checking.prepare(options),
            seed,
            as_one=options.gradescope is not None,
            progress=report,
            ignored=targets,
        )
    # Saved first, so that a closed pipe loses nothing.
    if options.csv is not None:
        Path(options.csv).write_bytes(exports.gradebook(grades))
    if options.gradescope is not None:
        Path(options.gradescope).write_bytes(exports.gradescope(grades[0]))
    if options.json:
        print_json(
            {"assignment": options.assignment, "seed": seed, "students": list(map(asdict, grades))}
        )
    else:
        _show(grades, seed)
    return DONE


@ensure(lambda result: result.parent.is_dir() and not result.is_dir(), "A place for a file")
def _target(name: str, paths: list[Path]) -> Path:
    """Refuse a file that cannot take the marks, before anybody is graded."""
    target = Path(name).resolve()
    if target.is_dir() or not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
        raise InputError(f"{name}: no file can be written there")
    if target.suffix.lower() in (".py", ".ipynb", ".zip") or target in map(Path.resolve, paths):
        raise InputError(f"{name}: that may be a submission, so it is not written over")
    return target


def _show(grades: list[Grade], seed: int) -> None:
    from rich.text import Text

    for grade in grades:
        missing = [each.name for each in grade.failures if each.clause == MISSING.clause]
        wrong = [str(each) for each in grade.failures if each.name not in missing]
        wrong += [f"missing: {', '.join(missing)}"] * bool(missing)
        if remarks := [
            *map(plain, filter(None, [grade.error, *grade.notes])),
            *wrong,
        ]:
            print(
                f"{plain(grade.student)}: {grade.total} of {grade.out_of}",
                *remarks,
                sep="\n",
                end="\n\n",
            )
    screen = console()
    short = _SHORT_NAMES if screen.width < 130 else {}
    unread = ["Unreadable"] * any(grade.error for grade in grades)
    marks: dict[int | None, Text] = {1: Text("1", "green"), 0: Text("0", "red"), None: Text("?")}
    overview = table(
        "Student", *(short.get(item, item) for item in grades[0].items), "Total", *unread
    )
    for grade in grades:
        cells = [
            *(marks[mark] for mark in grade.items.values()),
            Text(f"{grade.total}/{grade.out_of}"),
        ]
        overview.add_row(plain(grade.student), *cells, *[plain(grade.error or "")][: len(unread)])
    screen.print(overview)
    print(f"\nGraded {counted(len(grades), 'student')}. Repeat this run with --seed {seed}.")
