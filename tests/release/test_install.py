"""``make test-install``: the package as users get it, in new environments outside the checkout."""

import os
import shutil
import subprocess
import sys
import tarfile

import pytest

from tests.gallery.wrong import PLAIN
from tests.submissions import notebook
from tests.support import EXAMPLE, ROOT, copy_of_folder

pytestmark = pytest.mark.install

EXAMPLES = ROOT / "docs/examples"
PROGRAM = """
from random import Random

from hypothesis.strategies import SearchStrategy

import crabcards as cc
from crabcards.testing import check, splits

split: cc.Split = cc.parse_split("Player 1: 9 2 6 3 1\\nPlayer 2: 5 8 4 7 10")
card: int = split.deck1[0]
rest: cc.Deck = split.deck1[1:]
score: int = cc.compute_score(cc.play(split, max_rounds=100).deck2) + cc.play_recursive(split).score
played: list[tuple[int, int]] = [each.cards for each in cc.rounds(split, recursive=True)]
red, black = cc.Stack.full().shuffled(Random(1)).deal()
names: list[str] = list(red + black)
p_value: float | None = cc.suit_fairness(cc.count_suits()).p_value
deals: SearchStrategy[cc.Split] = splits(max_size=10)


def grade(path: str) -> tuple[str, ...]:
    return check(path)


wrong: str = cc.compute_score(rest)  # type: ignore[assignment]
print(score)
"""


def run(*command, cwd, status=0):
    hidden = {"PYTHONPATH", "ICONTRACT_SLOW"}
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def repository(tmp_path):
    """Commit what a package is built from, as it is in the working tree, to a new repository."""
    copy = tmp_path / "repository"
    for name in "crabcards", "docs", "tests":
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "setup.cfg", "pyproject.toml", "README.rst":
        shutil.copy(ROOT / name, copy)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "-m",
        "Test",
        cwd=copy,
    )
    return copy


@pytest.fixture
def installed(tmp_path):
    """Give a function that runs a program of a new virtual environment."""
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    return lambda name, *rest, **options: run(
        tmp_path / "venv/bin" / name, *rest, cwd=tmp_path, **options
    )


def assert_runs_without_extras(installed):
    assert "score of 306" in installed("crabcards", "combat", EXAMPLE)
    assert "Chi-square" in installed("crabcards", "suits", "--test")
    assert "crabcards[testing]" in installed("crabcards", "check", PLAIN, status=2)
    assert "crabcards[plot]" in installed(
        "crabcards", "combat", EXAMPLE, "--plot", "a.png", status=2
    )
    assert "is complete" in installed("crabcards", "audit", EXAMPLES / "tutorial/round4.py")
    solver = f"{sys.executable} {EXAMPLES / 'solver.py'}"
    assert "whole remaining deck" in installed("crabcards", "check", "--command", solver, status=1)
    assert "hypothesis" not in installed("pip", "list")


def notebook_with_a_magic(folder):
    path = folder / "ada.ipynb"
    path.write_text(notebook(("code", "%time 1"), ("code", PLAIN.read_text())))
    return path


def test_from_git(repository, installed):
    installed("pip", "install", f"git+{repository.as_uri()}")
    assert_runs_without_extras(installed)


def test_the_wheel_alone_and_with_each_extra(repository, installed, tmp_path):
    run(sys.executable, "-m", "build", cwd=repository)
    # setuptools would take the tests that lie right in ``tests/``, without those below them.
    (sdist,) = repository.glob("dist/*.tar.gz")
    with tarfile.open(sdist) as archive:
        assert [
            name for name in archive.getnames() if {"tests", "docs"} & set(name.split("/"))
        ] == []
    (wheel,) = repository.glob("dist/*.whl")
    installed("pip", "install", wheel)
    assert_runs_without_extras(installed)

    installed("pip", "install", f"{wheel}[plot]")
    installed("crabcards", "combat", EXAMPLE, "--plot", "game.svg")
    assert "Player 2" in (tmp_path / "game.svg").read_text()

    installed("pip", "install", f"{wheel}[testing]", "pytest", "mypy")
    packages = installed("pip", "freeze")
    assert "hypothesis==" in packages
    assert "hypothesis==6.137.2" not in packages and "icontract-hypothesis" not in packages
    assert "ipython" not in packages.lower()
    (tmp_path / "program.py").write_text(PROGRAM)
    assert installed("python", "program.py") == "597\n"
    installed("mypy", "--strict", "program.py")
    assert "10/10" in installed("crabcards", "grade", "stack", PLAIN)
    shown = installed("crabcards", "grade", "stack", notebook_with_a_magic(tmp_path))
    assert "0/0" in shown and "install crabcards[notebooks]" in shown
    loaded = "import sys, hypothesis; print({'crabcards', 'icontract'} & set(sys.modules))"
    assert installed("python", "-c", loaded) == "set()\n"
    plugin = "import hypothesis.strategies as s, crabcards as c; s.from_type(c.Deck).validate()"
    installed("python", "-c", plugin + "; import sys; sys.modules['crabcards.samples.strategies']")

    # Our own tests of crabcards.testing, now on the newest Hypothesis and the installed package.
    copy_of_folder(ROOT / "tests", tmp_path / "tests")
    chosen = "test_strategies or right_implementation or smallest"
    assert " passed" in installed(
        "python",
        "-m",
        "pytest",
        "-k",
        chosen,
        "tests/generation/test_strategies.py",
        "tests/exercises/test_gallery.py",
    )


def test_the_extra_notebooks_alone_is_enough_to_grade_one(repository, installed, tmp_path):
    installed("pip", "install", f"{repository}[notebooks]")
    assert "10/10" in installed("crabcards", "grade", "stack", notebook_with_a_magic(tmp_path))


def test_generated_tests_on_the_newest_hypothesis(repository, installed, tmp_path):
    installed("pip", "install", f"{repository}[testing]", "icontract-hypothesis", "pytest")
    assert "hypothesis==6.137.2" not in installed("pip", "freeze")
    # Once this works, plugin/workaround.py no longer needs to prevent it.
    assert "extract_lambda_source" in installed("python", "-c", "import hypothesis", status=1)
    copy_of_folder(ROOT / "tests", tmp_path / "tests")
    names = "right_code", "wrong_code", "no_silence", "under_pytest", "needles", "budget"
    assert " passed" in installed("pytest", *(f"tests/generation/test_{name}.py" for name in names))


def test_generated_tests_in_a_users_own_project(repository, installed, tmp_path):
    run(sys.executable, "-m", "build", "--wheel", cwd=repository)
    (wheel,) = repository.glob("dist/*.whl")
    installed("pip", "install", f"{wheel}[generate]")
    for name in "score.py", "score_tests.py", "tutorial/round4.py", "tutorial/test_round.py":
        shutil.copy(EXAMPLES / name, tmp_path)
    assert "ipython" not in installed("pip", "freeze").lower()
    assert "1 passed" in installed("pytest", "test_round.py")
    assert "deck was Deck([0, 1])" in installed("pytest", "score_tests.py", status=1)
