"""The child interpreter that checks, grades or audits one submission."""

import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path

import icontract
from icontract import ensure, invariant, require

import crabcards
from crabcards.checker.python import audits, loading, scripts
from crabcards.checker.python.examiner import Examiner
from crabcards.checker.python.journal import SCRIPT, Event, Job, Journal, Task
from crabcards.checker.python.loading import Source
from crabcards.checker.python.submission import Submission
from crabcards.checker.reports import Failure
from crabcards.contracts import WHEN_BUILT


@invariant(
    lambda self: len(self.sources) == len(self.job.files),
    "A source for each file",
    check_on=WHEN_BUILT,
)
class _Worker:
    @require(
        lambda job: all(file.is_file() for file in job.files), "The files are there", enabled=True
    )
    def __init__(self, job: Job, journal: Journal) -> None:
        self.job, self.journal = job, journal
        guard = self._leniently if job.task is Task.GRADE else None
        self.sources = [Source(file, guard) for file in job.files]

    @require(lambda place: ", line " in place, "A statement's place", enabled=True)
    def _leniently(self, place: str, run: Callable[[], None]) -> None:
        """Run a top-level statement, and go on without it if it does not end well."""
        if place not in self.job.fatal:
            self.journal.begin_step(place)
            try:
                run()
            except BaseException as error:
                cause = loading.trouble_of(error, self.sources[0].path).cause
                self.journal.write(
                    Event.NOTE,
                    detail=f"{place} was skipped: it {cause}"
                    if not isinstance(error, SyntaxError)
                    else f"{place} was skipped: {cause}",
                )

    @ensure(lambda result: set(result.names) <= set(crabcards.__all__), "The specified names")
    def _load(self) -> Submission:
        loading.forget_modules()
        loading.type_in()
        self.journal.begin_case(self.sources[0].prelude, ())
        self.journal.begin_step("")
        return Submission([vars(source.load()) for source in self.sources])

    @ensure(lambda self, result: set(result) <= set(self.job.names), "Some of the job's names")
    def _examine(self) -> list[str]:
        examiner = Examiner(self.job, self.journal, self._load, self.sources[0].prelude)
        names = [name for name in self.job.names if examiner.submission.defines(name)]
        for name in names:
            self.journal.write(Event.FOUND, name)
        for name in names:
            examiner.examine(name)
        return names

    @ensure(
        lambda self, result: not result or "suit_of" in self.job.names, "Only for the suit count"
    )
    def _steer(self, *, quietly: bool = False) -> bool:
        """Judge the file as a script, and tell whether it is one. Quietly, doubts are left out."""
        self.journal.begin_case(self.sources[0].prelude, ())
        self.journal.begin_step(SCRIPT)
        marks = scripts.judge_script(self.sources[0], self.job.seed)
        for item, mark in (marks or {}).items():
            event = (
                Event.FAILED
                if isinstance(mark, Failure)
                else Event.UNDECIDED
                if mark
                else Event.PASSED
            )
            if not (quietly and any(isinstance(each, str) for each in (marks or {}).values())):
                self.journal.write(event, item, mark or "")
        return marks is not None

    @require(lambda self: self.job.task is Task.CHECK, "Its task", enabled=True)
    def check(self) -> None:
        source = self.sources[0]
        bound = loading.defined_names(loading.parse(source.path), imported=True)
        is_script = scripts.looks_like_script(source.path.read_bytes().decode(errors="replace"))
        # A script runs as it is imported, so import none that could hold nothing else.
        if is_script and bound.isdisjoint({"*", *self.job.names}) and self._steer():
            return
        names = self._examine()
        if is_script and names in ([], ["suit_of"]):
            self._steer(quietly=bool(names))

    @require(lambda self: self.job.task is Task.GRADE, "Its task", enabled=True)
    def grade(self) -> None:
        if "suit_of" not in self.job.names or SCRIPT in self.job.fatal or not self._steer():
            self._examine()

    @require(lambda self: self.job.task is Task.AUDIT, "Its task", enabled=True)
    def audit(self) -> None:
        submission = self._load()
        is_ours = self.sources[0].path.is_relative_to(Path(crabcards.__file__).resolve().parent)
        if is_ours and self.sources[0].name == "crabcards":
            submission = Submission(
                [{name: getattr(crabcards, name) for name in crabcards.__all__}]
            )
        for name in self.job.names:
            if function := audits.function_in(submission, name, ours_too=is_ours):
                self.journal.begin_step(name)
                self.journal.write(
                    Event.AUDITED, name, audits.audit_function(name, function, submission)
                )


def main() -> None:
    """Do the job in the folder that the first argument names."""
    if not __debug__:
        sys.exit("the checker cannot run under -O")
    folder = Path(sys.argv.pop())
    job: Job = pickle.loads((folder / "job").read_bytes())
    journal = Journal(folder)
    if job.task is Task.CHECK:
        # Now, before the submission's own modules can stand in for those that Hypothesis needs.
        import crabcards.checker.python.search  # noqa: F401
    vars(icontract)["SLOW"] = True  # For the submission's clauses. Ours are attached already.
    sys.dont_write_bytecode = True  # Leave nothing in the submission's folder.
    sys.path[:] = job.import_path
    try:
        worker = _Worker(job, journal)
        {Task.CHECK: worker.check, Task.GRADE: worker.grade, Task.AUDIT: worker.audit}[job.task]()
        journal.write(Event.DONE)
    except BaseException as error:
        journal.write(Event.STOPPED, detail=loading.trouble_of(error, job.files[0]))
    os._exit(0)  # Do not wait for threads or exit hooks that the file left behind.


if __name__ == "__main__":
    main()
