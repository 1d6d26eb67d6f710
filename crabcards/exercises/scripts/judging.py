"""Steers the files that may be a suit count, and tells the journal of each run."""

from collections.abc import Sequence
from functools import partial

from crabcards.exercises.messages import Note
from crabcards.exercises.scripts.items import ScriptItem, judge_script
from crabcards.exercises.scripts.runs import steered_run
from crabcards.exercises.scripts.steering import Choose, Run
from crabcards.reports.outcomes import CheckOutcome, Passed
from crabcards.running.boundary import Raised
from crabcards.running.python.loading import Source
from crabcards.running.python.statements import CELLS
from crabcards.running.python.syntax import imported_modules, parse_file
from crabcards.running.workers.journal import SCRIPT, Activity, Journal, Replay


def steer(
    sources: Sequence[Source], items: Sequence[ScriptItem], seed: int, journal: Journal
) -> dict[str, CheckOutcome]:
    """Judge the first script that prints its counts. If no file is a script, give nothing."""
    best: dict[str, CheckOutcome] = {}
    notes: list[str] = []
    for source in sources:
        runs: list[Run] = []
        journal.begin_case(Replay(source.prelude()))
        outcomes = judge_script(
            items, partial(_run, source, journal, runs), text_with_helpers(source), seed
        )
        prints_counts = isinstance(outcomes.get("counts"), Passed)
        if prints_counts or (outcomes and not best):
            best = outcomes
            skipped = runs[0].skipped if runs else ()
            notes = [f"{error.place} was skipped: it {error.raised}" for error in skipped]
            if len(sources) > 1:
                notes.append(f"{source.path.name.removesuffix(CELLS)} is graded as the suit count")
        if prints_counts:
            break
    for note in notes:
        journal.write(Note(note))
    return best


def _run(source: Source, journal: Journal, runs: list[Run], choose: Choose) -> Run:
    # Each run is a step, so that each has the whole time limit.
    journal.begin_step(Activity.SCRIPT, SCRIPT)
    run = steered_run(source, choose)
    journal.begin_step(Activity.OUR_OWN_WORK)
    runs.append(run)
    return run


def text_with_helpers(source: Source) -> str:
    """Return the text of a file, and of those beside it that it imports."""
    tree = parse_file(source.path)
    modules = set() if isinstance(tree, Raised) else imported_modules(tree)
    helpers = [source.path.with_name(f"{module}.py") for module in sorted(modules)]
    files = [file for file in [source.path, *helpers] if file.is_file()]
    return "\n".join(file.read_text("utf-8", errors="replace") for file in files)
