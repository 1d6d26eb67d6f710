"""What a worker does to check or to grade."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from crabcards.exercises.conformance.examiner import Cases, Examiner, cases_for
from crabcards.exercises.conformance.runner import CaseRunner, Settings
from crabcards.exercises.interface.operations import Definition
from crabcards.exercises.interface.submission import Submission
from crabcards.exercises.messages import Judged
from crabcards.exercises.scripts.experiment import looks_like_script
from crabcards.exercises.scripts.items import is_out_of_scope
from crabcards.exercises.scripts.judging import steer, text_with_helpers
from crabcards.exercises.table import DEFINITIONS, SCRIPT_ITEMS
from crabcards.reports.outcomes import CheckOutcome
from crabcards.running.boundary import Raised, TheyStopped
from crabcards.running.effects import Effect
from crabcards.running.python.keyboard import type_in
from crabcards.running.python.loading import Source, forget_modules
from crabcards.running.python.syntax import defined_names, parse_file
from crabcards.running.workers.jobs import Job
from crabcards.running.workers.journal import Activity, Journal, Replay


@dataclass(frozen=True, kw_only=True)
class CheckJob(Job):
    """Check whichever specified names a file defines, or else the script that it is."""

    timeout: float
    seed: int
    strict: bool

    def prepare(self) -> None:
        import_module("crabcards.exercises.conformance.generated")

    def run(self, journal: Journal) -> None:
        do_check(self, journal)

    def explain(self, effect: Effect) -> str:
        return f"It is not judged, since {effect}. To allow that, add --in-place."


def do_check(job: CheckJob, journal: Journal) -> None:
    """Check the functions and classes of a file, or run it as the script that counts suits.

    A script that defines only ``suit_of`` gets both checks. To ``steer`` a script is to run it with
    random numbers that we choose.
    """
    source = Source(job.files[0])
    journal.begin_step(Activity.LOADING)
    tree = parse_file(source.path)
    if isinstance(tree, Raised):
        raise TheyStopped(tree)
    is_script = looks_like_script(text_with_helpers(source))
    # A script runs as it is imported, so import none that could hold nothing else.
    if is_script and defined_names(tree, imported=True).isdisjoint({"*", *DEFINITIONS}):
        outcomes = steer([source], SCRIPT_ITEMS, job.seed, journal)
        if outcomes:
            write_outcomes(outcomes, journal)
            return
    settings = Settings(job.timeout, job.seed, strict=job.strict)
    names = examine(
        [source], DEFINITIONS.values(), partial(cases_for, seed=job.seed), settings, journal
    )
    is_of_another_assignment = any(name != "suit_of" for name in names)
    if is_script and not is_of_another_assignment:
        outcomes = steer([source], SCRIPT_ITEMS, job.seed, journal)
        # A file with `suit_of` need not be a script that we can judge as well.
        if not (names and is_out_of_scope(outcomes.values())):
            write_outcomes(outcomes, journal)


def write_outcomes(outcomes: dict[str, CheckOutcome], journal: Journal) -> None:
    for item, outcome in outcomes.items():
        journal.write(Judged(item, outcome))


def load(sources: Sequence[Source], journal: Journal) -> Submission:
    """Import the files anew, as one submission."""
    forget_modules()
    type_in()
    journal.begin_case(Replay(sources[0].prelude()))
    journal.begin_step(Activity.LOADING)
    return Submission([source.load() for source in sources])


def examine(
    sources: Sequence[Source],
    definitions: Iterable[Definition],
    get_cases: Callable[[Definition], Cases],
    settings: Settings,
    journal: Journal,
) -> list[str]:
    """Examine those of the definitions that the files have, and return their names."""
    runner = CaseRunner(settings, journal, partial(load, sources, journal), sources[0].prelude())
    found = [definition for definition in definitions if runner.submission.defines(definition.name)]
    for definition in found:
        journal.write(Judged(definition.name, None))
    examiner = Examiner(runner)
    for definition in found:
        examiner.examine(definition, partial(get_cases, definition))
    return [definition.name for definition in found]
