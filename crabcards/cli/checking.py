"""What the three commands that run other people's code share."""

import secrets
import signal
from argparse import Namespace
from collections.abc import Collection

from crabcards.cli.terminal import BAD_INPUT, DONE, NO_ANSWER
from crabcards.reports.verdicts import Verdict
from crabcards.running.limits import Limits

#: A terminal with fewer columns gets the short headings, with which each table fits 80.
WIDE_TERMINAL = 130


def stop_children_on_signals() -> None:
    """Have a signal to stop unwind as Ctrl-C does, which ends the children too."""
    for name in {"SIGTERM", "SIGHUP"} & set(vars(signal)):
        # The caller may have asked to ignore it, as `nohup` does.
        if signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)


def limits_of(options: Namespace) -> Limits:
    """Return the limits that ``--timeout`` and ``--memory`` set for each child."""
    return Limits(options.timeout, options.memory)


def seed_of(options: Namespace) -> int:
    """Return the value of ``--seed``, or else a random seed that is short enough to type."""
    return secrets.randbelow(10**6) if options.seed is None else int(options.seed)


def status_of(verdicts: Collection[str], good: Collection[str]) -> int:
    """Return the exit status of a check or an audit, which succeeds if all verdicts are good."""
    if set(verdicts) == {Verdict.NOTHING}:
        return BAD_INPUT
    return DONE if set(verdicts) <= set(good) else NO_ANSWER
