"""From what was handed in to the files that are graded. No worker is started here."""

import json
import unicodedata
from functools import partial
from pathlib import Path
from zipfile import ZipInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crabcards import InputError
from crabcards.exercises.table import ASSIGNMENTS
from crabcards.grading import archives, candidates, listing, notebooks, students
from crabcards.grading.attempts import submissions_to_try
from crabcards.grading.candidates import Candidate
from crabcards.grading.choices import choices_in
from crabcards.grading.rosters import student_for
from crabcards.grading.students import find_students
from crabcards.grading.submissions import submission_of
from crabcards.grading.uploads import Student, Upload
from crabcards.grading.workspace import workspace_for
from crabcards.running.copies import Copy
from crabcards.testing import generated_tests
from tests.submissions import SUIT_OF, lay_out, notebook, zipped
from tests.support import ROOT

COMBAT = ASSIGNMENTS["combat"]
PLAY = "def play(): return winner\n"
DECK = "class Deck: pass\n"
SCRIPT = (ROOT / "docs/examples/off_by_one.py").read_text()


def joined(*pieces):
    """Draw text from a few pieces, so that the cases which matter are common."""
    return st.lists(st.sampled_from(pieces), max_size=5).map("".join)


_CODE_PATHS = st.sampled_from(["a.py", "a.ipynb", "a.PY", "x/a.py", "y/x/a.py", "bb.py"]).map(Path)
_NAMES = st.sampled_from(["a", "a.py", "b", "x/a.py (1)"])
_STUDENTS = st.builds(Student, _NAMES, st.tuples(st.builds(Upload, _CODE_PATHS, _NAMES)))
_DEFINITIONS = st.frozensets(st.sampled_from(["Deck", "play", "Split"]), max_size=2)
_CELLS = joined("x = (1\n% 2)\n", "%%time\n", "%%sh\n", "if x:\n", "  \n", "  !ls\n", PLAY, "\\\n")
_FUNCTIONS = st.frozensets(st.sampled_from(["play", "__len__"]))

# Without a time limit, no example is tried in a child process first.
_generated = partial(generated_tests, time_limit=None)

test_archives = _generated(
    archives,
    strategies={
        "path_of_entry": {"entry": joined("a", "..", "/", "\\", "C:", "e\u0301").map(ZipInfo)}
    },
    raises={"path_of_entry": InputError},
)
test_listing = _generated(
    listing,
    strategies={
        "handed_in": {"names": st.sets(joined(".", "~$", "_", "venv", ".py"), max_size=5)},
        "readable": {"name": joined("Zoe\u0308", "\udce9", ".py")},
    },
)
test_students = _generated(
    students, strategies={"named_apart": {"students": st.lists(_STUDENTS, max_size=6)}}
)
test_candidates = _generated(
    candidates,
    strategies={
        "choices_among": {
            "candidates": st.lists(
                st.builds(Candidate, _CODE_PATHS, _DEFINITIONS, _FUNCTIONS, _FUNCTIONS),
                min_size=1,
                max_size=4,
                unique_by=lambda file: file.path,
            )
        },
    },
)


def names_in(paths, scratch, **options):
    return [student.name for student in find_students(paths, COMBAT, scratch, **options).students]


def choices_for(path, scratch, assignment=COMBAT):
    submission = submission_of(student_for(path).uploads, scratch)
    workspace = workspace_for(submission, Copy(scratch, scratch / "copy", []), "al")
    return choices_in(workspace, assignment)


def test_each_file_or_folder_of_a_class_is_one_student(tmp_path):
    files = ["bob.py", "Carol.v2/x.py", "Carol.v2/y.py", "al.zip", ".DS_Store", "__MACOSX/._x.py"]
    folder = lay_out(tmp_path / "class", dict.fromkeys(files, ""))
    found = find_students([folder], COMBAT, tmp_path).students
    assert [(student.name, [upload.path for upload in student.uploads]) for student in found] == [
        ("al", [folder / "al.zip"]),
        ("bob", [folder / "bob.py"]),
        ("Carol.v2", [folder / "Carol.v2"]),
    ]
    assert names_in([folder, folder / "bob.py"], tmp_path, as_one=True) == ["class"]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["Week 3/al.py", "Week 3/bob/x.py"], ["al", "bob"]),
        (["Zoe\u0308_17_assignsubmission_file_/x.py"], ["Zo\u00eb"]),
        (["al\\x.py", "bob\\"], ["al", "bob"]),
    ],
    ids=["a zipped folder", "one student from Moodle", "from Windows"],
)
def test_the_students_of_an_archive(tmp_path, files, names):
    assert names_in([zipped(tmp_path / "class.zip", dict.fromkeys(files, ""))], tmp_path) == names


