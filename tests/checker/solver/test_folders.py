"""Reading the user's folders, and the copy in which their files are replaced."""

import pytest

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
    }
    folder = lay_out(tmp_path / "me/aoc/2020", files) / "day22"
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def mirror(day, tmp_path):
    (tmp_path / "scratch").mkdir()
    return Mirror("python solve.py", tmp_path / "scratch/copy")


def test_the_folders_of_a_command_are_the_users_own(day):
    command = "/bin/sh solve.py --with=../lib/cards.py node_modules/input.txt > /dev/null"
    assert folders_of(command) == [day, day.parent / "lib"]


def test_nearby_files_are_read_with_those_that_the_source_names_first(day):
    files = nearby_files("python solve.py")
    named = [file.path for file in files if file.is_named_in_source]
    assert named == [day / "data/22.txt", day / "input.txt"] == [file.path for file in files[:2]]
    texts = {file.path.name: (file.text, file.is_own) for file in files}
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
    assert (copy / "node_modules").is_symlink() and (copy / "../lib").is_symlink()


def test_absolute_paths_in_a_line_lead_into_the_copy(day, mirror):
    line = "/bin/sh {}/solve.py {}/solve.py.missing"
    assert mirror.relocated(line.format(day, day)) == line.format(mirror.of(day), day)
