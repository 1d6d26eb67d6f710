"""Makes up the runs of a solver, so that what is decided from them is tested without a process."""

from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.running.processes.process import Finished
from crabcards.samples.chosen import chosen
from crabcards.solver.answers import Location
from crabcards.solver.diagnosis import no_evidence
from crabcards.solver.mistakes import Part
from crabcards.solver.output import Locator
from crabcards.solver.scores import right_score

ONE, TWO = Part
TRIAL_DEALS = chosen("trial")
CRASH = EarlyEnd(Reason.CRASH, "ends with exit status 1")
HANG = EarlyEnd(Reason.TIMEOUT, "still running after 9 seconds")
#: Where ``answered`` prints.
LOCATIONS = {
    part: Location((Locator("stdout", rf"Part {part}: (\d+)", -1),), "there") for part in Part
}

WITHOUT_SUB_GAME = (6, 5, 4), (1, 3, 2)
#: It scores 84 in part 2, and 78 if the sub-game gets the whole remaining deck.
WITH_SUB_GAME = (1, 3, 6), (2, 4, 5)


def printed(stdout="", stderr="", early_end=None, seconds=0.01, read_stdin=True):
    return Finished(early_end, 1 if early_end else 0, stdout, stderr, seconds, read_stdin)


def answered(deal, one=0, two=0, early_end=None):
    """Return a run whose answers are off by so much. None leaves an answer out."""
    lines = [
        f"Part {part}: {(right_score(deal, part) or 0) + error}\n"
        for part, error in [(ONE, one), (TWO, two)]
        if error is not None
    ]
    return printed("".join(lines), early_end=early_end)


def suspect_with(deviation, part=TWO):
    return next(suspect for suspect in no_evidence(part).suspects if suspect.variant == {deviation})
