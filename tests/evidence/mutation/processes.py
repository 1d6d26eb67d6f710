"""Runs jobs in copies of this process. ``CRABCARDS_PROCESSES`` sets how many run at a time."""

import os
import pickle
import resource
import signal
import traceback
from multiprocessing import get_context

from tests.frames import call_with_room


class HarnessError(Exception):
    """A fault of the run itself, which must not count as noticing a mutant."""


def pool():
    """Give a pool with a process for each core, unless the environment asks for another number."""
    wanted = os.environ.get("CRABCARDS_PROCESSES")
    return get_context("fork").Pool(int(wanted) if wanted else None)


def allow(seconds):
    """End this process after so much more CPU time."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def _answer(job):
    try:
        return call_with_room(job)
    except BaseException:
        return HarnessError(traceback.format_exc())


def forked(job, seconds):
    """Give what ``job`` returns in a copy of this process, or None if it uses up its CPU time."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))  # It may grow without end.
            allow(seconds)
            for stream in 1, 2:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            with open(writer, "wb") as pipe:
                pickle.dump(_answer(job), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        written = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == -signal.SIGPROF:
        return None
    if not written:
        raise HarnessError(f"a process ended with status {status}, and gave no answer")
    answer = pickle.loads(written)
    if isinstance(answer, HarnessError):
        raise answer
    return answer
