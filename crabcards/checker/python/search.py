"""Looks for the smallest case on which one name of a file breaks a clause."""

import time
from collections.abc import Callable
from contextlib import suppress
from random import Random

from hypothesis import Phase, Verbosity, find, settings
from hypothesis.errors import Flaky, NoSuchExample

from crabcards.checker.python.calls import Case, Variable
from crabcards.checker.python.cases import Plan
from crabcards.checker.python.judge import Breach

Judge = Callable[[Case], Breach | None]


class _OutOfTime(BaseException):
    """Stops Hypothesis, which has no limit of its own for shrinking."""


def smallest_breach(plan: Plan, judge: Judge, seed: int, shrink_seconds: float) -> Breach | None:
    """Try the small cases and then the generated ones, and shrink the first breach."""
    breach = next(filter(None, map(judge, plan.small())), None)
    breach = breach or _generate(plan, judge, seed, shrink_seconds)
    return breach and _drop_idle_calls(breach, judge)


def _generate(plan: Plan, judge: Judge, seed: int, shrink_seconds: float) -> Breach | None:
    if plan.generated is None:
        return None
    breaches: list[Breach] = []
    deadline = float("inf")

    def breaks(case: Case) -> bool:
        nonlocal deadline
        if time.monotonic() > deadline:
            raise _OutOfTime
        if breach := judge(case):
            breaches.append(breach)
            deadline = min(deadline, time.monotonic() + shrink_seconds)
        return bool(breach)

    options = settings(
        max_examples=plan.examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink],
        verbosity=Verbosity.quiet,
    )
    # Code whose fault comes and goes is flaky to Hypothesis, but the breach that we saw stands.
    with suppress(NoSuchExample, Flaky, _OutOfTime):
        find(plan.generated, breaks, settings=options, random=Random(seed))
    return min(reversed(breaches), key=lambda each: len("".join(map(str, each.case))), default=None)


def _drop_idle_calls(breach: Breach, judge: Judge) -> Breach:
    for index in reversed(range(len(breach.case) - 1)):
        case = breach.case
        if index >= len(case) - 1:
            continue
        used = {a for call in case[index + 1 :] for a in call.arguments if isinstance(a, Variable)}
        if used.isdisjoint(case[index].results):
            shorter = judge(case[:index] + case[index + 1 :])
            breach = shorter if shorter and shorter.label == breach.label else breach
    return breach
