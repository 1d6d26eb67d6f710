"""The decisions about a child process, and then real children: small shell lines."""

import os
import signal
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import strategies as st

from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.running import limits
from crabcards.running.colours import without_colours
from crabcards.running.limits import Limits, Usage, exceeded_limit
from crabcards.running.processes import crashes
from crabcards.running.processes.crashes import cause_of_crash
from crabcards.running.processes.family import with_descendants
from crabcards.running.processes.process import run
from crabcards.testing import generated_tests
from tests.submissions import is_running

_LINES = st.lists(
    st.builds(
        "{} {}".format, st.sampled_from(["debug", "Error:", "at", "x" * 2000]), st.integers(1, 6)
    ),
    max_size=20,
)
_STATUSES = st.sampled_from([1, 127, -signal.SIGKILL, -signal.SIGSEGV])

# Without a time limit, no example is tried in a child process first.
test_crashes = generated_tests(
    crashes,
    strategies={"cause_of_crash": {"status": _STATUSES, "stderr": _LINES.map("\n".join)}},
    time_limit=None,
)


@pytest.mark.parametrize(
    ("usage", "early_end"),
    [
        (Usage(1.5, 2000, 2**20), None),
        (Usage(9, 9000, 2**20 + 1), EarlyEnd(Reason.FLOOD, "prints more than 1 MB")),
        (Usage(1.6, 9000, 0), EarlyEnd(Reason.TIMEOUT, "still running after 1.5 seconds")),
        (Usage(0, 2000.5, 0), EarlyEnd(Reason.MEMORY, "uses more than 2,000 MB")),
    ],
)
def test_output_is_blamed_before_time_and_time_before_memory(usage, early_end):
    assert exceeded_limit(usage, Limits(1.5, 2000, 2**20)) == early_end


@pytest.mark.parametrize(
    ("stderr", "quoted"),
    [
        ("", ""),
        (
            "Traceback (most recent call last):\n  x = 1 / 0\n      ~~^~~\nZeroDivisionError: no\n",
            ": x = 1 / 0 | ZeroDivisionError: no",
        ),
        ("TypeError: no\n    at main (a.js:1:1)\n}\n\nNode.js v22.1.0\n", ": TypeError: no"),
        (
            "0\nthread 'main' panicked at a.rs:2\nempty deck\n1\n2\n3\n4\nnote: run with RUST\n",
            ": thread 'main' panicked at a.rs:2 | empty deck | 2 | 3 | 4",
        ),
    ],
    ids=["nothing", "Python", "Node.js", "Rust among debug lines"],
)
def test_the_cause_of_a_crash_is_quoted_without_its_stack_trace(stderr, quoted):
    assert cause_of_crash(1, stderr) == f"ends with exit status 1{quoted}"


def test_a_crash_by_a_signal_is_named():
    assert cause_of_crash(-signal.SIGSEGV, "").startswith("ends with Segmentation fault")


def test_colours_are_taken_out():
    assert without_colours("\x1b[1;31m306\x1b[0m\n\x1b[?25l[0m") == "306\n[0m"


def test_a_descendant_may_have_a_lower_id_than_its_parent():
    assert with_descendants({900}, {2: 5, 5: 900, 7: 1, 900: 1}) == {900, 5, 2}


def test_the_search_for_descendants_ends_on_a_cycle_of_reused_ids():
    assert with_descendants({1, 8}, {1: 2, 2: 1, 3: 4, 4: 3}) == {1, 2, 8}


def shell(line, seconds=60, stdin=Path(os.devnull), folder=None, **more_limits):
    return run(["/bin/sh", "-c", line], stdin, Limits(seconds, **more_limits), os.environ, folder)


def test_a_child_gets_its_input_and_its_folder(tmp_path):
    (tmp_path / "input").write_bytes(b"caf\xe9")
    finished = shell("cat; ls >&2", stdin=tmp_path / "input", folder=tmp_path)
    assert (finished.stdout, finished.stderr) == ("caf\ufffd", "input\n")
    assert finished.early_end is None and finished.read_stdin
    assert not shell("true", stdin=tmp_path / "input").read_stdin


def test_a_bad_status_is_a_crash():
    finished = shell("echo no deck >&2; exit 3")
    assert finished.early_end == EarlyEnd(Reason.CRASH, "ends with exit status 3: no deck")


@pytest.mark.parametrize("line", ["sleep 60", "exec >&- 2>&-; sleep 60"])
def test_a_child_is_stopped_in_time_with_or_without_its_pipes(line):
    finished = shell(line, seconds=0.1)
    assert (finished.early_end.reason, finished.status) == (Reason.TIMEOUT, -signal.SIGKILL)


def test_only_the_end_of_a_flood_is_kept():
    finished = shell("yes", output_bytes=2**20)
    assert finished.early_end.reason is Reason.FLOOD and len(finished.stdout) == 2**16


def test_both_ends_of_a_long_output_are_kept():
    finished = shell("echo first; head -c 40000000 /dev/zero; echo last")
    assert finished.stdout.replace("\0", "") == "first\nlast\n"
    assert len(finished.stdout) < 30_000_000


def test_the_memory_of_a_descendant_counts():
    large = f"'{sys.executable}' -IS -c 'import time; a = b\"x\" * 2**26; time.sleep(60)'"
    assert shell(f"env -i {large}; true", megabytes=50).early_end.reason is Reason.MEMORY


def test_a_cancelled_child_is_stopped():
    cancel = threading.Event()
    cancel.set()
    assert shell("sleep 60", cancel=cancel).status == -signal.SIGKILL


@pytest.mark.parametrize("per_step", [False, True])
def test_a_new_step_restarts_the_clock_only_on_request(per_step):
    # Each call of ``object`` gives a new value, so every poll begins a step.
    finished = shell("sleep 0.3", seconds=0.01, current_step=object, per_step=per_step)
    assert (finished.early_end is None) == per_step


def test_waiting_counts_for_a_tenth_against_processor_time():
    assert (limits.time_used(2, 19), limits.time_used(2, 50)) == (2, 5)
    assert shell("sleep 9", seconds=0.01).early_end.reason is Reason.TIMEOUT
    assert shell("sleep 1.1", seconds=1).early_end is None


def test_a_step_may_have_a_multiple_of_the_limit():
    finished = shell("sleep 0.3", seconds=0.01, per_step=True, time_factor=lambda: 10_000)
    assert finished.early_end is None


def test_a_new_step_restarts_the_count_of_output():
    assert (
        shell("head -c 500000 /dev/zero", output_bytes=2**18, current_step=object).early_end is None
    )


@pytest.mark.parametrize(
    "detached",
    [
        False,
        pytest.param(
            True, marks=pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /proc")
        ),
    ],
)
def test_what_a_child_leaves_running_is_killed_and_not_waited_for(detached):
    spawn = f"subprocess.Popen(['sleep', '60'], start_new_session={detached})"
    command = [sys.executable, "-IS", "-c", f"import subprocess; print({spawn}.pid)"]
    finished = run(command, Path(os.devnull), Limits(30), os.environ)
    assert finished.early_end is None
    assert not is_running(int(finished.stdout))
