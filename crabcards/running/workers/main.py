"""The child interpreter that checks, grades or audits one submission."""

import gc
import os
import pickle
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import icontract

from crabcards import contracts
from crabcards.exercises import job as tasks
from crabcards.reports.outcomes import NotJudged, our_fault
from crabcards.running.boundary import TheyStopped
from crabcards.running.effects import Effect, Guard, guard_to_the_end
from crabcards.running.python.troubles import trouble_of
from crabcards.running.workers.jobs import AuditJob, CheckJob, GradeJob, Job, Scope
from crabcards.running.workers.journal import Activity, Journal
from crabcards.running.workers.messages import Ended


def _task_for(job: Job) -> Callable[[Journal], None]:
    """Import what a job needs, before the submission's own modules can stand in for any of it."""
    match job:
        case CheckJob():
            import_module("crabcards.exercises.conformance.generated")
            return partial(tasks.do_check, job)
        case GradeJob():
            return partial(tasks.do_grade, job)
        case AuditJob():
            from crabcards.audit.job import do_audit

            if job.scope is Scope.ALL:
                # Or icontract-hypothesis would look at each `DBC` class, and crash on some.
                contracts.watch_classes(lambda cls: None)
                import_module("crabcards.generation.requirements")
                import_module("crabcards.audit.general.any_function")
            return partial(do_audit, job)


def _end_at(job: Job, journal: Journal, effect: Effect) -> None:
    """End the worker. Their code must not see the effect fail, or it might be blamed for that."""
    if journal.last_step().activity is Activity.STATEMENT:
        return  # A student's statement at the top level is skipped, and costs no mark.
    cause = str(effect) if isinstance(job, AuditJob) else f"It is not judged, since {effect}"
    if not isinstance(job, GradeJob):
        cause += ". To allow that, add --in-place"
    journal.write(Ended(NotJudged(f"{cause}.")))
    os._exit(0)


def _do(job: Job, journal: Journal, writable: list[Path]) -> None:
    task = _task_for(job)
    gc.freeze()  # Our modules stay to the end, so the collector need not go through them again.
    vars(icontract)["SLOW"] = True  # For the submission's clauses. Ours are attached already.
    sys.dont_write_bytecode = True  # Leave nothing in the submission's folder.
    sys.path[:] = job.import_path
    # A script may well call `clear`, so only an audit is kept from processes and the network.
    only_files = not isinstance(job, AuditJob) or Path("/") in writable
    guard_to_the_end(Guard(writable, only_files, on_effect=partial(_end_at, job, journal)))
    task(journal)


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
        file = job.files[0] if isinstance(job, GradeJob) else job.file
        journal.write(Ended(trouble_of(stop.raised, file)))
    except Exception as error:
        journal.write(Ended(our_fault(error)))
    os._exit(0)  # Do not wait for threads or exit hooks that the file left behind.


if __name__ == "__main__":
    main()
