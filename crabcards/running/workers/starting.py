"""Starts workers: one for a job, or as many at once as there are cores."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import is_dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from crabcards.reports.outcomes import OUR_PACKAGE
from crabcards.running.copies import Copy
from crabcards.running.folders import is_installed, own_files
from crabcards.running.limits import MEGABYTE, Limits
from crabcards.running.processes import process
from crabcards.running.workers.jobs import ImportPath, Job
from crabcards.running.workers.journal import Journal
from crabcards.running.workers.work import Work, work_of

Task = TypeVar("Task")
Result = TypeVar("Result")
SomeJob = TypeVar("SomeJob", bound=Job)

# A solution may print every round of a game, but not this much in one call.
_MAX_OUTPUT = 8 * MEGABYTE


def import_path(*, with_present_folder: bool) -> ImportPath:
    """Return our own ``sys.path``, for a submission to import from after its own folder."""
    places = [os.path.abspath(place) for place in sys.path]
    was_asked_for = os.getcwd() in os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if with_present_folder or was_asked_for:
        return tuple(places)
    return tuple(place for place in places if place != os.getcwd())


def folders_around(file: Path) -> list[Path]:
    """Return the folder or package of a file, and the present folder if the file lies in that."""
    folder = file.parent.resolve()
    while (folder / "__init__.py").is_file() and (folder.parent / "__init__.py").is_file():
        folder = folder.parent
    return [folder, Path.cwd()] if folder.is_relative_to(Path.cwd()) else [folder]


def refuse_too_large(files: Sequence[Path]) -> None:
    """Raise ``InputError`` if the folders around some file cannot be copied."""
    for folders in dict.fromkeys(tuple(folders_around(file)) for file in files):
        own_files(folders)


def moved_into(copy: Copy, job: SomeJob) -> SomeJob:
    """Return the job with the copies of its files, and of the folders that it may import from."""
    files = []
    for file in job.files:
        real = file.parent.resolve() / file.name
        # The copy has the present folder too, so a relative path stays one.
        files.append(copy.path_of(real) if file.is_absolute() else Path(os.path.relpath(real)))
    places = []
    for place in map(Path, job.import_path):
        is_copied = any(map(place.is_relative_to, copy.originals)) and not is_installed(place)
        places.append(str(copy.path_of(place) if is_copied else place))
    return replace(job, files=tuple(files), import_path=tuple(places))


def _environment(job: Job, copy: Copy, scratch: str) -> dict[str, str]:
    # The worker imports crabcards itself from where we did.
    real_places = map(copy.with_real_paths, job.import_path)
    return copy.environment() | {
        "ICONTRACT_SLOW": "1" if job.needs_our_slow_clauses else "",
        # The caller's settings must turn no clause off.
        "PYTHONOPTIMIZE": "",
        "PYTHONIOENCODING": "utf-8:replace",
        "PYTHONPATH": os.pathsep.join([*real_places, str(OUR_PACKAGE.parent)]),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "Agg",
        # The plugin icontract-hypothesis breaks the import of many contracted classes.
        "HYPOTHESIS_NO_PLUGINS": "1",
        "HYPOTHESIS_STORAGE_DIRECTORY": scratch,
    }


def work_on(job: Job, limits: Limits, copy: Copy, folder: Path | None = None) -> Work:
    """Run a worker in the copy, and return what it found, whatever the submission does.

    :param folder: where it starts. By default, that is the copy of the present folder.
    """
    with (
        TemporaryDirectory(dir=copy.scratch) as scratch,
        closing(Journal(Path(scratch))) as journal,
    ):
        Path(scratch, "job").write_bytes(pickle.dumps((job, copy.writable())))
        finished = process.run(
            [sys.executable, "-P", "-m", "crabcards.running.workers.main", str(journal.folder)],
            Path(os.devnull),
            replace(
                limits,
                output_bytes=_MAX_OUTPUT,
                current_step=journal.progress,
                time_factor=journal.time_factor,
            ),
            _environment(job, copy, scratch),
            folder or copy.path_of(Path.cwd()),
            [Path("/")] if job.may_write_anywhere else copy.writable(),
        )
        work = work_of(journal.messages(), journal.last_step(), finished.early_end)
    result: Work = _with_real_paths(copy, work)
    return result


def _with_real_paths(copy: Copy, value: Any) -> Any:
    """Turn the copy's paths into the user's own, in each text that ``value`` holds."""
    if type(value) is str:
        return copy.with_real_paths(value)
    if type(value) in (list, tuple):
        return type(value)(_with_real_paths(copy, item) for item in value)
    if type(value) is dict:
        return {key: _with_real_paths(copy, item) for key, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **_with_real_paths(copy, vars(value)))
    return value


def in_parallel(
    work: Callable[[Task, Limits], Result],
    tasks: Sequence[Task],
    limits: Limits,
    progress: Callable[[int], None],
) -> list[Result]:
    """Call ``work`` on each task, and return the results in order. Ctrl-C ends the children."""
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
