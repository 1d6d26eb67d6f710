"""On a stand-in for Windows, each command works or says that it cannot."""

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
COMMANDS = """
from crabcards.cli import main
print([main(arguments) for arguments in {commands}])
"""
GENERATED = """
from crabcards.testing import generated_tests
from docs.examples import pot
generated_tests(pot)("Pot.undo")
"""


def statuses_and_errors_of(*commands):
    words = [list(map(str, command)) for command in commands]
    done = python("-c", WINDOWS.format(packages="shutil") + COMMANDS.format(commands=words))
    return done.stdout.splitlines()[-1], done.stderr.splitlines()


def test_a_command_that_runs_code_says_what_it_needs():
    statuses, errors = statuses_and_errors_of(
        ["check", PLAIN], ["check", "--command", "x"], ["grade", "stack", PLAIN], ["audit", PLAIN]
    )
    assert statuses == "[2, 2, 2, 2]"
    names = "check", "check", "grade", "audit"
    assert errors == [f"crabcards: {name} needs Linux, macOS or WSL" for name in names]


def test_the_other_commands_work():
    statuses, errors = statuses_and_errors_of(["combat", EXAMPLE], ["deal"], ["suits", "--test"])
    assert (statuses, errors) == ("[0, 0, 0]", [])


def test_tests_are_generated():
    done = python("-c", WINDOWS.format(packages="hypothesis, pytest") + GENERATED)
    assert "pot.add(2); pot.undo()" in done.stderr
