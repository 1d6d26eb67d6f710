"""Runs a child process under limits of time, memory and output, and leaves nothing running.

This is housekeeping and no sandbox: the child has all the rights of the user.

``running`` starts the child and ends it, and ``watching`` reads its output in between. ``limits``
decides when to stop it, ``family`` finds what it started, and ``crashes`` says why it crashed.
"""

from crabcards.checker.process.limits import MEMORY_MB, Limits
from crabcards.checker.process.running import Finished, run

__all__ = ["MEMORY_MB", "Finished", "Limits", "run"]
