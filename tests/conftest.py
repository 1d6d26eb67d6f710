import pytest
from hypothesis import settings
from icontract import SLOW

from tests.support import no_replay

# Hypothesis would suppress a health check of its own accord where the variable CI is set.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[]
)
settings.load_profile("seeded")


def pytest_configure():
    if not SLOW:
        raise pytest.UsageError("the tests need the slow clauses: no -O, and ICONTRACT_SLOW=1")


@pytest.fixture
def without_replay():
    with no_replay():
        yield
