import csv
import json
import sys

import pytest

from crabcards.checker.conformance.examiner import UNREACHED
from crabcards.checker.grading.classes import grade_class
from crabcards.checker.process import Limits
from tests.checker.submissions import lay_out, mistake, notebook, zipped
from tests.gallery.stacks import STACKS
from tests.gallery.wrong import PLAIN, changed
from tests.support import python

SCORE = (
    "def compute_score(deck):\n    return sum(n * c for n, c in enumerate(list(deck)[::-1], 1))\n"
)


def grade(assignment, *paths, seconds=60, **options):
    return grade_class(assignment, paths, Limits(seconds), 0, **options)


@pytest.mark.slow
def test_a_fault_costs_only_the_items_that_it_touches(tmp_path):
    lay_out(tmp_path, {f"{name}.py": source for name, (source, _) in STACKS.items()})
    grades = grade("stack", tmp_path, seconds=8)
    assert {marks.student: [each.name for each in marks.failures] for marks in grades} == {
        name: lost.split() for name, (_, lost) in STACKS.items()
    }
    without_example = UNREACHED, "Refuses only what is forbidden"
    for marks in grades:
        assert (marks.total, marks.out_of) == (10 - len(marks.failures), 10)
        assert all(each.input or each.clause in without_example for each in marks.failures)


@pytest.mark.slow
def test_each_failed_item_has_its_own_smallest_example(tmp_path):
    source = mistake("wrong message").replace("card[-1] in", "card[1] in")
    (marks,) = grade("stack", lay_out(tmp_path, {"s.py": source}))
    assert {each.name: each.input for each in marks.failures} == {
        "draw_refusal": "a = Stack([]); a.draw(1)",
        "deal": "a = Stack(['2D', '10H']); b, c = a.deal()",
    }


@pytest.mark.slow
def test_a_class_as_a_platform_exports_it(tmp_path):
    files = {
        "__MACOSX/._x.py": "\0",
        ".DS_Store": "",
        "Zoë Ünal_17_assignsubmission_file_/my score.py": "from helper import *",
        "Zoë Ünal_17_assignsubmission_file_/helper.py": SCORE + "print(input('Cards? '))",
        "Zoë Ünal_17_assignsubmission_file_/test_mine.py": "import helper",
        "asks.py": SCORE + "while True:\n    try: input()\n    except Exception: pass\n",
        "example.py": "import unittest\nassert False, 'mine'\nunittest.main()\n" + SCORE + "exit()",
        "hangs.py": "while True: pass\ndef play_a_round(split):\n    while True: pass\n" + SCORE,
        "latin.py": ("# Día 22\n" + SCORE).encode("cp1252"),
        "nested.zip": zipped(tmp_path / "inner.zip", {"work/score.py": SCORE}).read_bytes(),
        "notebook.ipynb": notebook(
            ("markdown", "# Hi"),
            ("code", "!pip list\n%time x = 1"),
            ("code", "def ("),
            ("code", "%%time\n" + SCORE),
        ),
        "x broken.ipynb": "{",
        "x essay.pdf": "%PDF",
        "x syntax.py": "\ndef (",
    }
    archive = zipped(
        tmp_path / "class.zip", {f"Week 3/{name}": content for name, content in files.items()}
    )
    grades = {each.student: each for each in grade("combat", archive, seconds=6)}
    assert {
        name: each.items["compute_score"] for name, each in grades.items() if not each.error
    } == dict.fromkeys(["asks", "example", "hangs", "latin", "nested", "notebook", "Zoë Ünal"], 1)
    assert {name: each.error[:34] for name, each in grades.items() if each.error} == {
        "x broken": "x broken.ipynb: it is not a notebo",
        "x essay": "it has no .py or .ipynb file",
        "x syntax": "x syntax.py, line 2: invalid synta",
    }
    assert grades["asks"].notes == ["asks.py, line 3 was skipped: it waits for standard input"]
    assert [note.split(": ")[1][:12] for note in grades["example"].notes] == [
        "it raises As",
        "it calls sys",
        "it calls sys",
    ]
    assert grades["hangs"].failures[2].clause == "Finishes in time"
    assert grades["notebook"].notes[0].startswith("notebook.ipynb, cell 3 was skipped")


@pytest.mark.slow
def test_a_broken_deck_costs_one_point(tmp_path):
    source = changed(PLAIN, "return iter(self.cards)", "return reversed(self.cards)")
    source = source.replace(
        "list(split.deck1), list(split.deck2)", "split.deck1.cards[:], split.deck2.cards[:]"
    )
    (marks,) = grade(
        "combat",
        lay_out(tmp_path, {"s.py": source.replace("enumerate(deck)", "enumerate(deck.cards)")}),
    )
    assert [each.name for each in marks.failures] == ["Deck"]


def test_a_refused_archive_gets_a_row_with_the_cause(tmp_path):
    zipped(tmp_path / "ada.zip", {"../out.py": "x"})
    (marks,) = grade("suits", tmp_path)
    assert (marks.total, marks.out_of) == (0, 4) and "points outside" in marks.error


def test_the_gradebook_and_the_table(tmp_path):
    lay_out(
        tmp_path / "class",
        {"=1+1.py": SCORE, "Zoë;=2.py": "def (", "marks.csv": "of an earlier run"},
    )
    book = tmp_path / "class/marks.csv"
    done = python(
        "-m", "crabcards", "grade", "combat", tmp_path / "class", "--csv", book, "--timeout", 60
    )
    assert (done.returncode, done.stdout.count("/6")) == (0, 2)
    assert book.read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(book.read_text("utf-8-sig").splitlines())) == [
        [
            "student",
            "Deck",
            "Split",
            "play_a_round",
            "play",
            "compute_score",
            "parse_lines",
            "total",
            "out_of",
            "id",
        ],
        ["'=1+1", *"000010", "1", "6", ""],
        ["Zoë;'=2", *"000000", "0", "6", ""],
    ]


@pytest.mark.slow
def test_gradescope_takes_the_paths_as_one_submission(tmp_path):
    lay_out(
        tmp_path, {"in/score.py": SCORE, "in/lines.py": "def parse_lines(lines): return [], []"}
    )
    arguments = (
        "combat",
        tmp_path / "in",
        "--gradescope",
        tmp_path / "results.json",
        "--json",
        "--timeout",
        60,
    )
    (student,) = json.loads(python("-m", "crabcards", "grade", *arguments).stdout)["students"]
    results = json.loads((tmp_path / "results.json").read_text())
    assert " ".join(student) == "student items total out_of failures notes error id platform"
    assert results["score"] == student["total"] == 1
    assert [(each["name"], each["score"], each["max_score"]) for each in results["tests"]] == [
        (*item, 1) for item in student["items"].items()
    ]
    assert "parse_lines([" in results["tests"][-1]["output"]


def test_without_ipython_a_notebook_is_not_judged(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython.core.inputtransformer2", None)
    (marks,) = grade("suits", lay_out(tmp_path, {"a.ipynb": notebook(("code", "%time 1"))}))
    assert (marks.out_of, "install crabcards[testing]" in marks.notes[0]) == (0, True)
