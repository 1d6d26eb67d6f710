"""From a worker's messages to the verdict on a file."""

import pytest

from crabcards.audit.verdicts import audit_of
from crabcards.exercises.check import report_of
from crabcards.exercises.messages import Judged
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.reports.outcomes import Failed, NotJudged, Passed, our_fault
from crabcards.running.workers.journal import Activity, LastStep
from crabcards.running.workers.work import Ended, work_of

HANG = EarlyEnd(Reason.TIMEOUT, "still running")
OURS = our_fault(KeyError("planted"))
PASSES = Judged("play", Passed(1))
FAILS = Judged("Deck", Failed("Deck", "A clause", got="1"))


def work(*messages, during=Activity.CALL, name=""):
    """Give the work of a worker that hung, unless its messages say how it ended."""
    return work_of(messages, LastStep(during, name), HANG)


@pytest.mark.parametrize(
    ("done", "verdict"),
    [
        (work(PASSES, Ended()), "conforms"),
        (work(Ended()), "nothing to check"),
        (work(PASSES, FAILS, Ended()), "fails"),
        (work(PASSES, Judged("Deck", None), name="Deck"), "timeout"),
        (work(PASSES, Judged("range", NotJudged("It shuffles.")), Ended()), "nothing to check"),
        (work(PASSES, Judged("Deck", OURS), Ended()), "not judged"),
        (work(PASSES, Ended(OURS)), "not judged"),
        (work(PASSES, during=Activity.OUR_OWN_WORK), "not judged"),
        (work(FAILS, Ended(OURS)), "fails"),
    ],
)
def test_the_verdict_of_a_check(done, verdict):
    assert report_of("mine.py", done).verdict == verdict


def test_an_audit_that_we_broke_off_says_so():
    assert str(audit_of("mine.py", work(Ended(OURS)))).startswith(
        "mine.py: not judged\nthe file is not judged: A fault in crabcards"
    )
