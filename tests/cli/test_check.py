import json
import signal
import subprocess
import sys
import time

import pytest

from tests.gallery.wrong import PLAIN
from tests.support import USER_ENVIRONMENT, python
from tests.testing.test_check import SUIT_OF, is_running


@pytest.fixture
def check(tmp_path):
    sources = {
        "right.py": SUIT_OF,
        "[bold]wrong.py": SUIT_OF.replace("CDHS", "CDSH"),
        "broken.py": "def play(:",
        "empty.py": "",
    }
    for name, source in sources.items():
        (tmp_path / name).write_text(source)
    return lambda *arguments: python("-m", "crabcards", "check", *arguments, cwd=tmp_path)


@pytest.mark.parametrize(
    ("files", "status"), [(["right.py"], 0), (["right.py", "empty.py"], 1), (["empty.py"], 2)]
)
def test_exit_status(check, files, status):
    assert check(*files).returncode == status


def test_a_class_gets_its_failures_and_a_table(check):
    done = check("broken.py", "[bold]wrong.py", "right.py", "--seed", 5)
    assert 'suit_of breaks "27 to 39 are hearts"' in done.stdout
    assert [line.split() for line in done.stdout.splitlines()[-6:-2]] == [
        ["Checked", "suit_of", "Verdict"],
        ["broken.py", "-", "syntax", "error"],
        ["[bold]wrong.py", "FAIL", "fails"],
        ["right.py", "ok", "conforms"],
    ]
    assert done.stdout.endswith("Conforming: 1 of 3. Repeat this run with --seed 5.\n")


def test_the_table_of_a_full_solution_fits_a_terminal(on_terminal):
    shown = on_terminal("check", PLAIN, "--timeout", 120, NO_COLOR="1")
    assert "0 of 1 files" in shown
    assert all(word in shown for word in ["round", "score", "parse", "Stack", "conforms"])


def test_json_for_graders(check):
    result = json.loads(check("[bold]wrong.py", "--json", "--seed", 5).stdout)
    (report,) = result["reports"]
    assert result["seed"] == 5
    assert list(report) == ["target", "verdict", "checked", "failures", "unguarded"]
    assert list(report["failures"][0]) == [
        "name",
        "clause",
        "input",
        "got",
        "expected",
        "reproduce",
    ]
    assert (report["verdict"], report["checked"]) == ("fails", {"suit_of": "failed"})


def test_a_solvers_deal_is_shown_as_an_input_file(check):
    done = check("--command", "echo 7", "--part", 1)
    assert done.returncode == 1
    assert "input:     Player 1:\n             1\n" in done.stdout


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_stopping_the_checker_stops_the_submission(tmp_path, stop):
    (tmp_path / "hang.py").write_text("import os\nos.mkdir(f'pid{os.getpid()}')\nwhile True: pass")
    command = [sys.executable, "-m", "crabcards", "check", "hang.py"]
    with subprocess.Popen(command, cwd=tmp_path, env=USER_ENVIRONMENT) as checker:
        while not (marks := list(tmp_path.glob("pid*"))) and checker.poll() is None:
            time.sleep(0.05)
        checker.send_signal(stop)
    assert checker.returncode == 130
    assert not is_running(int(marks[0].name.removeprefix("pid")))
