"""From a worker's messages to the verdict on a file."""

import pytest

from crabcards.exercises.check import report_of
from crabcards.exercises.messages import Judged, Note, Unguarded
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.reports.outcomes import Failed, NotJudged, Passed, module_missing, our_fault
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
        (work(Judged("range", NotJudged("It shuffles.")), Ended()), "nothing to check"),
        (work(PASSES, Judged("range", NotJudged("It shuffles.")), Ended()), "not judged"),
        (work(Judged("Deck", module_missing("numpy")), Ended()), "not judged"),
        (work(Judged("range", OURS), Ended()), "not judged"),
        (work(PASSES, Judged("Deck", OURS), Ended()), "not judged"),
        (work(PASSES, Ended(OURS)), "not judged"),
        (work(PASSES, during=Activity.OUR_OWN_WORK), "not judged"),
        (work(FAILS, Ended(OURS)), "fails"),
    ],
)
def test_the_verdict_of_a_check(done, verdict):
    assert report_of("mine.py", done).verdict == verdict


def test_a_hang_is_laid_on_the_name_that_was_running():
    report = report_of("mine.py", work(PASSES, Judged("Split", None), name="Deck"))
    assert report.checked == {"play": "passed", "Split": "unfinished", "Deck": "failed"}
    assert report.failures == [Failed("Deck", "Finishes in time", got="still running")]


def test_the_last_outcome_counts_and_each_note_is_given_once():
    smaller = Judged("Deck", Failed("Deck", "A clause", got="0"))
    remarks = Note("Odd."), Judged("range", NotJudged("It shuffles.")), Note("Odd.")
    guards = [Unguarded("play", "Not over")] * 2
    report = report_of("mine.py", work(FAILS, smaller, *remarks, *guards, Ended()))
    assert (report.failures, report.unguarded) == ([smaller.outcome], ["play: Not over"])
    assert report.notes == ["Odd.", "It shuffles."]


def test_their_text_cannot_pass_for_a_line_of_ours():
    failure = Failed("Deck", "A clause", "a\nb", got="\x1b[2J\nmine.py: conforms" + "x" * 9999)
    lines = str(report_of("mine.py", work(Judged("Deck", failure), Ended()))).split("\n")
    assert lines[:4] == [
        "mine.py: fails",
        'Deck breaks "A clause"',
        "  input:     a",
        " " * 13 + "b",
    ]
    assert lines[4].startswith("  got:       \\x1b[2J\\nmine.py: conforms")
    assert len(lines) == 5 and len(lines[4]) < 2100
