"""What a worker does to grade one student."""

import pickle
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from crabcards.exercises.conformance.examiner import Cases, cases_for
from crabcards.exercises.conformance.runner import Settings
from crabcards.exercises.interface.operations import Definition
from crabcards.exercises.job import examine, write_outcomes
from crabcards.exercises.scripts.judging import steer
from crabcards.exercises.table import ASSIGNMENTS
from crabcards.grading.leniency import Leniency
from crabcards.grading.marks import Skipped
from crabcards.reports.outcomes import module_missing
from crabcards.running.effects import Effect
from crabcards.running.python.loading import Source
from crabcards.running.workers.jobs import Job
from crabcards.running.workers.journal import Journal


@dataclass(frozen=True, kw_only=True)
class GradeJob(Job):
    """Judge each item of an assignment. The first of the files to define a name wins."""

    timeout: float
    seed: int
    assignment: str
    #: A folder with a pickle of the cases for each name, drawn once for the whole class.
    cases: Path
    #: The copy of the student's folder.
    top: Path = Path()
    #: The files to try as the script. The first that prints its counts is judged.
    scripts: tuple[Path, ...] = ()
    #: The items that an earlier worker has judged.
    settled: frozenset[str] = frozenset()
    skipped: Skipped = Skipped()

    def run(self, journal: Journal) -> None:
        do_grade(self, journal)

    def explain(self, effect: Effect) -> str:
        return f"It is not judged, since {effect}."


def do_grade(job: GradeJob, journal: Journal) -> None:
    """Judge the items of an assignment: as a script if it is one, or else by its definitions."""
    assignment = ASSIGNMENTS[job.assignment]
    if not job.skipped.script:
        scripts = [Source(file, top=job.top) for file in job.scripts]
        outcomes = steer(scripts, assignment.script_items, job.seed, journal)
        if outcomes:
            write_outcomes(outcomes, journal)
            return
    leniency = Leniency(job.files[0], job.skipped.statements, journal)
    settings = Settings(
        job.timeout,
        job.seed,
        by_item=True,
        settled=job.settled,
        skipped=job.skipped.items,
        missing_module=leniency.missing_module,
    )
    sources = [Source(file, leniency.run, job.top) for file in job.files]
    names = examine(sources, assignment.definitions, partial(_saved_cases, job), settings, journal)
    for definition in assignment.definitions:
        module = leniency.unavailable.get(definition.name)
        if module and definition.name not in names:
            write_outcomes(
                {item.name: module_missing(module) for item in definition.items}, journal
            )


def _saved_cases(job: GradeJob, definition: Definition) -> Cases:
    file = Path(job.cases, definition.name)
    return pickle.loads(file.read_bytes()) if file.exists() else cases_for(definition, job.seed)
