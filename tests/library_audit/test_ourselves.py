"""No contract of ours gets weaker, and no function stays listed once it need not be."""

import pytest

from tests.library_audit.expected import LISTED, verdict_due
from tests.library_audit.ourselves import FUNCTIONS, report_on


# CI sees to it that no contract gets weaker. A function that is too weak already cannot.
@pytest.mark.parametrize(
    "full_name",
    [
        pytest.param(
            name, marks=pytest.mark.long if verdict_due(name) == "too weak" else pytest.mark.slow
        )
        for name in FUNCTIONS
    ],
)
def test_the_audit_finds_just_what_is_listed(full_name):
    report = report_on(full_name)
    assert report.verdict == verdict_due(full_name), str(report)
    assert not report.violation and not report.is_our_fault, str(report)


def test_the_lists_name_only_what_exists():
    assert LISTED.keys() <= FUNCTIONS.keys()
