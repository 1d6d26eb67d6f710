"""From the reports on some functions to the verdict on their file."""

import pytest

from crabcards import InputError
from crabcards.audit.dispatch import AuditOptions
from crabcards.audit.files import refuse_unknown_names
from crabcards.audit.reports import AuditVerdict, FunctionReport, unjudged
from crabcards.audit.verdicts import report_on_file
from crabcards.reports.outcomes import NotJudged, our_fault
from crabcards.running.workers.work import Work

OURS = our_fault(KeyError("planted"))
COMPLETE = FunctionReport("play", AuditVerdict.COMPLETE, bound="a few")
NO_WEAKNESS = FunctionReport("add", AuditVerdict.NO_WEAKNESS, bound="a few")
WEAK = FunctionReport("weak", AuditVerdict.TOO_WEAK, "it has no postcondition")
UNJUDGED = unjudged("log", NotJudged("it gives None"))
BROKEN = FunctionReport("broken", AuditVerdict.NOT_JUDGED, "a violation", violation="broken(-1)")


@pytest.mark.parametrize(
    ("reports", "all_functions", "verdict"),
    [
        ([], False, "nothing to check"),
        ([COMPLETE], False, "complete"),
        ([COMPLETE, WEAK], False, "too weak"),
        ([COMPLETE, UNJUDGED], False, "not judged"),
        ([], True, "nothing to check"),
        ([COMPLETE], True, "complete"),
        ([COMPLETE, NO_WEAKNESS], True, "no weakness found"),
        ([COMPLETE, UNJUDGED], True, "partly judged"),
        ([UNJUDGED], True, "not judged"),
        ([COMPLETE, unjudged("add", OURS)], True, "not judged"),
        ([COMPLETE, BROKEN], True, "fails"),
        ([UNJUDGED, BROKEN, WEAK], True, "too weak"),
    ],
)
def test_the_verdict_on_a_file(reports, all_functions, verdict):
    assert report_on_file("mine.py", Work(reports), all_functions=all_functions).verdict == verdict


@pytest.mark.parametrize("all_functions", [False, True])
def test_an_audit_that_we_broke_off_says_so(all_functions):
    work = Work([COMPLETE], early_end=OURS)
    report = report_on_file("mine.py", work, all_functions=all_functions)
    assert report.verdict == "not judged"
    assert "\nthe file is not judged: A fault in crabcards" in str(report)
    assert [entry["name"] for entry in report.as_json()["functions"]] == ["play", "the file"]


def test_a_name_is_called_unknown_only_if_the_audit_got_to_every_function():
    options = AuditOptions(all_functions=True, several=frozenset(["shuffle"]))
    broken_off = report_on_file("mine.py", Work([COMPLETE], early_end=OURS), all_functions=True)
    refuse_unknown_names(options, [broken_off])
    finished = report_on_file("mine.py", Work([COMPLETE]), all_functions=True)
    with pytest.raises(InputError, match="shuffle"):
        refuse_unknown_names(options, [finished])
