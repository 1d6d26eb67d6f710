"""The user's code runs in a copy, through which none of their own files can be changed."""

import os
from pathlib import Path

import pytest

from crabcards import InputError
from crabcards.running import folders
from crabcards.running.copies import copy_of
from crabcards.running.limits import Limits
from crabcards.running.processes import process
from crabcards.running.processes.confinement import can_confine
from crabcards.testing import check
from tests.submissions import lay_out
from tests.support import contents_of, python

FILES = {
    "home/.profile": "",
    "home/.cargo/registry": "",
    "home/elsewhere/out/linked.txt": "mine",
    "home/aoc/answers/22.txt": "mine",
    "home/aoc/2020/.answers.json": "mine",
    "home/aoc/2020/22/results.txt": "mine",
    "home/aoc/2020/22/.git/config": "",
    "home/aoc/2020/22/target/CACHEDIR.TAG": "",
    "home/aoc/2020/22/env/pyvenv.cfg": "",
    "home/aoc/2020/22/node_modules/left-pad.js": "",
}
SCORE = """
import os
from pathlib import Path
Deck = list[int]
def compute_score(deck):
    {}
    return sum(place * card for place, card in enumerate(reversed(deck), 1))
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    lay_out(tmp_path, FILES)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "home/aoc/2020/22")
    os.symlink("../../../elsewhere/out", "out")
    return tmp_path / "home"


def test_only_dependencies_are_reached_through_links(home):
    with copy_of([Path.cwd()]) as copy:
        leaving = [path for path in copy.root.rglob("*") if copy.root not in path.resolve().parents]
        assert sorted(path.name for path in leaving) == [".cargo", "env", "node_modules"]
        here = copy.path_of(Path.cwd())
        for name in "results.txt", "out/linked.txt", "../.answers.json", "../../answers/22.txt":
            assert (here / name).read_text() == "mine"
        assert os.listdir(here / ".git") == os.listdir(here / "target") == []
        assert not copy.path_of(home / ".profile").exists()
    assert not copy.scratch.exists()


def test_a_project_that_is_its_own_environment_is_copied(home):
    project = lay_out(home / "project", {"pyvenv.cfg": "", "mine.py": ""})
    with copy_of([project]) as copy:
        assert copy.root in copy.path_of(project / "mine.py").resolve().parents


def test_we_write_into_no_dependency(home):
    with copy_of([Path.cwd()]) as copy, pytest.raises(PermissionError):
        copy.write(copy.path_of(Path("env/pyvenv.cfg")), b"lost")


def test_a_folder_that_is_too_large_is_refused(home, monkeypatch):
    Path("mine.py").write_text(SCORE.format("Path('results.txt').write_text('new')"))
    monkeypatch.setattr(folders, "MAX_FILES", 3)
    with pytest.raises(InputError, match="too large to copy.*--in-place"):
        check("mine.py")
    assert Path("results.txt").read_text() == "mine"


@pytest.mark.skipif(not can_confine(), reason="this system has no Landlock")
def test_a_child_in_any_language_cannot_write_outside_the_copy(home):
    before = contents_of(home)
    line = f"rm -r {home}/elsewhere node_modules/*; echo lost > {home}/.profile"
    line += "; echo kept > results.txt"
    with copy_of([Path.cwd()]) as copy:
        here = copy.path_of(Path.cwd())
        process.run(["sh", "-c", line], Path(os.devnull), Limits(60), {}, here, copy.writable())
        assert (here / "results.txt").read_text() == "kept\n"
    assert contents_of(home) == before
    Path("results.txt").write_text("We ourselves are not confined.")


@pytest.mark.slow
def test_check_runs_a_file_in_a_copy_unless_asked_not_to(home):
    places = "'results.txt', 'out/linked.txt', Path(__file__).parent / '../a', Path.home() / 'a'"
    Path("mine.py").write_text(SCORE.format(f"for name in {places}: Path(name).write_text('new')"))
    before = contents_of(home)
    assert check("mine.py") == ("compute_score",)
    assert contents_of(home) == before
    assert python("-m", "crabcards", "check", "mine.py", "--in-place").returncode == 0
    assert Path("results.txt").read_text() == "new"


@pytest.mark.slow
@pytest.mark.parametrize("command", ["check", "grade combat"])
def test_a_write_to_an_absolute_path_is_stopped_and_not_judged(home, command):
    Path("mine.py").write_text(SCORE.format(f"os.remove('{home}/.profile')"))
    shown = python("-m", "crabcards", *command.split(), "mine.py").stdout
    assert f"not judged, since it would delete '{home}/.profile', at mine.py, line 6" in shown
    assert "breaks" not in shown and (home / ".profile").exists()


@pytest.mark.slow
def test_a_report_names_the_users_own_paths(home):
    Path("mine.py").write_text(SCORE.format("raise KeyError(__file__)"))
    with pytest.raises(AssertionError) as report:
        check(Path("mine.py").absolute())
    assert f"KeyError: '{Path.cwd()}/mine.py'" in str(report.value)
    assert "crabcards-" not in str(report.value)


@pytest.mark.slow
def test_such_a_write_at_a_students_top_level_costs_no_mark(home):
    Path("mine.py").write_text(SCORE.format("") + f"os.remove('{home}/.profile')")
    shown = python("-m", "crabcards", "grade", "combat", "mine.py").stdout
    assert "mine: 1 of 6" in shown and "was skipped" in shown and (home / ".profile").exists()
