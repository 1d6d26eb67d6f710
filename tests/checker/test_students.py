"""From what was handed in to the files that are graded. No worker is started here."""

import json
import unicodedata
from functools import partial
from pathlib import Path
from zipfile import ZipInfo

import pytest
from hypothesis import strategies as st

from crabcards import InputError
from crabcards.checker.grading import (
    archives,
    folders,
    notebooks,
    selection,
    sources,
    students,
)
from crabcards.checker.grading.copies import copy_code
from crabcards.checker.grading.selection import Candidate
from crabcards.checker.grading.students import Student, find_students
from crabcards.checker.interface.table import ASSIGNMENTS
from crabcards.testing import generated_tests
from tests.checker.submissions import SUIT_OF, lay_out, notebook, zipped
from tests.support import ROOT

PLAY = "def play(): pass\n"
DECK = "class Deck: pass\n"
SCRIPT = (ROOT / "docs/examples/off_by_one.py").read_text()


def joined(*pieces):
    """Draw text from a few pieces, so that the cases which matter are common."""
    return st.lists(st.sampled_from(pieces), max_size=5).map("".join)


_CODE_PATHS = st.sampled_from(["a.py", "a.ipynb", "a.PY", "x/a.py", "y/x/a.py", "bb.py"]).map(Path)
_NAMES = st.sampled_from(["a", "a.py", "b", "x/a.py (1)"])
_STUDENTS = st.builds(Student, _NAMES, st.tuples(_CODE_PATHS))
_DEFINITIONS = st.frozensets(st.sampled_from(["Deck", "play", "Split"]), max_size=2)
_CELLS = joined("x = (1\n% 2)\n", "%%time\n", "%%sh\n", "if x:\n", "  \n", "  !ls\n", PLAY, "\\\n")
_POSITIONS = st.tuples(st.just("a.py"), st.none() | st.integers(0, 9), st.just(1), st.just(""))

# Without a time limit, no example is tried in a child process first.
_generated = partial(generated_tests, time_limit=None)

test_archives = _generated(
    archives,
    strategies={
        "path_of_entry": {"entry": joined("a", "..", "/", "\\", "C:", "e\u0301").map(ZipInfo)}
    },
    raises={"path_of_entry": InputError},
    skip=["unpack"],
)
test_folders = _generated(
    folders,
    strategies={"handed_in": {"names": st.sets(joined(".", "~$", "_", "venv", ".py"), max_size=5)}},
)
test_sources = _generated(
    sources,
    strategies={
        "importable": {
            "data": st.builds(
                partial(str.encode, errors="replace"),
                joined("\ufeff", "é", "x", "\r\n", "# coding: cp1252\n"),
                st.sampled_from(["utf-8", "utf-16", "cp1252"]),
            )
        },
        "describe_parse_error": {
            "error": st.just(RecursionError()) | st.builds(SyntaxError, st.just("bad"), _POSITIONS)
        },
    },
)
test_notebooks = _generated(
    notebooks,
    strategies={
        "notebook_of": {"cells": st.lists(_CELLS, max_size=3)},
        "_as_python": {"cell": joined("%%writefile ../a.py\n", "%%file /a/b\n", PLAY)},
    },
    skip=[notebooks.Notebook, "_Saved"],
    examples=30,
)
test_students = _generated(
    students,
    strategies={
        "readable": {"name": joined("Zoe\u0308", "\udce9", ".py")},
        "named_apart": {"students": st.lists(_STUDENTS, max_size=6)},
        "replace_shared": {
            "names": st.lists(_NAMES, min_size=3, max_size=3),
            "longer_names": st.just(["first", "second", "third"]),
        },
    },
    skip=["find_students", "_students_in", "students_of", Student],
)
test_selection = _generated(
    selection,
    strategies={
        "_precedence": {"path": _CODE_PATHS},
        "select_files": {
            "candidates": st.lists(
                st.builds(Candidate, _CODE_PATHS, _DEFINITIONS),
                min_size=1,
                max_size=4,
                unique_by=lambda file: file.path,
            )
        },
    },
    skip=[
        Candidate,
        selection.Selection,
        "Selection.notes",
        "shown",
        "candidate_for",
        "scripts_among",
    ],
)


