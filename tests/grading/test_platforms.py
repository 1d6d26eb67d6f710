"""A class's folder becomes one student for each person, or is refused with both readings."""

import shlex

import pytest

from crabcards import InputError
from crabcards.cli.arguments import parse_arguments
from crabcards.exercises.table import ASSIGNMENTS
from crabcards.grading.platforms import READERS
from crabcards.grading.students import find_students
from crabcards.grading.submissions import submission_of
from tests.grading.exports import EXPORTS
from tests.submissions import lay_out, notebook, zipped

WORK = "class Stack:\n    def draw(self, n): return cards\n"
NOON = "attempt_2026-10-01-12-00-00"


@pytest.fixture
def read(tmp_path):
    """Lay out a class, in a folder or a zip, and find its students."""

    def run(files, platform=None, *, is_zipped=False):
        path = zipped(tmp_path / "a.zip", files) if is_zipped else lay_out(tmp_path / "a b", files)
        return find_students([path], ASSIGNMENTS["stack"], tmp_path, platform=platform)

    return run


def rows(roster):
    """Return the files of each student's latest attempt: their own names, by their contents."""
    found = {}
    for student in roster.students:
        last = max(upload.attempt for upload in student.uploads)
        latest = [upload for upload in student.uploads if upload.attempt == last]
        files = submission_of(latest, None).files
        found[student.name, student.id] = {files[one].read_text(): str(one) for one in files}
    return found


def names(roster):
    return [student.name for student in roster.students]


@pytest.mark.parametrize("wrapping", ["", "Downloads/Week 3/"])
@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("export", EXPORTS)
def test_one_row_for_each_student(read, export, is_zipped, wrapping):
    platform = export.split(",")[0]
    files = {wrapping + entry: entry for own in EXPORTS[export].values() for entry in own}
    files |= {"index.html": "", "marks.csv": "", f"{wrapping}gus.rar": ""}
    roster = read(files, "dodona" if platform == "Dodona" else None, is_zipped=is_zipped)
    assert rows(roster) == {
        student: {entry: name for entry, name in own.items() if name}
        for student, own in EXPORTS[export].items()
    }
    assert {student.platform for student in roster.students} == {platform}
    assert sorted(path.name for path in roster.left_out) == ["gus.rar", "marks.csv"]


def test_what_a_zip_leaves_out_is_named_by_its_path_in_the_zip(read, tmp_path):
    roster = read({"in/al_101_9001_a.py": "", "in/gus.rar": ""}, is_zipped=True)
    assert roster.left_out == [tmp_path / "a.zip/in/gus.rar"]


def test_dodonas_table_gives_the_ids(read):
    table = 'filename,id,full_name\n"a/Mo.py",7,Mo\n"a/Mo-1.py",8,Mo\n"../x.py",9,Out\n'
    table += "Al/a/999.py,6,Al\nAl/a/1002.py,6,Al\n"
    files = {"a/Mo.py": "1", "a/Mo-1.py": "2", "Al/a/999.py": "3", "Al/a/1002.py": "4"}
    assert rows(read(files | {"info.csv": table, "a/Unlisted.py": "5"})) == {
        ("Al", "6"): {"4": "a.py"},
        ("Mo (7)", "7"): {"1": "a.py"},
        ("Mo (8)", "8"): {"2": "a.py"},
        ("Unlisted", None): {"5": "Unlisted.py"},
    }


def test_blackboards_receipt_tells_where_the_task_ends(read):
    files = {f"Lab_3_s_1_{NOON}.txt": "Name: Ann (Annie) Lee (s_1)\n", f"Lab_3_s_2_{NOON}_a.py": ""}
    assert [student.id for student in read(files).students] == ["s_1", "s_2"]


def test_work_that_came_by_mail_is_a_student_too(read):
    assert names(read({"leeann_101_9001_stack.py": "", "bob.py": ""})) == ["leeann", "bob"]


