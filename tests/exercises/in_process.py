"""Runs the checker's core on trusted sources in the tests' own process, with no worker."""

from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from crabcards.exercises.conformance.examiner import Cases, Examiner
from crabcards.exercises.conformance.runner import CaseRunner, Settings
from crabcards.exercises.conformance.writing import fixed_cases
from crabcards.exercises.interface.submission import Submission
from crabcards.exercises.scripts.steering import Run
from crabcards.exercises.table import DEFINITIONS
from crabcards.running.workers.journal import Journal
from crabcards.running.workers.work import Work


def submission_of(source):
    names = {"__name__": "theirs"}
    exec(source, names)
    return Submission([names])


@cache
def cases_of(name):
    return fixed_cases(DEFINITIONS[name])


def examined(source, name, cases=None, definition=None, **settings):
    """Give what a worker would find on the fixed cases of a name, or on ``cases``."""
    with TemporaryDirectory() as folder, closing(Journal(Path(folder))) as journal:
        runner = CaseRunner(
            Settings(600, **settings), journal, lambda: submission_of(source), "import theirs"
        )
        Examiner(runner).examine(
            definition or DEFINITIONS[name], lambda: Cases(cases or cases_of(name), [])
        )
        return Work(journal.messages())


def suit_count(
    numbers=range(1, 53),
    deals=120,
    place_of=lambda number: (number - 1) // 13,
    layout="Clubs {} Diamonds {} Hearts {} Spades {}",
):
    """Give a stand-in for a steered script. It deals few cards, to be quick."""

    def run(choose):
        counts = [0, 0, 0, 0]
        for draw in range(deals):
            counts[place_of(numbers[choose(draw) % len(numbers)])] += 1
        return Run([numbers], deals, layout.format(*counts))

    return run
