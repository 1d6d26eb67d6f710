import json
import re
import signal
import subprocess
import sys
import time

import pytest

from tests.gallery.wrong import PLAIN
from tests.submissions import SUIT_OF, is_running
from tests.support import USER_ENVIRONMENT, python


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


@pytest.mark.slow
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


@pytest.mark.slow
def test_the_table_of_a_full_solution_fits_a_terminal(on_terminal):
    shown = on_terminal("check", PLAIN, "--timeout", 120, NO_COLOR="1")
    assert "0 of 1 files" in shown
    assert all(word in shown for word in ["round", "score", "parse", "Stack", "conforms"])


def test_json_for_graders(check):
    result = json.loads(check("[bold]wrong.py", "--json", "--seed", 5).stdout)
    (report,) = result["reports"]
    assert result["seed"] == 5
    assert list(report) == [
        "target",
        "verdict",
        "checked",
        "failures",
        "unguarded",
        "diagnosis",
        "notes",
    ]
    assert list(report["failures"][0]) == [
        "name",
        "clause",
        "input",
        "got",
        "expected",
        "reproduce",
    ]
    assert (report["verdict"], report["checked"]) == ("fails", {"suit_of": "failed"})


@pytest.mark.slow
def test_a_solvers_deal_is_shown_as_an_input_file(check):
    done = check("--command", "awk '{ total += $1 } END { print total * $1 }'", "--part", 1)
    assert done.returncode == 1
    assert re.search(r"input:     Player 1:\n {13}\d\n", done.stdout)


@pytest.mark.slow
def test_flags_may_stand_between_the_files(check):
    done = check("right.py", "--strict", "empty.py", "--json", "--", "broken.py")
    assert [each["target"] for each in json.loads(done.stdout)["reports"]] == [
        "right.py",
        "empty.py",
        "broken.py",
    ]
    assert "unrecognized arguments: --bad" in check("right.py", "--bad", "empty.py").stderr


def started(tmp_path, *before):
    """Start a check of a file that waits, and give it with the pid of its worker."""
    (tmp_path / "hang.py").write_text(
        "import os, time\nos.mkdir(f'pid{os.getpid()}')\n"
        f"while not os.path.exists('go'): time.sleep(0.05)\n{SUIT_OF}"
    )
    command = [*before, sys.executable, "-m", "crabcards", "check", "hang.py", "--timeout", "300"]
    command.append("--in-place")  # The file tells us its pid through its folder.
    checker = subprocess.Popen(
        command,
        cwd=tmp_path,
        env=USER_ENVIRONMENT,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    while not (marks := list(tmp_path.glob("pid*"))) and checker.poll() is None:
        time.sleep(0.05)
    return checker, int(marks[0].name.removeprefix("pid"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGTERM, 130), (signal.SIGHUP, 130), (signal.SIGKILL, -9)]
)
def test_stopping_the_checker_stops_the_submission(tmp_path, stop, status):
    checker, worker = started(tmp_path)
    checker.send_signal(stop)
    assert checker.wait() == status
    assert not is_running(worker)


@pytest.mark.slow
def test_nohup_is_honoured(tmp_path):
    checker, _ = started(tmp_path, "nohup")
    checker.send_signal(signal.SIGHUP)
    (tmp_path / "go").touch()
    assert checker.wait() == 0


@pytest.mark.slow
@pytest.mark.parametrize("command", [["check"], ["grade", "stack"]])
def test_a_broken_hypothesis_gets_one_line_with_the_cure(tmp_path, command):
    (tmp_path / "hypothesis.py").write_text("raise AttributeError('extract_lambda_source')")
    done = python("-m", "crabcards", *command, PLAIN, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "pip install hypothesis==6.137.2" in done.stderr