def names_in(paths, scratch, **options):
    return [student.name for student in find_students(paths, scratch, **options)]


def test_each_file_or_folder_of_a_class_is_one_student(tmp_path):
    files = ["bob.py", "Carol.v2/x.py", "Carol.v2/y.py", "al.zip", ".DS_Store", "__MACOSX/._x.py"]
    folder = lay_out(tmp_path / "class", dict.fromkeys(files, ""))
    assert find_students([folder], tmp_path) == [
        Student("al", (folder / "al.zip",)),
        Student("bob", (folder / "bob.py",)),
        Student("Carol.v2", (folder / "Carol.v2",)),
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
        find_students([tmp_path, tmp_path / "nobody"], tmp_path)
    with pytest.raises(InputError, match="there is no submission in"):
        find_students([tmp_path], tmp_path)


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
        find_students([archive], tmp_path)
    with pytest.raises(InputError, match=cause):
        copy_code(Student("al", (archive,)), ASSIGNMENTS["combat"], tmp_path)
    assert list(tmp_path.iterdir()) == [archive]


@pytest.fixture
def copied(tmp_path):
    """Copy one student's files, and give the graded ones by their paths, and the notes."""

    def run(files):
        student = Student("al", (lay_out(tmp_path / "al", files),))
        copy = copy_code(student, ASSIGNMENTS["combat"], tmp_path)
        graded = {str(file.relative_to(copy.top)): file.read_bytes() for file in copy.files}
        return graded, copy.notes

    return run


def test_the_files_that_add_something_are_graded(copied, tmp_path):
    files = {"game.py": PLAY, "game (1).py": PLAY, "lib/deck.py": DECK, "a.py": "", "b.py": "def ("}
    graded, notes = copied(files)
    assert list(graded) == ["game.py", "lib/deck.py"]
    assert notes == [
        "game (1).py defines the same names as game.py, and is not graded",
        "b.py, line 1: invalid syntax",
    ]
    assert (tmp_path / "code/al/a.py").exists()


def test_the_file_that_defines_the_most_is_the_main_one(copied):
    assert list(copied({"a.py": PLAY, "everything.py": PLAY + DECK})[0]) == ["everything.py"]


def test_two_further_files_that_define_the_same_are_not_both_graded(copied):
    graded, notes = copied({"a.py": PLAY, "b.py": DECK, "c.py": DECK})
    assert (list(graded), len(notes)) == (["a.py", "b.py"], 1)


def test_the_file_that_is_filled_in_wins_over_the_starter(copied):
    starter = "class Deck: ...\ndef play(split):\n    'To do.'\n    raise NotImplementedError\n"
    graded, notes = copied({"a.py": starter, "my answer.py": DECK + "def play(s): return s"})
    assert list(graded) == ["my answer.py"]
    assert notes == ["a.py is less filled in than my answer.py, and is not graded"]


def test_of_two_whole_files_the_one_that_is_called_a_draft_loses(copied):
    assert list(copied({"old.py": PLAY, "combat.py": PLAY})[0]) == ["combat.py"]


def test_of_two_whole_files_the_higher_version_wins(copied):
    assert list(copied({"a_v2.py": PLAY, "a_v10.py": PLAY})[0]) == ["a_v10.py"]


def test_a_script_may_get_its_chance_from_a_helper(tmp_path):
    files = {"a.py": SUIT_OF, "dice.py": "import random", "main.py": "from count import *"}
    student = Student("al", (lay_out(tmp_path / "al", files | {"count.py": SCRIPT}),))
    copy = copy_code(student, ASSIGNMENTS["suits"], tmp_path)
    assert [file.name for file in copy.scripts] == ["main.py", "count.py", "dice.py"]


@pytest.mark.parametrize(
    ("declaration", "encoding", "word"),
    [("# coding: cp1251", "cp1251", "Туз"), ("", "utf-8-sig", "Día"), ("", "utf-16", "Día")],
)
def test_python_can_read_the_copy_in_any_encoding(copied, declaration, encoding, word):
    graded, _ = copied({"a.py": f"{declaration}\n{word} = 1\n".encode(encoding)})
    names = {}
    exec(graded["a.py"], names)
    assert names[word] == 1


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
