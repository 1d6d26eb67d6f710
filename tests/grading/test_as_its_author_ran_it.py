"""Right work gets its marks in whatever way it is laid out and run."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from crabcards.grading.classes import grade_class
from crabcards.running.limits import Limits
from tests.gallery.scripts import SCRIPT, UNSTEERED
from tests.submissions import SUIT_OF, lay_out, notebook
from tests.support import ROOT, USER_ENVIRONMENT, python

pytestmark = pytest.mark.slow

SCORE = "def compute_score(deck): return sum(n * c for n, c in enumerate(list(deck)[::-1], ONE))\n"
COUNTING = SCRIPT[: SCRIPT.index("for name")]


def cells(*sources):
    return notebook(*(("code", source) for source in sources))


def graded(assignment, folder, files):
    grades = grade_class(assignment, [lay_out(folder, files)], Limits(60), 0).grades
    return {grade.student: grade for grade in grades}


def test_definitions_find_their_helpers_and_their_data(tmp_path):
    files = {
        "relative/work/score.py": "from ..one import ONE\n" + SCORE,
        "relative/one.py": "ONE = 1",
        "from_the_top/src/score.py": "from src.one import ONE\n" + SCORE,
        "from_the_top/src/one.py": "ONE = int(open('data/one.txt').read())",
        "from_the_top/data/one.txt": "1",
        "cyrillic.py": ("# coding: cp1251\nОДИН = ONE = 1\n" + SCORE).encode("cp1251"),
        "alias.py": "Deck = list[int]\nONE = 1\n" + SCORE.replace("list(deck)", "deck.copy()"),
        "cells.ipynb": cells(
            f"!touch '{tmp_path}/ran'\n%time ONE = 1",
            "import asyncio\nawait asyncio.sleep(0)\n1 / 0",
            "from __future__ import annotations\n" + SCORE.replace("deck)", "deck: Later)", 1),
        ),
    }
    grades = graded("combat", tmp_path / "class", files)
    assert {name: grade.items["compute_score"] for name, grade in grades.items()} == dict.fromkeys(
        ["alias", "cells", "cyrillic", "from_the_top", "relative"], 1
    )
    assert grades["cells"].notes == [
        "cells.ipynb, cell 2, line 3 was skipped: it raises ZeroDivisionError: division by zero"
    ]
    assert not (tmp_path / "ran").exists()


def test_a_file_that_is_imported_under_two_names_defines_its_classes_once(tmp_path):
    files = {
        "al/src/one.py": "import os\nos.environ['RUNS'] = os.environ.get('RUNS', '') + 'x'\n"
        "def parse_lines(lines): return lines",
        "al/score.py": "import os, src.one\n" + SCORE.replace("ONE", "len(os.environ['RUNS'])"),
    }
    assert graded("combat", tmp_path, files)["al"].items["compute_score"] == 1


def test_only_what_needs_a_missing_library_is_not_judged(tmp_path):
    source = "import no_such_library as lib\nONE = lib.one\ndef parse_lines(lines): return slip\n"
    grade = graded("combat", tmp_path, {"al.py": source + SCORE + "class Deck(lib.List): ..."})[
        "al"
    ]
    assert [grade.items[item] for item in ("Deck", "compute_score", "parse_lines")] == [
        None,
        None,
        0,
    ]
    assert "needs the module no_such_library" in grade.notes[-1]


def test_a_suit_count_may_be_a_notebook_or_have_helpers(tmp_path):
    files = {
        "shown.ipynb": cells("import no_grader\nno_grader.start()", COUNTING, "1 / 0", "counts"),
        "displayed.ipynb": cells("%%time\n" + COUNTING, "display(dict(zip(names, counts)));"),
        "helper/cards.py": SUIT_OF,
        "helper/main.py": "import collections, random\nfrom cards import suit_of\n"
        "print(collections.Counter(suit_of(random.randint(1, 52)) for _ in range(1000)))",
    }
    grades = graded("suits", tmp_path, files)
    assert {name: (grade.total, grade.out_of) for name, grade in grades.items()} == dict.fromkeys(
        ["displayed", "helper", "shown"], (4, 4)
    )


def test_a_script_that_prints_without_end_is_stopped(tmp_path):
    grade = graded("suits", tmp_path, {"al.py": SCRIPT + "while True: print('x' * 9999)"})["al"]
    assert (grade.total, grade.failures[0].got) == (0, "raises OSError: it prints more than 8 MB")


def test_nothing_is_left_in_the_teachers_folder(tmp_path):
    lay_out(tmp_path, {"class/al.py": "open('log.txt', 'w')\nONE = 1\n" + SCORE})
    before = sorted(tmp_path.rglob("*"))
    done = python("-m", "crabcards", "grade", "combat", "class", cwd=tmp_path)
    assert ("1/6" in done.stdout, sorted(tmp_path.rglob("*"))) == (True, before)


def test_the_scripts_for_gradescope_from_setup_to_results(tmp_path):
    """Ubuntu's installers are stand-ins here, which note their arguments."""
    note = '#!/bin/sh\necho "$(basename "$0") $*" >> "$AUTOGRADER/log"\n'
    files = dict.fromkeys(["apt-get", "add-apt-repository", "python3.12"], note)
    programs = {f"bin/{name}": text for name, text in files.items()} | {
        "venv/bin/pip": note,
        "venv/bin/crabcards": f'#!/bin/sh\nexec "{sys.executable}" -m crabcards "$@"\n',
    }
    unsteered = SCRIPT.replace(*UNSTEERED["a shuffle"])
    lay_out(tmp_path, programs | {"submission/a.py": unsteered, "source/crabcards-1.whl": ""})
    for program in programs:
        (tmp_path / program).chmod(0o755)
    (tmp_path / "results").mkdir()
    source = shutil.copytree(
        ROOT / "docs/examples/gradescope", tmp_path / "source", dirs_exist_ok=True
    )
    runner = source / "run_autograder"
    runner.write_text(runner.read_text().replace("assignment=stack", "assignment=suits"))
    path = f"{tmp_path}/bin{os.pathsep}{os.environ['PATH']}"
    for script in source / "setup.sh", runner:
        environment = USER_ENVIRONMENT | {"AUTOGRADER": str(tmp_path), "PATH": path}
        subprocess.run([script], env=environment, check=True, capture_output=True)

    assert (tmp_path / "log").read_text().splitlines()[-2:] == [
        f"python3.12 -m venv {tmp_path}/venv",
        f"pip install {source}/crabcards-1.whl[notebooks]",
    ]
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert results["output"].startswith("NOT JUDGED: range, deals, suits, counts.")
    assert not any("score" in test for test in results["tests"])
