import csv
import json
import re
import sys

import pytest

from crabcards import InputError
from crabcards.cli import main
from crabcards.grading.classes import grade_class
from crabcards.running.limits import Limits
from tests.gallery.scripts import SCRIPT
from tests.gallery.stacks import STACKS
from tests.gallery.wrong import PLAIN, changed
from tests.submissions import SUIT_OF, lay_out, mistake, notebook, zipped
from tests.support import ROOT, python

SCORE = (
    "def compute_score(deck):\n    return sum(n * c for n, c in enumerate(list(deck)[::-1], 1))\n"
)
OFF_BY_ONE = SCRIPT.replace("(1, 52)", "(1, 51)")
FIRST = "attempt_2026-10-01-12-00-00"
SECOND = "attempt_2026-10-02-12-00-00"


def grade(assignment, *paths, seconds=60, **options):
    return grade_class(assignment, paths, Limits(seconds), 0, **options).grades


@pytest.mark.slow
def test_a_fault_costs_only_the_items_that_it_touches(tmp_path):
    lay_out(tmp_path, {f"{name}.py": source for name, (source, _) in STACKS.items()})
    grades = grade("stack", tmp_path, seconds=8)
    assert {marks.student: [each.name for each in marks.failures] for marks in grades} == {
        name: lost.split() for name, (_, lost) in STACKS.items()
    }
    without_example = "Can be reached", "Refuses only what is forbidden"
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
    graded = grade_class("combat", [archive], Limits(6), 0)
    assert graded.left_out == [f"{archive}/Week 3/x essay.pdf"]
    grades = {each.student: each for each in graded.grades}
    assert {
        name: each.items["compute_score"] for name, each in grades.items() if not each.error
    } == dict.fromkeys(["asks", "example", "hangs", "latin", "nested", "notebook", "Zoë Ünal"], 1)
    assert {name: each.error[:34] for name, each in grades.items() if each.error} == {
        "x broken": "x broken.ipynb: it is not a notebo",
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


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"ada.rar": ""}, "may hold the work (ada.rar: only a zip"),
        ({"ada/suits.py": "#" * 20_001}, "it is larger than 20 MB"),
        ({"ada/suits.py.txt": SCRIPT}, "its name does not end in .py"),
        ({f"ada/{number}.py": "" for number in range(201)}, "more than 200 Python files"),
    ],
)
def test_work_that_we_cannot_run_is_not_judged(tmp_path, files, cause, monkeypatch):
    monkeypatch.setattr("crabcards.grading.sources.MEGABYTE", 1000)
    (marks,) = grade("suits", lay_out(tmp_path, files))
    assert set(marks.items.values()) == {None} and cause in marks.notes[0]


def test_a_refused_archive_gets_a_row_with_the_cause(tmp_path):
    zipped(tmp_path / "ada.zip", {"../out.py": "x"})
    (marks,) = grade("suits", tmp_path)
    assert (marks.total, marks.out_of) == (0, 0) and "points outside" in marks.notes[0]


