"""Reading the user's folders, and the copy in which their files are replaced."""

import pytest

from crabcards.checker.solver import copying
from crabcards.checker.solver.copying import plan_copy
from crabcards.checker.solver.folders import folders_of, missing_files, nearby_files
from crabcards.checker.solver.mirror import Mirror
from tests.checker.submissions import lay_out


@pytest.fixture
def day(tmp_path, monkeypatch):
    files = {
        "day22/solve.py": "open('data/22.txt')",
        "day22/large": "1" * 3000,
        "day22/node_modules/input.txt": "1",
        "inputs/22": "above",
        "lib/cards.py": "",
        "day22/target/classes/22": "built",
        "day22/__pycache__/cards.pyc": "",
        ".secret": "",
    }
    folder = lay_out(tmp_path / "me/aoc/2020", files) / "day22"
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def mirror_for(day, tmp_path):
    (tmp_path / "scratch").mkdir()
    return lambda command: Mirror(command, tmp_path / "scratch/copy", plan_copy(command))


@pytest.fixture
def mirror(mirror_for):
    return mirror_for("python solve.py")


def test_the_folders_of_a_command_are_the_users_own(day):
    command = "/bin/sh solve.py --with=../lib/cards.py node_modules/input.txt > /dev/null"
    assert folders_of(command) == [day, day.parent / "lib"]


def test_nearby_files_are_read_with_those_that_the_source_names_first(day):
    files = nearby_files("python solve.py")
    named = [file.path for file in files if file.is_named_in_source]
    assert named == [day / "data/22.txt", day / "input.txt"] == [file.path for file in files[:2]]
    texts = {file.path.name: (file.text, file.is_own) for file in files}
    assert day / "target/classes/22" in [file.path for file in files]
    assert (texts["large"], texts["22"]) == ((None, True), ("above", False))
    assert not any("node_modules" in file.path.parts for file in files)


def test_only_files_that_are_missing_are_reported_so(day):
    message = "cannot open 'solve.py' or 'data/22' or '../day22/data/22' or '../lib'"
    assert missing_files("python solve.py", message) == [day / "data/22"]


def test_the_copy_has_its_own_files_and_links_to_the_rest(day, mirror):
    mirror.write(day.parent / "inputs/22", "a deal")
    copy = mirror.of(day)
    assert (copy / "../inputs/22").read_text() == "a deal"
    assert (day / "../inputs/22").read_text() == "above"
    assert not (copy / "solve.py").is_symlink() and (copy / "solve.py").is_file()
    assert (copy / "node_modules").is_symlink() and (copy / "../.secret").is_symlink()
    assert not (copy / "__pycache__").exists()


def test_what_a_solver_writes_in_the_copy_reaches_no_file_of_the_users(day, mirror_for, tmp_path):
    far = lay_out(tmp_path / "far", {"notes": "mine", "logs/old": "mine"})
    (day / "empty").mkdir()
    for name in "notes", "logs", "unborn":
        (day / name).symlink_to(far / name)
    before = {path: path.is_file() and path.read_text() for path in tmp_path.rglob("*")}
    copy = mirror_for("python solve.py").working_folder()
    names = "solve.py empty/log ../lib/cards.py target/classes/22 notes logs/old logs/new unborn"
    for name in names.split():
        (copy / name).write_text("changed")
    users = [
        path for path in tmp_path.rglob("*") if not path.is_relative_to(tmp_path / "scratch/copy")
    ]
    assert {path: path.is_file() and path.read_text() for path in users} == before


def test_a_linked_folder_stays_a_copy_when_its_input_is_replaced(day, mirror_for, tmp_path):
    far = lay_out(tmp_path / "far", {"22": "mine", "log": "mine"})
    (day / "linked").symlink_to(far)
    mirror = mirror_for("python solve.py")
    mirror.write(day / "linked/22", "a deal")
    (mirror.of(day) / "linked/log").write_text("changed")
    assert (mirror.of(day) / "linked/22").read_text() == "a deal"
    assert [file.read_text() for file in far.iterdir()] == ["mine", "mine"]


def test_a_solver_behind_a_link_is_copied(day, mirror_for):
    (day.parent / "link").symlink_to("lib")
    copy = mirror_for("python ../link/cards.py").working_folder()
    (copy / "../link/cards.py").write_text("changed")
    assert (day / "../lib/cards.py").read_text() == ""


@pytest.mark.parametrize(
    ("most", "command", "too_large", "in_place"),
    [
        (99, "cargo run", [], False),
        (1, "python solve.py", ["day22"], True),
        (6, "python solve.py", ["target"], False),
        (6, "cargo run", ["target"], True),
    ],
)
def test_what_is_too_large_to_copy(day, monkeypatch, most, command, too_large, in_place):
    monkeypatch.setattr(copying, "MAX_FILES", most)
    plan = plan_copy(command)
    assert ([folder.name for folder in plan.too_large], plan.runs_in_place) == (too_large, in_place)


def test_absolute_paths_in_a_line_lead_into_the_copy(day, mirror, monkeypatch):
    monkeypatch.setenv("LIB", str(day.parent / "lib"))
    line = "/bin/sh {0}/solve.py >{0}/new.log {1}/cards.py {2}/cards.py.missing {3}0"
    expected = line.format(mirror.of(day), mirror.of(day.parent / "lib"), day.parent / "lib", day)
    assert mirror.relocated(line.format(day, "$LIB", day.parent / "lib", day)) == expected


def test_paths_in_the_copy_are_shown_as_relative_ones(day, mirror):
    output = f"no '{mirror.of(day)}/22', '{mirror.of(day)}0/22' or '/aoc/22'"
    assert mirror.with_relative_paths(output) == "no './22', '../day220/22' or '/aoc/22'"
