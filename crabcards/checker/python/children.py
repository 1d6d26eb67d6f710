"""Starts workers: one for a job, or as many at once as there are cores."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from icontract import ensure, invariant

import crabcards
from crabcards.checker import process
from crabcards.checker.process import Limits
from crabcards.checker.python.journal import Entry, Event, Job, Journal, Task
from crabcards.checker.reports import Failure, Trouble, Verdict
from crabcards.contracts import WHEN_BUILT

Item = TypeVar("Item")
Result = TypeVar("Result")

# A solution may print every round of a game, but not this much in one call.
_MAX_OUTPUT = 8 * 2**20
_HOME = Path(crabcards.__file__).resolve().parent


@invariant(
    lambda self: (self.ending is None) == any(each.event is Event.DONE for each in self.entries),
    "It is done, or it says how it ended",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Work:
    """What a worker wrote down, and how it ended if that was early."""

    entries: list[Entry]
    ending: tuple[Verdict, Failure] | None

    @ensure(lambda self, result: len(result) <= len(self.entries), "Some of the entries")
    def of(self, event: Event) -> dict[Any, Any]:
        """Give the last detail for each name that has this event."""
        return {each.name: each.detail for each in self.entries if each.event is event}

    @ensure(lambda result: len(set(result)) == len(result), "Each once")
    def texts(self, *events: Event) -> list[str]:
        """Give what these events say, with the name in front for an unguarded call."""
        said = (each for each in self.entries if each.event in events)
        return list(
            dict.fromkeys(
                f"{e.name}: {e.detail}" if e.event is Event.UNGUARDED else str(e.detail)
                for e in said
            )
        )


@ensure(lambda result: "" not in result, "No entry that moves with the folder")
def import_path(*, with_present_folder: bool) -> tuple[str, ...]:
    """Give our own ``sys.path``, for a submission to import from after its own folder."""
    asked = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    paths = [os.path.abspath(each) for each in sys.path]
    return tuple(
        each for each in paths if with_present_folder or each != os.getcwd() or each in asked
    )


@ensure(lambda job, result: job.task is Task.AUDIT or not result.of(Event.AUDITED), "Of that task")
def work_on(job: Job, limits: Limits, folder: Path | None = None) -> Work:
    """Run a worker in ``folder``, whatever the submission does."""
    with TemporaryDirectory() as scratch, closing(Journal(Path(scratch).resolve())) as journal:
        Path(scratch, "job").write_bytes(pickle.dumps(job))
        audits_us = job.task is Task.AUDIT and job.files[0].resolve().is_relative_to(_HOME)
        environment = os.environ | {
            "ICONTRACT_SLOW": "1" * audits_us,
            "PYTHONOPTIMIZE": "",
            "PYTHONIOENCODING": "utf-8:replace",
            "PYTHONPATH": os.pathsep.join([*job.import_path, str(_HOME.parent)]),
            "PYTHONHASHSEED": "0",
            "MPLBACKEND": "Agg",
            # The plugin icontract-hypothesis breaks the import of many contracted classes.
            "HYPOTHESIS_NO_PLUGINS": "1",
            "HYPOTHESIS_STORAGE_DIRECTORY": scratch,
        }
        finished = process.run(
            [sys.executable, "-P", "-m", "crabcards.checker.python.worker", str(journal.folder)],
            Path(os.devnull),
            replace(
                limits,
                output_bytes=_MAX_OUTPUT,
                progress=journal.step,
                per_step=job.task is Task.GRADE,
            ),
            environment,
            folder,
        )
        entries = journal.entries()
        if any(each.event is Event.DONE for each in entries):
            return Work(entries, None)
        stopped = (each.detail for each in entries if isinstance(each.detail, Trouble))
        trouble = next(stopped, finished.trouble) or Trouble(Verdict.EXIT, "ends the process")
        return Work(entries, (trouble.verdict, journal.failure(trouble)))


@ensure(lambda items, result: len(result) == len(items), "One for each, in order")
def in_parallel(
    work: Callable[[Item, Limits], Result],
    items: Sequence[Item],
    limits: Limits,
    progress: Callable[[int], None],
) -> list[Result]:
    """Do the work on each item. Leaving early, as by Ctrl-C, ends the children."""
    limits = replace(limits, cancel=(cancel := threading.Event()))
    # No more children than cores, or they would use up each other's time.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(cores) as pool:
        try:
            jobs = [pool.submit(work, item, limits) for item in items]
            while pending := wait(jobs, timeout=0.2).not_done:
                progress(len(jobs) - len(pending))
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
    return [job.result() for job in jobs]
