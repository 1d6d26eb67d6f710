import io
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from crabcards.cli import main
from tests.support import USER_ENVIRONMENT


@pytest.fixture
def cli(capsys, monkeypatch, without_replay):
    """Run the command in this process, and return its status, stdout and stderr."""

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        return status, printed.out, printed.err

    return run


@pytest.fixture
def on_terminal():
    """Run the command with a terminal for stdout and stderr, and return what that shows."""

    def run(*arguments, **variables):
        ours, theirs = pty.openpty()
        # Progress shows at once, so that no test depends on the clock.
        code = "from crabcards.cli import main, terminal; terminal.QUIET_SECONDS = 0; main()"
        environment = {
            name: value for name, value in USER_ENVIRONMENT.items() if "COLOR" not in name
        }
        environment |= {"TERM": "xterm", "COLUMNS": "80", "PYTHONIOENCODING": "utf-8", **variables}
        command = [sys.executable, "-c", code, *map(str, arguments)]
        shown = b""
        with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
            os.close(theirs)
            with suppress(OSError):  # On Linux, reading a closed terminal raises.
                while data := os.read(ours, 4096):
                    shown += data
        os.close(ours)
        return shown.decode()

    return run