def test_marks_that_were_entered_in_a_gradebook_outlast_another_run(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("crabcards.cli.checking.stop_children_on_signals", lambda: None)
    book = lay_out(tmp_path, {"ada.py": "def (", "marks.csv": ""}) / "marks.csv"
    for entered in b"", b"", b"bob,3", b"cy,4":
        book.write_bytes(book.read_bytes() + entered)
        assert main(["grade", "suits", str(tmp_path), "--csv", str(book)]) == 0
        assert "Graded 1 student." in capsys.readouterr().out
    assert {copy.name: copy.read_bytes() for copy in tmp_path.glob("*~")} == {
        "marks.csv.~1~": book.read_bytes() + b"bob,3",
        "marks.csv.~2~": book.read_bytes() + b"cy,4",
    }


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
    assert f"Left out, as no student's work:\n  {book}\n" in done.stdout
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
    assert [each["status"] for each in results["tests"]] == [*["failed"] * 4, "passed", "failed"]
    assert "parse_lines([" in results["tests"][-1]["output"]


def test_without_ipython_only_a_notebook_that_needs_it_is_not_judged(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "IPython", None)
    monkeypatch.setitem(sys.modules, "IPython.core.inputtransformer2", None)
    files = {
        "magic.ipynb": notebook(("code", "%time 1"), ("code", SCRIPT)),
        "plain.ipynb": notebook(("code", SCRIPT)),
        "script.py": SCRIPT,
    }
    magic, plain, script = grade("suits", lay_out(tmp_path, files))
    assert (set(magic.items.values()), magic.failures, magic.error) == ({None}, [], None)
    assert "install crabcards[notebooks]" in magic.notes[0]
    assert (plain.total, script.total) == (4, 4)


def test_only_the_reader_of_notebooks_imports_ipython():
    importing = re.compile(r"^\s*(from|import) IPython", re.MULTILINE)
    files = (ROOT / "crabcards").rglob("*.py")
    assert [file.name for file in files if importing.search(file.read_text())] == ["notebooks.py"]


@pytest.mark.slow
def test_each_script_that_could_be_meant_is_graded(tmp_path):
    files = {
        "differ/final.py": OFF_BY_ONE + SUIT_OF,
        "differ/old.py": SCRIPT + SUIT_OF,
        "agree/a.py": SCRIPT,
        "agree/b.py": SCRIPT,
        "broken/a.py": SCRIPT + "def (",
        "broken/b.py": SCRIPT,
        "helpers/a_dice_game.py": "import random\nprint(random.randint(1, 6))",
        "helpers/idle.py": "import random\ndef draw(): return random.randint(1, 52)",
        "helpers/main.py": "import demo\n" + SCRIPT,
        "helpers/demo.py": "import random\nif __name__ == '__main__': print(random.randint(1, 52))",
    }
    grades = grade("suits", lay_out(tmp_path, files), platform="none")
    assert [(row.student, row.total, row.out_of) for row in grades] == [
        ("agree", 4, 4),
        ("broken", 0, 0),
        ("differ", 0, 0),
        ("helpers", 4, 4),
    ]
    assert "final.py gets 3 of 4, old.py gets 4 of 4" in grades[2].notes[0]


@pytest.mark.slow
def test_versions_of_a_definition_that_differ_are_not_judged(tmp_path):
    files = {"al/v2.py": SCORE.replace(", 1)", ", 0)"), "al/v1.py": SCORE}
    (row,) = grade("combat", lay_out(tmp_path, files), platform="none")
    assert row.out_of == 0
    assert "v1.py gets 1 of 6, v2.py gets 0 of 6" in row.notes[0]


@pytest.mark.slow
def test_the_latest_attempt_that_holds_the_work_counts(tmp_path):
    files = {
        f"T_better_{FIRST}_a.py": OFF_BY_ONE,
        f"T_better_{SECOND}_b.py": SCRIPT,
        f"T_forgot_{FIRST}_a.py": "import cards\n" + SCRIPT,
        f"T_forgot_{SECOND}_cards.py": "import random\n" + SUIT_OF,
        f"T_packed_{FIRST}_a.py": OFF_BY_ONE,
        f"T_packed_{SECOND}_a.rar": "",
        f"T_worse_{FIRST}_a.py": SCRIPT,
        f"T_worse_{SECOND}_notes.txt": "# I used random.randint(1, 52) for the clubs",
        f"T_worse_{SECOND}_a.py": OFF_BY_ONE,
    }
    grades = grade("suits", lay_out(tmp_path, files))
    assert [(row.id, row.total, row.out_of) for row in grades] == [
        ("better", 4, 4),
        ("forgot", 4, 4),
        ("packed", 0, 0),
        ("worse", 3, 4),
    ]
    assert "may hold the work (a.rar: only a zip can be unpacked)" in grades[2].notes[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "head", "cause"),
    [
        ("a.py", "#" * 20 * 2**20, "larger than 20 MB"),
        ("a.txt", "", "does not end in .py"),
        ("a.py.txt", "Name: Al Lee", "does not end in .py"),
    ],
    ids=["large", "text", "text with a title"],
)
def test_an_earlier_file_does_not_stand_in_for_one_that_cannot_run(tmp_path, name, head, cause):
    files = {
        f"T_al_{FIRST}_a.py": SCRIPT,
        f"T_al_{SECOND}_{name}": f"{head}\n{OFF_BY_ONE}",
        f"T_al_{SECOND}_cards.py": "import random\n" + SUIT_OF,
    }
    (marks,) = grade("suits", lay_out(tmp_path, files))
    assert set(marks.items.values()) == {None} and cause in marks.notes[0]


def test_what_is_left_out_is_named_as_text(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("crabcards.cli.checking.stop_children_on_signals", lambda: None)
    lay_out(tmp_path, {"al_101_9001_essay.pdf": "", "gus\x1b.rar": ""})
    assert main(["grade", "suits", str(tmp_path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["left_out"] == [f"{tmp_path}/gus\x1b.rar"]
    assert main(["grade", "suits", str(tmp_path), "--platform", "canvas"]) == 0
    assert f"\n  {tmp_path}/gus\\x1b.rar\n" in capsys.readouterr().out


def test_one_submission_has_no_platform(tmp_path, capsys):
    results = str(tmp_path / "results.json")
    assert main(["grade", "suits", "in", "--gradescope", results, "--platform", "none"]) == 2
    assert "so it has no --platform" in capsys.readouterr().err


@pytest.mark.slow
def test_a_file_that_cannot_be_run_keeps_an_old_version_from_counting(tmp_path):
    files = {
        "al/old/suits.py": OFF_BY_ONE,
        "al/suits.py.txt": SCRIPT,
        "bo/suits.py": OFF_BY_ONE,
        "bo/suits.rar": "",
        "cy/suits.py": SCRIPT,
        "cy/report.rar": "",
    }
    al, bo, cy = grade("suits", lay_out(tmp_path, files))
    assert [(marks.total, marks.out_of) for marks in (al, bo, cy)] == [(0, 0), (0, 0), (4, 4)]
    assert "suits.py.txt" in al.notes[0] and "suits.rar" in bo.notes[0]


@pytest.mark.parametrize(
    "names",
    [
        "late/ann.py monday/ann.py monday/bob.py",
        "template/suits.py monday/suits.py monday/ann/suits.py monday/bob/suits.py",
    ],
)
def test_one_shared_name_does_not_make_a_student_of_a_section(tmp_path, names):
    with pytest.raises(InputError, match="two ways, since monday"):
        grade("suits", lay_out(tmp_path, dict.fromkeys(names.split(), SCRIPT)))
