"""Starts workers: one for a job, or as many at once as there are cores."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from icontract import ensure

import crabcards
from crabcards.checker import process
from crabcards.checker.process import Limits
from crabcards.checker.worker.jobs import AuditJob, ImportPath, Job
from crabcards.checker.worker.journal import Journal
from crabcards.checker.worker.work import Work, early_end_of, work_of

Task = TypeVar("Task")
Result = TypeVar("Result")

OUR_PACKAGE = Path(crabcards.__file__).resolve().parent
# A solution may print every round of a game, but not this much in one call.
_MAX_OUTPUT = 8 * 2**20


@ensure(lambda result: all(map(os.path.isabs, result)), "No place moves with the present folder")
def import_path(*, with_present_folder: bool) -> ImportPath:
    """Give our own ``sys.path``, for a submission to import from after its own folder."""
    places = [os.path.abspath(place) for place in sys.path]
    was_asked_for = os.getcwd() in os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if with_present_folder or was_asked_for:
        return tuple(places)
    return tuple(place for place in places if place != os.getcwd())


@ensure(lambda result: result["PYTHONOPTIMIZE"] == "", "The caller's settings turn no clause off")
def _environment(job: Job, scratch: str) -> dict[str, str]:
    audits_us = isinstance(job, AuditJob) and job.is_ours
    return os.environ | {
        "ICONTRACT_SLOW": "1" if audits_us else "",
        "PYTHONOPTIMIZE": "",
        "PYTHONIOENCODING": "utf-8:replace",
        "PYTHONPATH": os.pathsep.join([*job.import_path, str(OUR_PACKAGE.parent)]),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "Agg",
        # The plugin icontract-hypothesis breaks the import of many contracted classes.
        "HYPOTHESIS_NO_PLUGINS": "1",
        "HYPOTHESIS_STORAGE_DIRECTORY": scratch,
    }


def work_on(job: Job, limits: Limits, folder: Path | None = None) -> Work:
    """Run a worker in ``folder``, and give what it found, whatever the submission does."""
    with TemporaryDirectory() as scratch, closing(Journal(Path(scratch).resolve())) as journal:
        Path(scratch, "job").write_bytes(pickle.dumps(job))
        finished = process.run(
            [sys.executable, "-P", "-m", "crabcards.checker.worker.main", str(journal.folder)],
            Path(os.devnull),
            replace(
                limits,
                output_bytes=_MAX_OUTPUT,
                progress=journal.progress,
                time_factor=journal.time_factor,
            ),
            _environment(job, scratch),
            folder,
        )
        messages = journal.messages()
        return work_of(messages, early_end_of(messages, journal.last_step(), finished.trouble))


def in_parallel(
    work: Callable[[Task, Limits], Result],
    tasks: Sequence[Task],
    limits: Limits,
    progress: Callable[[int], None],
) -> list[Result]:
    """Do the work on each task, and give the results in order. Ctrl-C ends the children."""
    cancel = threading.Event()
    limits = replace(limits, cancel=cancel)
    # No more children than cores, or they would use up each other's time.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(cores) as pool:
        try:
            futures = [pool.submit(work, task, limits) for task in tasks]
            while pending := wait(futures, timeout=0.2).not_done:
                progress(len(futures) - len(pending))
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]
