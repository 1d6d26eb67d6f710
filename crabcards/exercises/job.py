"""What a worker does to check or to grade."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from crabcards.exercises.conformance.examiner import Cases, Examiner, cases_for
from crabcards.exercises.conformance.runner import Runner, Settings
from crabcards.exercises.interface.operations import Definition
from crabcards.exercises.interface.submission import Submission
from crabcards.exercises.scripts.experiment import looks_like_script
from crabcards.exercises.scripts.items import is_beyond_us
from crabcards.exercises.scripts.journaled import steer, text_with_helpers
from crabcards.exercises.table import ASSIGNMENTS, DEFINITIONS, SCRIPT_ITEMS
from crabcards.grading.leniency import Leniency
from crabcards.reports.outcomes import CheckOutcome, for_want_of
from crabcards.running.boundary import Raised, TheyStopped
from crabcards.running.python.keyboard import type_in
from crabcards.running.python.loading import Source, forget_modules
from crabcards.running.python.syntax import defined_names, parse_file
from crabcards.running.workers.jobs import CheckJob, GradeJob
from crabcards.running.workers.journal import SCRIPT, Activity, Journal
from crabcards.running.workers.messages import Found, Judged


def do_check(job: CheckJob, journal: Journal) -> None:
    """Check the specified names in a file. If it is a suit count, steer it too."""
    source = Source(job.file)
    journal.begin_step(Activity.LOADING)
    tree = parse_file(source.path)
    if isinstance(tree, Raised):
        raise TheyStopped(tree)
    is_script = looks_like_script(text_with_helpers(source))
    # A script runs as it is imported, so import none that could hold nothing else.
    if is_script and defined_names(tree, imported=True).isdisjoint({"*", *DEFINITIONS}):
        outcomes = steer([source], SCRIPT_ITEMS, job.seed, journal)
        if outcomes:
            _write(outcomes, journal)
            return
    settings = Settings(job.timeout, job.seed, strict=job.strict)
    names = _examine(
        [source], DEFINITIONS.values(), partial(cases_for, seed=job.seed), settings, journal
    )
    if is_script and names in ([], ["suit_of"]):
        outcomes = steer([source], SCRIPT_ITEMS, job.seed, journal)
        # A file with `suit_of` need not be a script that we can judge as well.
        if not (names and is_beyond_us(outcomes.values())):
            _write(outcomes, journal)


def do_grade(job: GradeJob, journal: Journal) -> None:
    """Judge the items of an assignment: as a script if it is one, or else by its definitions."""
    assignment = ASSIGNMENTS[job.assignment]
    if SCRIPT not in job.fatal:
        scripts = [Source(file, top=job.top) for file in job.scripts]
        outcomes = steer(scripts, assignment.script_items, job.seed, journal)
        if outcomes:
            _write(outcomes, journal)
            return
    settings = Settings(job.timeout, job.seed, by_item=True, settled=job.settled, fatal=job.fatal)
    leniency = Leniency(job, journal)
    sources = [Source(file, leniency.run, job.top) for file in job.files]
    names = _examine(sources, assignment.definitions, partial(_saved_cases, job), settings, journal)
    for definition in assignment.definitions:
        module = leniency.unavailable.get(definition.name)
        if module and definition.name not in names:
            _write({item.name: for_want_of(module) for item in definition.items}, journal)


def _write(outcomes: dict[str, CheckOutcome], journal: Journal) -> None:
    for item, outcome in outcomes.items():
        journal.write(Judged(item, outcome))


def _saved_cases(job: GradeJob, definition: Definition) -> Cases:
    file = Path(job.cases, definition.name)
    return pickle.loads(file.read_bytes()) if file.exists() else cases_for(definition, job.seed)


def load(sources: Sequence[Source], journal: Journal) -> Submission:
    """Import the files anew, as one submission."""
    forget_modules()
    type_in()
    journal.begin_case(sources[0].prelude())
    journal.begin_step(Activity.LOADING)
    return Submission([source.load() for source in sources])


def _examine(
    sources: Sequence[Source],
    definitions: Iterable[Definition],
    get_cases: Callable[[Definition], Cases],
    settings: Settings,
    journal: Journal,
) -> list[str]:
    """Examine those of the definitions that the files have, and give their names."""
    runner = Runner(settings, journal, partial(load, sources, journal), sources[0].prelude())
    found = [definition for definition in definitions if runner.submission.defines(definition.name)]
    for definition in found:
        journal.write(Found(definition.name))
    examiner = Examiner(runner)
    for definition in found:
        examiner.examine(definition, partial(get_cases, definition))
    return [definition.name for definition in found]
