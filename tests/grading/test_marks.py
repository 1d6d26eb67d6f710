"""From a worker's messages to marks."""

from pathlib import Path

from crabcards.exercises.messages import Judged, Note
from crabcards.grading.attempts import GradedFiles, grade_that_counts
from crabcards.grading.marks import (
    MarkSheet,
    common_grade,
    grade_of,
    missing_in,
    unreadable,
    updated_sheet,
)
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.reports.outcomes import Failed, Passed, our_fault
from crabcards.running.workers.journal import SCRIPT, Activity, LastStep
from crabcards.running.workers.work import Ended, work_of

HANG = EarlyEnd(Reason.TIMEOUT, "still running")
OURS = our_fault(KeyError("planted"))
PASSES = Judged("play", Passed(1))
FAILS = Judged("Deck", Failed("Deck", "A clause", got="1"))
ITEMS = "Deck", "Split", "play"


def work(*messages, during=Activity.CALL, name=""):
    """Return the work of a worker that hung, unless its messages say how it ended."""
    return work_of(messages, LastStep(during, name), HANG)


def graded(*works):
    sheet = MarkSheet(ITEMS)
    for done in works:
        assert not sheet.is_final
        sheet = updated_sheet(sheet, done)
    assert sheet.is_final
    return grade_of("Ada", sheet, "/copy")


def test_a_hang_costs_its_item_and_the_next_worker_takes_the_rest():
    grade = graded(work(name="Deck"), work(PASSES, Ended()))
    assert grade.items == {"Deck": 0, "Split": 0, "play": 1}
    assert [failure.clause for failure in grade.failures] == ["Finishes in time", "Is defined"]


def test_a_hang_while_shrinking_keeps_the_first_example():
    assert graded(work(FAILS, name="Deck"), work(Ended())).failures[0].clause == "A clause"


def test_only_a_few_statements_that_hang_are_skipped():
    hangs = [work(during=Activity.STATEMENT, name=f"a.py, line {line}") for line in range(5)]
    grade = graded(*hangs)
    assert (len(grade.notes), grade.total, grade.out_of) == (4, 0, 3)
    assert graded(hangs[0], work(PASSES, Ended())).total == 1


def test_a_file_that_hangs_as_a_script_is_tried_for_its_definitions():
    grade = graded(work(during=Activity.SCRIPT, name=SCRIPT), work(PASSES, Ended()))
    assert (grade.total, grade.failures[0].clause) == (1, "Finishes in time")


def test_a_fault_of_ours_costs_no_mark_and_is_told_however_many_notes_there_are():
    notes = [Note(f"line {line} was skipped") for line in range(30)]
    grade = graded(work(*notes, PASSES, Ended(OURS)))
    assert (grade.items, grade.out_of) == ({"Deck": None, "Split": None, "play": 1}, 1)
    assert grade.notes[-1] == OURS.cause


def test_a_step_that_stops_a_second_worker_ends_the_grading():
    grade = graded(work(name="Deck"), work(name="Deck"))
    assert [failure.clause for failure in grade.failures] == [
        "Finishes in time",
        *["Is defined"] * 2,
    ]


def test_what_cannot_be_read_loses_each_item():
    grade = unreadable("Ada", ITEMS, "it is a picture")
    assert (grade.items, grade.out_of) == (dict.fromkeys(ITEMS, 0), 3)
    assert grade.error == "it is a picture"


def test_files_must_agree_on_each_item_and_not_only_on_the_total():
    plays = graded(work(PASSES, Ended()))
    has_a_deck = graded(work(Judged("Deck", Passed(1)), Ended()))
    assert common_grade({"a.py": plays, "b.py": plays}).items == plays.items
    assert common_grade({"a.py": plays, "b.py": has_a_deck}).items == dict.fromkeys(ITEMS)


def test_an_item_is_missing_only_if_nothing_was_found_of_it():
    same_words = Judged("Deck", Failed("Deck", "Is defined"))
    assert missing_in(graded(work(same_words, PASSES, Ended()))) == ["Split"]


def test_the_note_names_the_files_that_earned_the_marks():
    plays = graded(work(PASSES, Ended()))
    tries = [
        GradedFiles([], [], unreadable("Ada", ITEMS, "it is a picture")),
        GradedFiles([Path("game.py")], [], plays),
        GradedFiles([Path("game.py"), Path("draft.py")], [], plays),
    ]
    assert "an earlier one (game.py) gets 1 of 3" in grade_that_counts(tries).notes[0]


def test_an_unread_file_of_an_attempt_that_added_no_marks_still_casts_doubt():
    plays = graded(work(PASSES, Ended()))
    tries = [GradedFiles([], [], plays), GradedFiles([], ["deck.rar: not a zip"], plays)]
    assert grade_that_counts(tries[:1]) == plays
    assert grade_that_counts(tries).items == dict.fromkeys(ITEMS)
