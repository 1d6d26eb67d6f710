"""Tries every input of a function that has few. Nothing is drawn, so Hypothesis has no part."""

import math
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any, NoReturn, cast

from hypothesis.errors import UnsatisfiedAssumption

from crabcards.generation.calls.endings import Ending, Failing, RaisedAsAllowed, Returned, Unchecked
from crabcards.generation.calls.limits import Limit, OutOfTime
from crabcards.generation.errors import CallOverLimit, CannotBuild, Rejected, TooMany
from crabcards.generation.failures import description_of, error_of
from crabcards.generation.targets.target import Target, parameters_of
from crabcards.generation.trial import try_once
from crabcards.generation.values.example import Example, Plan
from crabcards.generation.values.finite import draw_finite
from crabcards.generation.values.sizes import Size

__tracebackhide__ = True


def _no_strategy(*_: object, **__: object) -> NoReturn:
    raise TooMany


class _Odometer(Example):
    """An example whose choices are given. They are counted up like the digits of an odometer."""

    def __init__(self, plan: Plan, limit: Limit, most: int, digits: list[int]) -> None:
        super().__init__(cast(Any, _no_strategy), plan, limit)
        self.most = most
        self.digits = digits
        #: How many options each choice so far has had.
        self.widths: list[int] = []

    def span(self) -> AbstractContextManager[None]:
        return nullcontext()

    def integer(self, low: int | None, high: int | None) -> int:
        assert low is not None and high is not None
        place = len(self.widths)
        self.widths.append(high - low + 1)
        if place == len(self.digits):
            self.digits.append(0)
        # A digit is out of range if the code has changed a global that a precondition reads.
        if math.prod(self.widths) > self.most or self.digits[place] >= self.widths[place]:
            raise TooMany
        return low + self.digits[place]

    def one_time_in(self, times: int) -> bool:
        return self.integer(0, 1) == 0

    def give_up_proof(self) -> None:
        raise TooMany

    def next_digits(self) -> list[int] | None:
        """Return the choices of the next example, or None if this was the last."""
        for place in reversed(range(len(self.widths))):
            if self.digits[place] + 1 < self.widths[place]:
                return [*self.digits[:place], self.digits[place] + 1]
        return None


def try_all_inputs(target: Target, plan: Plan, limit: Limit, most: int, until: float) -> str | None:
    """Return the note on a proof, or None if not all inputs were tried. A failure raises.

    :param most: how many inputs are too many.
    :param until: the share of the budget at which to give up.
    """
    if not parameters_of(target):
        return None
    own_plan = replace(plan, draw_value=draw_finite, notes=set())
    kinds: dict[str, type] = {}  # How each call ended. Its result may be large, so is not kept.
    digits: list[int] | None = []
    while digits is not None:
        if limit.share_spent() >= until:
            return None
        example = _Odometer(own_plan, limit, most, digits)
        try:
            with limit.enforced():
                trial = try_once(example, target)
        except Rejected:
            pass
        except CallOverLimit as cause:
            if example.largest_drawn is Size.SMALL:
                raise
            plan.notes.add(f"not all of its inputs were tried, since {cause}")
            return None
        except (TooMany, CannotBuild, OutOfTime, UnsatisfiedAssumption):
            return None
        else:
            if isinstance(trial.ending, Failing):
                error = error_of(trial)
                error.add_note(description_of(trial))
                raise error
            kinds[str(trial.code)] = _kind_of(trial.ending)
        digits = example.next_digits()
    return None if plan.notes or own_plan.notes else _proof(Counter(kinds.values()))


def _kind_of(ending: Ending) -> type:
    """Return an ending's class. An iterator may not have been read to its end, so is unchecked."""
    if isinstance(ending, Returned) and isinstance(ending.value, Iterator | AsyncIterator):
        return Unchecked
    return type(ending)


def _proof(endings: Counter[type]) -> str | None:
    """Return what these endings of all calls prove, or None if they leave something unchecked."""
    if not endings[Returned] or endings[Unchecked]:
        return None
    calls = f"all {endings.total():,} calls that its annotations and preconditions allow"
    if endings[RaisedAsAllowed]:
        calls += f" ({endings[RaisedAsAllowed]:,} raised an allowed exception)"
    return f"proved on {calls}, if it depends only on the arguments' values"
