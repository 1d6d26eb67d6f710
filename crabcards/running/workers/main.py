"""The main program of a worker."""

import gc
import os
import pickle
import sys
from functools import partial
from pathlib import Path

import icontract

from crabcards.reports.outcomes import NotJudged, our_fault
from crabcards.running.boundary import TheyStopped
from crabcards.running.effects import Effect, Guard, guard_to_the_end
from crabcards.running.python.errors import early_end_from
from crabcards.running.workers.jobs import Job
from crabcards.running.workers.journal import Activity, Journal
from crabcards.running.workers.work import Ended


def main() -> None:
    """Do the job in the folder that the first argument names."""
    if not __debug__:
        sys.exit("the checker cannot run under -O")
    folder = Path(sys.argv.pop())
    job, writable = pickle.loads((folder / "job").read_bytes())
    journal = Journal(folder)
    try:
        _do(job, journal, writable)
        journal.write(Ended())
    except TheyStopped as stop:
        journal.write(Ended(early_end_from(stop.raised, job.files[0])))
    except Exception as error:
        journal.write(Ended(our_fault(error)))
    os._exit(0)  # Do not wait for threads or exit hooks that the file left behind.


def _do(job: Job, journal: Journal, writable: list[Path]) -> None:
    job.prepare()
    gc.freeze()  # Our modules stay to the end, so the collector need not go through them again.
    vars(icontract)["SLOW"] = True  # For the user's clauses. Ours are attached already.
    sys.dont_write_bytecode = True  # Leave nothing in the user's folder.
    sys.path[:] = job.import_path
    is_in_place = Path("/") in writable
    only_files = job.may_use_processes_and_network or is_in_place
    guard_to_the_end(Guard(writable, only_files, on_effect=partial(_end_at, job, journal)))
    job.run(journal)


def _end_at(job: Job, journal: Journal, effect: Effect) -> None:
    """End the worker. Their code must not see the effect fail, or it might be blamed for that."""
    if journal.activity is Activity.STATEMENT:
        return  # A student's statement at the top level is skipped, and costs no mark.
    journal.write(Ended(NotJudged(job.explain(effect))))
    os._exit(0)


if __name__ == "__main__":
    main()
