"""What each learning platform exports becomes one student for each person."""

from pathlib import Path

import pytest
from hypothesis import strategies as st

from crabcards.checker.grading.platforms import by_name, dodona, uploads
from crabcards.checker.grading.students import find_students
from crabcards.testing import generated_tests
from tests.checker.submissions import lay_out, zipped

_NOON = "attempt_2026-10-01-12-00-00"
#: The entries of an export, and for each student the name, the id and the files that count.
#: An entry that counts is followed by its own name, and one that does not by nothing.
EXPORTS = {
    "Canvas": {
        ("leeann", "101"): {
            "leeann_101_9001_stack.py": "stack.py",
            "leeann_101_9002_a_1.py": "a_1.py",
        },
        ("raybob", "102"): {
            "raybob_LATE_102_9003_stack-1.py": "stack.py",
            "raybob_LATE_102_9000_stack.py": "",
            "raybob_LATE_102_9004_part-1.py": "raybob_LATE_102_9004_part-1.py",
            "raybob_LATE_102_9005_part-2.py": "part.py",
        },
        ("slate", "103"): {"slate_103_text.html": "slate_103_text.html"},
    },
    "Canvas, anonymous": {
        ("a1B2c", "a1B2c"): {"anon_a1B2c_9001_stack.py": "stack.py"},
        ("zzzzz", "zzzzz"): {"LATE_anon_zzzzz_9002_stack.py": "stack.py"},
    },
    "Moodle": {
        ("Ann Lee (11)", "11"): {
            "Ann Lee_11_assignsubmission_file/stack.py": "stack.py",
            "Ann Lee_11_assignsubmission_onlinetext/onlinetext.html": "onlinetext.html",
        },
        ("Ann Lee (12)", "12"): {"Ann Lee_12_assignsubmission_file_/stack.py": "stack.py"},
    },
    "Moodle, flat": {
        ("Ann Lee", "11"): {
            "Ann Lee_11_assignsubmission_file_my_stack.py": "my_stack.py",
            "Ann Lee_11_assignsubmission_file___init__.py": "__init__.py",
        },
    },
    "Blackboard": {
        ("a_lee", "a_lee"): {
            f"Task_1_a_lee_{_NOON}_old.py": "",
            f"Task_1_a_lee_{_NOON}.txt": "",
            "Task_1_a_lee_attempt_2026-10-02-09-00-00_stack.py": "stack.py",
        },
        ("bray", "bray"): {f"Task_1_bray_{_NOON}.txt": f"Task_1_bray_{_NOON}.txt"},
    },
    "Brightspace": {
        ("Ann Lee", "101"): {
            "101-555 - Ann Lee - Sep 30, 2026 1159 PM/stack.py": "",
            "101-555 - Ann Lee - Oct 1, 2026 1205 AM/stack.py": "",
            "101-555 - Ann Lee - Oct 1, 2026 1230 PM/stack.py": "",
            "101-555 - Ann Lee - Oct 1, 2026 105 PM/stack.py": "stack.py",
            "101-555 - Ann Lee - Oct 1, 2026 106 PM/remarks.txt": "",
        },
        ("Bob Ray - Jr", "102"): {"102-555 - Bob Ray - Jr - 2 October, 2026 2359 - a.py": "a.py"},
    },
    "Dodona": {
        ("Ann Lee", None): {"stack/Ann Lee.py": "stack.py", "suits/Ann Lee.py": "suits.py"},
        ("Jan van Eck", None): {"stack/Jan van Eck.py": "stack.py"},
        ("Mo", None): {"suits/Mo.py": "suits.py"},
    },
    "Dodona, with all attempts": {
        ("Ann Lee", None): {
            "stack/Ann Lee/999.py": "",
            "stack/Ann Lee/1002.py": "stack.py",
            "suits/Ann Lee/800.py": "suits.py",
        },
        ("Bob Ray", None): {"stack/Bob Ray.py": "stack.py"},
    },
    "Dodona, by student": {
        ("Ann Lee", None): {"Ann Lee/stack/999.py": "", "Ann Lee/stack/1002.py": "stack.py"},
    },
}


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


_ENTRIES = [entry for export in EXPORTS.values() for own in export.values() for entry in own]
_PATHS = st.sampled_from(_ENTRIES).map(lambda entry: Path("/export", entry))
_SOME_PATHS = st.lists(_PATHS, max_size=6, unique=True)
_READERS = "canvas", "moodle", "blackboard", "brightspace"
_UPLOADS = st.builds(
    uploads.Upload,
    _PATHS,
    st.just("Ann"),
    st.none(),
    st.just("a.py"),
    st.integers(0, 2),
    st.sampled_from("ab"),
)
test_by_name = generated_tests(
    by_name,
    strategies={reader: {"entries": _SOME_PATHS} for reader in _READERS},
    skip=["_matching"],
    time_limit=None,
)
test_dodona = generated_tests(
    dodona,
    strategies={
        "by_shape": {"folder": st.just(Path("/export")), "files": _SOME_PATHS},
        "_are_exercises": {"files": _SOME_PATHS},
    },
    skip=["listed_in", "_are_attempts", "_student_of", "_upload"],
    time_limit=None,
)
test_uploads = generated_tests(
    uploads,
    strategies={
        "latest": {"uploads": st.lists(_UPLOADS, max_size=5), "with_code": st.sets(_PATHS)}
    },
    skip=[uploads.Upload],
    time_limit=None,
)
