import gc
from functools import partial

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal import entropy
from icontract import SLOW

from tests.frames import call_with_room
from tests.support import no_replay

# All health checks stay on, wherever the variable CI is set too, but the one that reads the clock.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Full collections of garbage are slow and find little, so let them come seldom.
gc.set_threshold(2_000, 10, 200)
# No test draws from NumPy's generator, so Hypothesis need not save and seed it for each example.
# Hypothesis leaves it alone unless this is None.
entropy.NP_RANDOM = "not managed"


def pytest_configure():
    if not SLOW:
        raise pytest.UsageError("the tests need the slow clauses: no -O, and ICONTRACT_SLOW=1")


def pytest_collection_finish():
    gc.freeze()  # Or else each full collection of garbage would walk all modules and tests.


def pytest_sessionfinish():
    gc.freeze()  # pytest and Python collect several times as they end.


def pytest_runtest_setup(item):
    item.runtest = partial(call_with_room, item.runtest)


@pytest.fixture
def without_replay():
    with no_replay():
        yield
