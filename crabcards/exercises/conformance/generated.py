"""The generated cases of a definition, and their shrinking. This needs Hypothesis."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random

from crabcards.exercises.conformance.cases import Case, source_of
from crabcards.exercises.conformance.writing import case_of
from crabcards.exercises.interface.operations import Definition

# isort: split
from hypothesis import Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Flaky, NoSuchExample

# The search for a smaller case may draw this many times the usual count.
_SHRINKING_EFFORT = 3


class _OutOfTime(KeyboardInterrupt):
    """Ends a search. Hypothesis lets no other kind of exception out at once."""


@contextmanager
def storing_in(folder: Path) -> Iterator[None]:
    """Keep Hypothesis from leaving its caches in the present folder."""
    set_hypothesis_home_dir(folder)
    try:
        yield
    finally:
        set_hypothesis_home_dir(None)


def _search(definition: Definition, seed: int, wanted: Callable[[Case], bool], effort: int) -> None:
    """Have Hypothesis offer cases to ``wanted``, and ever smaller ones once it says yes."""
    strategies = []
    count = 0
    for operation in definition.operations:
        if operation.examples and operation.examples.strategy:
            as_case = partial(case_of, definition, operation)
            strategies.append(operation.examples.strategy().map(as_case))
            count += operation.examples.count
    if not strategies:
        return
    options = settings(
        max_examples=count * effort,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink],
        verbosity=Verbosity.quiet,
    )
    # Code whose fault comes and goes is flaky to Hypothesis, but what we saw stands.
    with suppress(NoSuchExample, Flaky):
        find(st.one_of(strategies), wanted, settings=options, random=Random(seed))


def generated_cases(definition: Definition, seed: int) -> list[Case]:
    """Return the generated cases of a definition, the shorter first."""
    cases: list[Case] = []

    def keep(case: Case) -> bool:
        cases.append(case)
        return False

    _search(definition, seed, keep, effort=1)
    return sorted(cases, key=lambda case: len(source_of(case)))


def shrink(
    definition: Definition, seed: int, fails: Callable[[Case], bool], seconds: float
) -> None:
    """Call ``fails`` on ever smaller cases that it holds for, until the time is up."""
    deadline = time.monotonic() + seconds

    def fails_in_time(case: Case) -> bool:
        if time.monotonic() > deadline:
            raise _OutOfTime
        return fails(case)

    with suppress(_OutOfTime):
        _search(definition, seed, fails_in_time, _SHRINKING_EFFORT)
