"""Saves all that ``check``, ``grade`` and ``audit`` say of the gallery, a file for each run.

Usage: python -m tests.gallery.verdicts FOLDER [PREFIX...]. Save it before and after a change to
the checker, and compare the two folders with ``diff -r``. A prefix, such as ``solver``, picks runs.
To save what another release says, use its interpreter, and name its clone in CRABCARDS_SOURCE.
"""

import json
import os
import re
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.gallery import scripts
from tests.gallery.flawed_contracts import CHANGES, COMPLETE
from tests.gallery.habits import BARE, HABITS, NEEDING_A_FLAG, STDIN, Habit
from tests.gallery.stacks import STACKS
from tests.gallery.wrong import HERE, MISTAKES, SOLVER, SOLVER_MISTAKES, changed
from tests.submissions import lay_out, mistake
from tests.support import ROOT, python

_SEED = "--seed", 0
_AMPLE_TIME = "--timeout", 300
_SOLVE = "--command", f"{shlex.quote(sys.executable)} -IS solver.py"


class Run(NamedTuple):
    name: str
    files: dict[str, str]
    arguments: tuple


def _files_of(habit, source=None):
    with TemporaryDirectory() as folder:
        day = habit.lay_out(Path(folder), source)
        found = [path for path in Path(folder).rglob("*") if path.is_file()]
        return {os.path.relpath(path, day): path.read_text() for path in found}


def _python_runs():
    right = {file.stem: file.read_text() for file in sorted(HERE.glob("right/*.py"))}
    wrong = {name: slip.source() for name, slip in MISTAKES.items()}
    for name, source in (right | wrong).items():
        yield Run(f"check {name}", {"mine.py": source}, ("check", "mine.py", *_SEED, *_AMPLE_TIME))
    for name, source in right.items():
        yield Run(f"strict {name}", {"mine.py": source}, ("check", "mine.py", "--strict", *_SEED))
    classes = {"stack": dict(right), "combat": dict(right), "suits": dict(right)}
    for name, slip in MISTAKES.items():
        assignment = {"Stack": "stack", "suit_of": "suits"}.get(slip.name, "combat")
        classes[assignment][name] = mistake(name)
    for name, (source, _) in STACKS.items():
        if "hangs" not in name:
            classes["stack"][name] = source
    changes = scripts.RIGHT | scripts.WRONG | scripts.UNSTEERED
    for name, (old, new, *_) in changes.items():
        source = classes["suits"][name] = scripts.SCRIPT.replace(old, new)
        yield Run(f"script {name}", {"mine.py": source}, ("check", "mine.py", *_SEED, *_AMPLE_TIME))
    for assignment, students in classes.items():
        files = {f"{name}.py": source for name, source in students.items()}
        # Less time, since one student's deal hangs.
        arguments = "grade", assignment, ".", *_SEED, "--timeout", 60
        yield Run(f"grade {assignment}", files, arguments)


def _audit_runs():
    sources = {"complete": COMPLETE.read_text()}
    for name, (_, old, new, *_) in CHANGES.items():
        sources[name] = changed(COMPLETE, old, new)
    for file in [*HERE.glob("right/*.py"), *ROOT.glob("docs/examples/tutorial/*.py")]:
        sources[file.stem] = file.read_text()
    for name, source in sources.items():
        yield Run(f"audit {name}", {"mine.py": source}, ("audit", "mine.py", *_AMPLE_TIME))


def _solver_runs():
    arguments = "check", *_SOLVE, *_SEED, "--timeout", 10
    for name, habit in HABITS.items():
        yield Run(f"solver {name}", _files_of(habit), arguments)
    for name, (habit, _) in NEEDING_A_FLAG.items():
        yield Run(f"solver {name}", _files_of(habit), arguments)
    for name, change in SOLVER_MISTAKES.items():
        files = _files_of(Habit(STDIN, BARE, ""), changed(SOLVER, *change))
        yield Run(f"solver {name}", files, arguments)


def said(run):
    """Give the exit status and the JSON of one run."""
    source = os.environ.get("CRABCARDS_SOURCE", str(ROOT))
    with TemporaryDirectory() as scratch:
        folder = lay_out(Path(scratch, "aoc", "2020", "day22"), run.files)
        command = "-m", "crabcards", *run.arguments, "--json"
        done = python(*command, cwd=folder, env={"PYTHONPATH": source}, timeout=None)
    found = {"status": done.returncode, "stderr": done.stderr, **json.loads(done.stdout or "{}")}
    text = json.dumps(found, indent=1).replace(scratch, "").replace(sys.executable, "python")
    return re.sub(" at 0x[0-9a-f]+", "", text) + "\n"


def save(folder, prefixes):
    folder.mkdir(parents=True, exist_ok=True)
    runs = [*_python_runs(), *_audit_runs(), *_solver_runs()]
    runs = [run for run in runs if run.name.startswith(prefixes or "")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for run, text in zip(runs, pool.map(said, runs), strict=True):
            (folder / f"{run.name}.json").write_text(text)


if __name__ == "__main__":
    save(Path(sys.argv[1]), tuple(sys.argv[2:]))