def test_a_name_in_utf_8_is_read_as_that_without_its_flag():
    name = unicodedata.normalize("NFD", "Zoë").encode().decode("cp437")
    assert archives.path_of_entry(ZipInfo(name)) == Path("Zo\u00eb")


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (
            ["a/main.py", "b/main.py", "c.py", "c.ipynb", "d.py"],
            ["a/main.py", "b/main.py", "c.py", "c.ipynb", "d"],
        ),
        (["1/a/main.py", "2/a/main.py"], ["a/main.py (1)", "a/main.py (2)"]),
        (
            ["1/a/main", "2/a/main", "a/main (1)", "b/main (1)"],
            ["a/main (1) (1)", "a/main (2)", "a/main (1) (3)", "b/main (1)"],
        ),
    ],
)
def test_students_of_one_name_are_told_apart(tmp_path, files, names):
    lay_out(tmp_path, dict.fromkeys(files, ""))
    assert names_in([tmp_path / file for file in files], tmp_path) == names


def test_a_missing_path_and_an_empty_class_are_refused(tmp_path):
    with pytest.raises(InputError, match="nobody: no such file or folder"):
        names_in([tmp_path, tmp_path / "nobody"], tmp_path)
    with pytest.raises(InputError, match="there is no submission in"):
        names_in([tmp_path], tmp_path)


@pytest.mark.parametrize("other", ["", "al.py"])
def test_no_file_is_graded_twice(tmp_path, other):
    lay_out(tmp_path, {"al.py": ""})
    with pytest.raises(InputError, match="given twice, or lies within"):
        names_in([tmp_path / other, tmp_path / "al.py"], tmp_path)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"ok.py": "", "../out.py": "x"}, "points outside"),
        ({"/out.py": "x"}, "points outside"),
        ({"a\\..\\..\\out.py": "x"}, "points outside"),
        ({"big.py": bytes(101 * 2**20)}, "more than 100 MB"),
    ],
    ids=["upwards", "absolute", "with backslashes", "too large"],
)
def test_a_bad_archive_is_refused_as_a_class_and_as_a_submission(tmp_path, files, cause):
    archive = zipped(tmp_path / "class.zip", files)
    with pytest.raises(InputError, match=f"class.zip: .*{cause}"):
        names_in([archive], tmp_path)
    with pytest.raises(InputError, match=cause):
        choices_for(archive, tmp_path)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [archive]


@pytest.fixture
def copied(tmp_path):
    """Copy one student's files, and give the graded ones by their paths, and the notes."""

    def run(files):
        _, (choice,) = choices_for(lay_out(tmp_path / "al", files), tmp_path)
        top = tmp_path / "copy/handed in/al"
        graded = {str(file.relative_to(top)): file.read_bytes() for file in choice.files}
        return graded, choice.notes

    return run


def test_the_files_that_add_something_are_graded(copied, tmp_path):
    graded, notes = copied({"game.py": PLAY, "lib/deck.py": DECK, "a.py": "", "b.py": "def ("})
    assert list(graded) == ["game.py", "lib/deck.py"]
    assert notes == ["b.py, line 1: invalid syntax"]
    assert (tmp_path / "copy/handed in/al/a.py").exists()


@pytest.mark.parametrize(
    ("files", "choices"),
    [
        ({"old.py": PLAY, "final.py": PLAY}, ["final.py", "old.py"]),
        ({"a.py": PLAY, "all.py": PLAY + DECK}, ["all.py", "a.py with all.py"]),
        ({"a.py": PLAY, "b.py": DECK, "c.py": DECK}, ["a.py with b.py", "c.py with a.py"]),
    ],
)
def test_each_file_that_defines_a_name_is_a_choice(tmp_path, files, choices):
    _, as_definitions = choices_for(lay_out(tmp_path / "al", files), tmp_path)
    assert [choice.name for choice in as_definitions] == choices


def test_the_file_that_is_filled_in_wins_over_the_starter(copied):
    starter = "class Deck: ...\ndef play(split):\n    'To do.'\n    raise NotImplementedError\n"
    graded, notes = copied({"a.py": starter, "my answer.py": DECK + "def play(s): return s"})
    assert list(graded) == ["my answer.py"]
    assert notes == ["a.py has stubs that another file fills in, and is not graded"]


@pytest.mark.parametrize(
    ("attempts", "tried"),
    [
        ([{"a.py": PLAY + "#1"}, {"b.py": PLAY}], [{"b.py": PLAY}]),
        ([{"a.py": PLAY}, {"a.py": "x = 1"}], [{"a.py": PLAY}]),
        ([{"a.py": PLAY}, {"a.py": "def play(): pass"}], [{"a.py": PLAY}]),
        ([{"a.py": PLAY}, {"a.py": "def play(:"}], [{"a.py": "def play(:"}]),
        ([{"a.py": PLAY + DECK}, {"a.py": PLAY}], [{"a.py": PLAY}]),
        ([{"a.py": PLAY, "b.py": "1"}, {"b.py": "2"}], [{"a.py": PLAY, "b.py": "2"}]),
        ([{"a.py": PLAY}, {"b.py": DECK}], [{"b.py": DECK}, {"a.py": PLAY, "b.py": DECK}]),
        ([{"a.txt": ""}, {"b.txt": ""}], [{"a.txt": "", "b.txt": ""}]),
    ],
    ids=["renamed", "no work", "stubs", "broken", "less", "a helper", "a part", "never any work"],
)
def test_the_attempts_are_added_from_the_latest(tmp_path, attempts, tried):
    uploads = [
        Upload(lay_out(tmp_path / str(number), files), "al", attempt=number)
        for number, files in enumerate(attempts)
    ]
    assert [
        {str(place): file.read_text() for place, file in submission.files.items()}
        for submission in submissions_to_try(Student("al", tuple(uploads)), COMBAT, tmp_path)
    ] == tried


