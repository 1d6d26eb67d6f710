"""What the three commands that run other people's code share."""

import secrets
import signal
from argparse import Namespace

from icontract import ensure

from crabcards.checker.process import Limits


@ensure(lambda options, result: result.seconds == options.timeout, "The user's limit")
def prepare(options: Namespace) -> Limits:
    """Give the limits for children, and see that a signal to stop ends those too."""
    for name in {"SIGTERM", "SIGHUP"} & set(vars(signal)):
        # Unwind as Ctrl-C does, unless the caller has asked to ignore it, as `nohup` does.
        if signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    return Limits(options.timeout, options.memory)


@ensure(lambda options, result: options.seed in (None, result), "The user's seed, if there is one")
def seed_of(options: Namespace) -> int:
    """Give the seed of this run."""
    return secrets.randbelow(10**6) if options.seed is None else int(options.seed)
