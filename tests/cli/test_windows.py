"""On a stand-in for Windows, each command works or says that it cannot."""

import pytest

from tests.gallery.wrong import PLAIN
from tests.support import EXAMPLE, python

# The other packages are imported first, since they would look for the real Windows.
WINDOWS = """
import os, signal, sys
import asyncio, multiprocessing.connection, psutil, rich.console, {packages}
for name in "fork", "killpg", "wait4", "mkfifo", "sched_getaffinity":
    vars(os).pop(name, None)
for name in "SIGALRM", "SIGHUP", "SIGKILL", "SIGXCPU", "setitimer":
    delattr(signal, name)
sys.modules["resource"] = None
sys.platform = "win32"
"""
MAIN = WINDOWS.format(packages="shutil") + "from crabcards.cli import main; sys.exit(main())"
GENERATED = """
from crabcards.testing import generated_tests
from docs.examples import pot
generated_tests(pot)("Pot.undo")
"""


@pytest.mark.parametrize(
    "arguments",
    [["check", PLAIN], ["check", "--command", "x"], ["grade", "stack", PLAIN], ["audit", PLAIN]],
)
def test_a_command_that_runs_code_says_what_it_needs(arguments):
    done = python("-c", MAIN, *arguments)
    assert done.returncode == 2
    assert done.stderr == f"crabcards: {arguments[0]} needs Linux, macOS or WSL\n"


@pytest.mark.parametrize("arguments", [["combat", EXAMPLE], ["deal"], ["suits", "--test"]])
def test_the_other_commands_work(arguments):
    done = python("-c", MAIN, *arguments)
    assert (done.returncode, done.stderr) == (0, "")


def test_tests_are_generated():
    done = python("-c", WINDOWS.format(packages="hypothesis, pytest") + GENERATED)
    assert "pot.add(2); pot.undo()" in done.stderr