def test_a_script_may_get_its_chance_from_a_helper(tmp_path):
    files = {"a.py": SUIT_OF, "dice.py": "import random", "main.py": "from count import *"}
    folder = lay_out(tmp_path / "al", files | {"count.py": SCRIPT})
    as_scripts, _ = choices_for(folder, tmp_path, ASSIGNMENTS["suits"])
    assert [[file.name for file in choice.scripts] for choice in as_scripts] == [
        ["count.py", "main.py"],
        ["main.py", "count.py"],
    ]


@pytest.mark.parametrize(
    ("declaration", "encoding", "word"),
    [("# coding: cp1251", "cp1251", "Туз"), ("", "utf-8-sig", "Día"), ("", "utf-16", "Día")],
)
def test_python_can_read_the_copy_in_any_encoding(copied, declaration, encoding, word):
    graded, _ = copied({"a.py": f"{declaration}\n{word} = 1\n".encode(encoding)})
    names = {}
    exec(graded["a.py"], names)
    assert names[word] == 1


@settings(max_examples=30, deadline=None)
@given(st.lists(_CELLS, max_size=3))
def test_each_cell_keeps_its_number_whatever_is_in_the_others(cells):
    assert notebooks.notebook_of([*cells, DECK]).cells[len(cells)] == DECK


def test_a_notebook_becomes_its_cells_in_plain_python(copied):
    cells = notebook(
        ("markdown", "x = 0"),
        ("code", "here = !pwd"),
        ("code", "%%bash\nls"),
        ("code", "def ("),
        ("code", "%%capture\n%%time\n" + PLAY),
        ("code", "%%writefile src/deck.py\n" + DECK),
    )
    graded, notes = copied({"a.ipynb": cells})
    shell = "here = get_ipython().getoutput('pwd')\n"
    assert [cell.strip() for cell in json.loads(graded["a.ipynb.cells"])] == [
        *["", shell.strip(), "", ""],
        *[PLAY.strip(), ""],
    ]
    assert graded["src/deck.py"] == DECK.encode()
    assert notes == ["a.ipynb, cell 4 was skipped: line 1: invalid syntax"]


@pytest.mark.parametrize(("name", "path"), [("../a.py", "a.py"), ("/x/a.py", "a.py")])
def test_a_cell_writes_only_below_its_notebook(name, path):
    cells = [f"%%writefile {name}\n{PLAY}", f"%%file -a {name}\n{DECK}"]
    assert notebooks.notebook_of(cells).files == {Path(path): PLAY + DECK}


def test_an_archive_neither_hides_nor_spoils_the_files_beside_it(copied, tmp_path):
    archive = zipped(tmp_path / "a.zip", {"game.py": DECK}).read_bytes()
    graded, notes = copied({"game.py": PLAY, "old.zip": archive, "bad.zip": "no zip"})
    assert graded == {"game.py": PLAY.encode(), "again/game.py": DECK.encode()}
    assert notes == ["bad.zip: it cannot be unpacked: File is not a zip file"]


def test_archives_are_opened_two_deep(copied, tmp_path):
    def archive(files):
        return zipped(tmp_path / "archive.zip", files).read_bytes()

    third = archive({"deck.py": DECK})
    second = archive({"game.py": PLAY, "third.zip": third})
    assert list(copied({"in/first.zip": archive({"second.zip": second})})[0]) == ["in/game.py"]


def test_only_a_students_own_folder_may_be_a_link(copied, tmp_path):
    lay_out(tmp_path, {"real/game.py": PLAY, "other/deck.py": DECK})
    (tmp_path / "al").symlink_to(tmp_path / "real")
    (tmp_path / "real/link").symlink_to(tmp_path / "other")
    assert list(copied({})[0]) == ["game.py"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"essay.pdf": "%PDF"}, "it has no .py or .ipynb file"),
        ({"a.py": "\ndef (", "b.py": "import a"}, "a.py, line 2: invalid syntax"),
        (
            {"a.ipynb": json.dumps({"cells": [{}]})},
            "a.ipynb: it is not a notebook that can be read",
        ),
        ({"a.zip": "no zip"}, "a.zip: it cannot be unpacked: File is not a zip file"),
        ({f"{number}.py": "" for number in range(201)}, "it has more than 200 Python files"),
    ],
    ids=["no code", "a syntax error", "a bad notebook", "a bad archive", "too many files"],
)
def test_a_submission_with_nothing_to_grade_says_why(copied, files, cause):
    with pytest.raises(InputError) as caught:
        copied(files)
    assert str(caught.value) == cause
