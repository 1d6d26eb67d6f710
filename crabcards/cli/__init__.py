"""The ``crabcards`` command: it calls the library or a tool, and prints the result.

``main`` parses the ``arguments``, and calls ``run`` in the module that has the sub-command's name.
``terminal`` is what all of those share, and ``checking`` what those share that run other people's
code. ``trace`` and ``plot`` serve flags of ``combat``.
"""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from crabcards.cli.arguments import parse_arguments
from crabcards.cli.terminal import BAD_INPUT, NO_ANSWER, complain
from crabcards.display import clipped
from crabcards.errors import InputError

# As a shell reports a command that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141
# These run other people's code in a group of processes, under limits that Windows lacks.
_NOT_ON_WINDOWS = "audit", "check", "grade"


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    # A stream is None if the caller has closed it.
    if sys.stdout is None:
        sys.stdout = io.StringIO()
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            options = parse_arguments(argv)
            if sys.platform == "win32" and options.name in _NOT_ON_WINDOWS:
                raise InputError(f"{options.name} needs Linux, macOS or WSL")
            # Imported late, so that one command does not pay for the libraries of the others.
            command = import_module(f"crabcards.cli.{options.name}")
            status: int = command.run(options)
        finally:
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return PIPE_CLOSED
    except InputError as error:
        complain(str(error))
    except ImportError as error:
        if (error.name or "").partition(".")[0] == "crabcards":
            return _report_our_fault(error)
        complain(str(error))  # Another package is missing or broken, which the user can mend.
    except OSError as error:
        if error.filename is None:  # It may be stdout that failed, as on a full disk.
            _drop_output()
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception as error:
        return _report_our_fault(error)
    return BAD_INPUT


def _report_our_fault(error: Exception) -> int:
    """Say that crabcards has broken down, and return the exit status for that."""
    message = clipped(" ".join(str(error).split()), 300)
    complain(f"a fault in crabcards, not in your input: {type(error).__name__}: {message}")
    return NO_ANSWER


def _drop_output() -> None:
    """Keep Python from trying again, and failing again, to flush stdout as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