@pytest.mark.parametrize(
    "files",
    [
        dict.fromkeys(["hw_3_2_ann.py", "hw_3_2_bob.py"], WORK),
        dict.fromkeys(["ann_2026_10_stack.py", "bob_2026_11_stack.py"], WORK),
        dict.fromkeys(["Ann Lee.py", "Bob Ray.py"], WORK),
        dict.fromkeys(["1001.py", "1002.py"], WORK),
        dict.fromkeys(["ann/My Work.py", "bob/My Work.py"], WORK),
        dict.fromkeys(["Ann Lee/stack.py", "Bob Ray/stack.py", "info.csv"], WORK),
        dict.fromkeys(["ann/stack.py", "ann/stack_v1.py", "bob/stack.py"], WORK),
        {"ann/Part One.py": WORK, "ann/Part Two.py": "", "bob/Part One.py": WORK},
        {"ann/main.py": "import base\n" + WORK, "ann/base.py": WORK},
        {"ann/a.py": WORK, "ann/a.ipynb": notebook(("code", WORK))},
        {"ann/mine.py": WORK, "ann/starter.py": WORK.replace("return cards", "pass")},
    ],
    ids=" ".join,
)
def test_a_plain_folder_keeps_its_meaning(read, tmp_path, files):
    students = read(files).students
    entries = [upload.path for student in students for upload in student.uploads]
    assert sorted(entries) == sorted((tmp_path / "a b").iterdir())
    assert [student.platform for student in students] == [None] * len(entries)


@pytest.mark.parametrize(
    ("files", "as_entries", "paths", "as_groups"),
    [
        (["x/in/al.py", "x/in/bo.py"], "x", "/x/in'", "al bo"),
        (["m/al.py", "m/bo.py", "t/cy.py"], "m t", "'/*", "al bo cy"),
        (["m/al/a.py", "m/bo/a.py", "t/cy/a.py", "di.py"], "di m t", "'/*", "di al bo cy"),
        (["m/al.py", "m/bo.py", "t/al.py", "t/cy.py"], "m t", "'/*", "m/al.py bo t/al.py cy"),
    ],
    ids=["wrapped", "sections", "sections of folders", "namesakes"],
)
def test_each_reading_of_a_refused_folder_can_be_chosen(
    read, tmp_path, files, as_entries, paths, as_groups
):
    files = dict.fromkeys(files, WORK)
    with pytest.raises(InputError, match=r"two ways.*--platform none") as refusal:
        read(files)
    assert names(read(files, "none")) == as_entries.split()
    advice = f"'{tmp_path}/a b{paths}"
    assert advice in str(refusal.value)
    (pattern,) = shlex.split(advice.replace(f"{tmp_path}/", ""))
    groups = sorted(tmp_path.glob(pattern))
    assert names(find_students(groups, ASSIGNMENTS["stack"], tmp_path)) == as_groups.split()


def test_the_work_is_seen_in_zips_notebooks_and_broken_files(read, tmp_path):
    inner = {"al.ipynb": notebook(("code", WORK)), "bo.py": WORK + "def ("}
    with pytest.raises(InputError, match=r"in\.zip has the work in both al\.ipynb and bo\.py"):
        read({"in.zip": zipped(tmp_path / "in.zip", inner).read_bytes()})


@pytest.mark.parametrize(
    ("files", "advice", "platform", "students"),
    [
        (["lab_1_123_al.py", "lab_1_234_bo.py"], "--platform canvas", "canvas", "lab"),
        (["al_1_2_a.py", "bo.py", "cy.py"], "--platform none", "none", "al_1_2_a bo cy"),
        (["al_1_5_a.py", "al_1_5_b.py", "bo_2_6_a.py"], "--platform canvas", "canvas", "al bo"),
        (["stack/Al.py", "stack/Bo.py"], "--platform dodona", "dodona", "Al Bo"),
        (["al_1_5_a.py", "late/bo.py", "late/cy.py"], "--platform canvas", "canvas", "al late"),
    ],
)
def test_what_may_be_an_export_is_settled_by_the_flag(read, files, advice, platform, students):
    files = dict.fromkeys(files, WORK)
    with pytest.raises(InputError, match=f"two ways.*{advice}"):
        read(files)
    assert names(read(files, platform)) == students.split()


def test_a_folder_is_not_read_as_the_export_of_another_platform(read):
    with pytest.raises(InputError, match="nothing in it is named as in an export of Moodle"):
        read({"leeann_101_9001_stack.py": ""}, "moodle")


@pytest.mark.parametrize("name", [name.lower() for name in READERS])
def test_the_flag_has_each_platform(name):
    assert parse_arguments(["grade", "stack", "class", "--platform", name]).platform == name
