"""How a deal is written for a solver, and what is copied for it."""

import subprocess
from pathlib import Path

import pytest

from crabcards.solver.input_methods import PUZZLE, InputMethod, Layout, deal_in, layout_of
from crabcards.solver.reporting import reproduction
from crabcards.solver.runner import paths_to_copy
from tests.solver.runs import TRIAL_DEALS, WITH_SUB_GAME
from tests.submissions import lay_out
from tests.support import contents_of


@pytest.mark.parametrize(
    "layout",
    [
        PUZZLE,
        Layout(end=""),
        Layout("Player 1:\r\n", "\r\n\r\nPlayer 2:\r\n", "\r\n\r\n", "\r\n"),
        Layout("\ufeff", "\n", "\n", ","),
        Layout("[[", "], [", "]]", ", "),
    ],
)
def test_a_new_deal_takes_the_layout_of_the_old(layout):
    assert layout_of(layout.write(TRIAL_DEALS[0])).write(WITH_SUB_GAME) == layout.write(
        WITH_SUB_GAME
    )


@pytest.mark.parametrize("text", ["", "1721 979\n366 299", "1 2\n3 4", "Player 1 starts at 4"])
def test_another_days_input_is_no_deal(text):
    assert (deal_in(text), layout_of(text)) == (None, PUZZLE)


@pytest.mark.parametrize(
    ("command", "copied"),
    [
        ("/usr/bin/env solve.py 'unbalanced", []),
        ("python ../src/solve.py --input=../data/22", ["src", "data"]),
        ("PYTHONPATH=../src ../env/bin/python solve.py", ["src", "env"]),
        ("python ../k=v/solve.py", ["k=v"]),
        ("solve --input=../k=v/solve.py --define=data=../data/22", ["k=v", "data"]),
        ("../target/release/solve / ~", ["target/release/solve"]),
    ],
)
def test_the_folders_that_a_command_names_are_copied(tmp_path, monkeypatch, command, copied):
    names = "here/solve.py src/solve.py data/22 env/pyvenv.cfg env/bin/python target/CACHEDIR.TAG"
    lay_out(tmp_path, dict.fromkeys([*names.split(), "target/release/solve", "k=v/solve.py"], ""))
    monkeypatch.chdir(tmp_path / "here")
    assert paths_to_copy(command) == [tmp_path / name for name in ["here", *copied]]


@pytest.mark.parametrize("way", ["stdin", "path", "file", "new file"])
def test_a_failure_can_be_pasted_and_replaces_no_file(tmp_path, monkeypatch, way):
    monkeypatch.chdir(lay_out(tmp_path / "here", {"it's": "mine"}))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    layout = Layout("'%s\\ ", "\r\n", "$HOME", ",")
    input_methods = {
        "stdin": InputMethod("true; cat", layout=layout),
        "path": InputMethod("cat {}", has_path=True, layout=layout),
        "file": InputMethod('cat "it\'s"', files={Path("it's").absolute(): layout}),
        "new file": InputMethod("cat data/22", files={Path("data/22").absolute(): layout}),
    }
    before = contents_of(Path.cwd())
    done = subprocess.run(
        reproduction(input_methods[way], WITH_SUB_GAME), shell=True, capture_output=True
    )
    assert done.stdout.decode() == layout.write(WITH_SUB_GAME)
    assert contents_of(Path.cwd()) == before
