from itertools import starmap

import pytest

from tests.contracts.package import recorded
from tests.evidence.exhaustive.census import PUBLISHED, census
from tests.evidence.exhaustive.checks import CHECKS


def _marks_for(size):
    if size > 20_000:
        return [pytest.mark.long]
    return [pytest.mark.slow] if size > 8_000 else []


@pytest.mark.parametrize(
    ("name", "share", "shares"),
    [
        pytest.param(name, share, shares, marks=_marks_for(check.size))
        for name, check in CHECKS.items()
        for shares in [check.size // 5_000 + 1]  # So that several processes can take part.
        for share in range(shares)
    ],
)
def test_contracts_hold_on_every_case(name, share, shares):
    check = CHECKS[name]
    cases = list(check.cases())
    assert len(set(map(repr, cases))) == check.size
    with recorded(*check.covers) as calls:
        for case in cases[share * check.size // shares : (share + 1) * check.size // shares]:
            check.run(case)
    assert all(calls.values())


@pytest.mark.parametrize("n", [*range(2, 8), pytest.param(8, marks=pytest.mark.slow)])
def test_engine_reproduces_the_published_counts(n):
    assert census(n, starmap) == PUBLISHED[n]
