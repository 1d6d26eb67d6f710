"""The ``crabcards`` command. Each sub-command lives in the module of its name."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from icontract import ensure

from crabcards.cli.arguments import parse
from crabcards.cli.terminal import BAD_INPUT, complain
from crabcards.errors import InputError

# As a shell reports a command that SIGINT or SIGPIPE ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


@ensure(lambda result: result in (0, 1, BAD_INPUT, INTERRUPTED, PIPE_CLOSED), "An exit status")
def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and give its exit status."""
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            options = parse(argv)
            # Imported late, so that one command does not pay for the libraries of the others.
            status: int = import_module(f"crabcards.cli.{options.name}").run(options)
        finally:
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return PIPE_CLOSED
    except (InputError, ImportError) as error:
        complain(str(error))
    except OSError as error:
        if error.filename is None:
            _drop_output()
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return BAD_INPUT


def _drop_output() -> None:
    """Keep Python from trying again, and failing again, to flush stdout as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
