"""What each learning platform exports becomes one student for each person."""

import pytest

from crabcards.checker.grading.students import find_students
from tests.checker.exports import EXPORTS
from tests.checker.submissions import lay_out, zipped


def rows(students):
    """Give the files of each student as their contents, which are the entries' names."""
    found = {}
    for student in students:
        files = found[student.name, student.id] = {}
        for path in student.paths:
            for file in path.iterdir() if path.is_dir() else [path]:
                files[file.read_text()] = student.own_names.get(file, file.name)
    return found


@pytest.mark.parametrize("wrapping", ["", "Downloads/Week 3/"])
@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("export", EXPORTS)
def test_one_row_for_each_student(tmp_path, export, is_zipped, wrapping):
    files = {wrapping + entry: entry for own in EXPORTS[export].values() for entry in own}
    files |= {"index.html": "", "marks.csv": ""}
    path = zipped(tmp_path / "a.zip", files) if is_zipped else lay_out(tmp_path / "a", files)
    students = find_students([path], tmp_path)
    assert rows(students) == {
        student: {entry: name for entry, name in own.items() if name}
        for student, own in EXPORTS[export].items()
    }
    assert {student.platform for student in students} == {export.split(",")[0]}
    assert [student.has_earlier_attempts for student in students] == [
        "" in own.values() for own in EXPORTS[export].values()
    ]


def test_dodonas_table_gives_the_ids(tmp_path):
    table = 'filename,id,full_name\n"a/Mo.py",7,Mo\n"a/Mo-1.py",8,Mo\n"../x.py",9,Out\n'
    files = {"in/info.csv": table, "in/a/Mo.py": "1", "in/a/Mo-1.py": "2", "x.py": ""}
    assert rows(find_students([lay_out(tmp_path, files) / "in"], tmp_path)) == {
        ("Mo (7)", "7"): {"1": "a.py"},
        ("Mo (8)", "8"): {"2": "a.py"},
    }


def test_work_that_came_by_mail_is_a_student_too(tmp_path):
    lay_out(tmp_path, {"leeann_101_9001_stack.py": "", "bob.py": ""})
    assert [student.name for student in find_students([tmp_path], tmp_path)] == ["leeann", "bob"]


@pytest.mark.parametrize(
    "files",
    [
        ["hw_3_2_ann.py", "hw_3_2_bob.py"],
        ["ann_2026_10_stack.py", "bob_2026_11_stack.py"],
        ["lab_1_12345_ann.py", "lab_1_23456_bob.py"],
        ["Ann Lee.py", "Bob Ray.py"],
        ["1001.py", "1002.py"],
        ["Lab One/1001.py", "Lab One/1002.py"],
        ["monday/1001.py", "monday/1002.py", "tuesday/1003.py"],
        ["ann/main.py", "ann/helper.py"],
        ["ann/101.py", "ann/102.py", "bob/101.py"],
        ["ann/My Work.py", "bob/My Work.py"],
        ["ann/Card Stack.py", "ann/Suit Count.py", "bob/Card Stack.py", "bob/Suit Count.py"],
        ["Ann Lee/stack.py", "Bob Ray/stack.py", "info.csv"],
    ],
    ids=" ".join,
)
def test_a_plain_folder_keeps_its_meaning(tmp_path, files):
    students = find_students([lay_out(tmp_path, dict.fromkeys(files, ""))], tmp_path)
    assert {student.paths for student in students} == {(path,) for path in tmp_path.iterdir()}
    assert {student.platform for student in students} == {None}
