"""The total of a whole audit, its table, and whether it passes."""

import pytest

from crabcards.audit.reports import AuditVerdict, FunctionReport, unjudged
from crabcards.audit.summary import Summary
from crabcards.audit.verdicts import report_on_file
from crabcards.reports.outcomes import NotJudged, our_fault
from crabcards.running.workers.work import Work


def weak(refused, tried, name="weak", violation=""):
    return FunctionReport(
        name, AuditVerdict.TOO_WEAK, "a reason", refused=refused, tried=tried, violation=violation
    )


STRONG = FunctionReport("strong", AuditVerdict.NO_WEAKNESS, bound="a few", refused=900, tried=900)
UNJUDGED = unjudged("log", NotJudged("it gives None"))
TOO_STRONG = FunctionReport("play", AuditVerdict.TOO_STRONG, "a reason")
SEVERAL = FunctionReport("shuffle", AuditVerdict.SEVERAL)
UNFINISHED = Work([], early_end=NotJudged("it would start a process"))


def summary_of(*files, fail_under=None):
    works = [file if isinstance(file, Work) else Work(file) for file in files]
    reports = [report_on_file("mine.py", work, all_functions=True) for work in works]
    return Summary(reports, True, fail_under)


def test_each_function_weighs_the_same():
    assert summary_of([STRONG, UNJUDGED, SEVERAL], [weak(0, 2)]).total() == 50


def test_nothing_is_rounded_up():
    summary = summary_of([STRONG, weak(99_999, 100_000)], fail_under=100)
    assert summary.total() == 99.9
    assert summary.as_json()["reports"][0]["functions"][1]["share"] == 99.9
    assert not summary.passes()


@pytest.mark.parametrize(
    ("files", "fail_under", "passes"),
    [
        ([[STRONG, SEVERAL], []], None, True),
        ([[], []], None, False),
        ([[STRONG, UNJUDGED]], None, False),
        ([[STRONG], [weak(99, 100)]], None, False),
        ([[STRONG], UNFINISHED], None, False),
        ([[STRONG, weak(0, 2)], [UNJUDGED], []], 50, True),
        ([[STRONG, weak(0, 2)]], 50.1, False),
        ([[weak(0, 2)]], 0, True),
        ([[UNJUDGED, SEVERAL]], 0, False),
        ([[STRONG], UNFINISHED], 0, False),
        ([[STRONG, TOO_STRONG]], 0, False),
        ([[weak(1, 2, violation="weak(-1)")]], 0, False),
        ([[STRONG, unjudged("add", our_fault(KeyError()))]], 0, False),
    ],
)
def test_what_passes(files, fail_under, passes):
    assert summary_of(*files, fail_under=fail_under).passes() == passes


def test_the_weakest_comes_first():
    summary = summary_of([UNJUDGED, STRONG, weak(2, 3), weak(1, 10, "weaker")], fail_under=60)
    assert str(summary).splitlines()[-7:] == [
        " Share  Refused    Tried  Function",
        " 10.0%        1       10  weaker",
        " 66.6%        2        3  weak",
        "100.0%      900      900  strong",
        "     -        -        -  log (not judged)",
        " 58.8%                    Total, over 3 of 4 functions",
        "Failed: the total is under 60%",
    ]


@pytest.mark.parametrize("other", [UNJUDGED, weak(2, 3), TOO_STRONG, SEVERAL])
def test_the_last_line_tells_whether_it_has_failed(other):
    summary = summary_of([STRONG, other])
    assert str(summary).splitlines()[-1].startswith("Failed: ") != summary.passes()
