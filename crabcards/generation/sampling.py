"""Has Hypothesis try examples of one target, and smaller ones if they cost too much."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from hypothesis import note, reject, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, FlakyStrategyDefinition, Unsatisfiable, UnsatisfiedAssumption

from crabcards.contracts import ensure
from crabcards.generation.calls.endings import Failing
from crabcards.generation.calls.limits import Limit, OutOfTime
from crabcards.generation.calls.supervision import raise_stray_effect
from crabcards.generation.errors import (
    ON_TIME_LIMITS,
    CallOverLimit,
    CannotBuild,
    NotTested,
    Rejected,
    Stopped,
    TooLarge,
)
from crabcards.generation.failures import description_of, error_of, keep_users_frames
from crabcards.generation.hypothesis_internals import run_as
from crabcards.generation.tally import Tally, is_hopeless
from crabcards.generation.targets.target import Target
from crabcards.generation.trial import Trial
from crabcards.generation.values.edges import could_have_edges
from crabcards.generation.values.example import Example, Plan
from crabcards.generation.values.sizes import Size

__tracebackhide__ = True

#: Tries one example of a target.
Attempt: TypeAlias = Callable[[Example, Target], Trial]

# If the budget allows fewer calls than this, they are no test.
_ENOUGH_CALLS = 10
_ON_BUDGETS = "Raise the budget of generated_tests, or pass a strategy for cheaper arguments."
_OUT_OF_TIME = "The budget ran out, so there may be a smaller call that fails."
_NOT_REPEATABLE = (
    "The same calls went differently when they were repeated. So they depend on chance, or on state"
    " that outlives them, such as a global, a mutable default or a class attribute."
)


class _Stop(BaseException):
    """Ends a run at once. Hypothesis would shrink an ``Exception`` instead."""


@dataclass(frozen=True, eq=False, repr=False)
class Sampler:
    """What all runs of one test have in common."""

    test: Callable[..., None]
    target: Target
    settings: settings
    limit: Limit
    attempt: Attempt
    max_rejected: float

    def run(self, plan: Plan, until: float = 1) -> "Run":
        """Try examples, and return the last run. A failure raises the user's own error.

        :param until: the share of the budget at which to stop, if all has passed so far.
        """
        while True:
            this_run = Run(self, plan, until)
            this_run.try_examples()
            next_plan = this_run.next_plan()
            if next_plan is None:
                return this_run
            plan = next_plan


@dataclass(eq=False, repr=False)
class Run:
    """One run of Hypothesis, under one plan."""

    sampler: Sampler
    plan: Plan
    until: float
    tally: Tally = field(default_factory=Tally)
    #: The failing trial with the shortest code so far.
    failure: Trial | None = None
    #: Why the run was ended early, if it was, and the size of the example that ended it.
    stopped_by: CallOverLimit | CannotBuild | Stopped | OutOfTime | None = None
    stopped_at: Size = Size.SMALL
    #: Whether a run on edge values would draw anything else.
    has_edges: bool = False

    def try_examples(self) -> None:
        """Have Hypothesis try the examples, and raise the user's own error if one fails."""
        sampler = self.sampler
        key = f"{self.plan.options.module_name}.{sampler.target.name}"
        is_second = self.plan.constants is not None
        try:
            run_as(
                sampler.test,
                key,
                self._try_example,
                sampler.settings,
                self.tally.statistics,
                is_second=is_second,
            )
        except (Unsatisfiable, _Stop):
            pass  # The tally or ``stopped_by`` says why.
        except Flaky as flaky:
            # Hypothesis also says this of an example that we stopped and that had passed before.
            if self.stopped_by is None and self.failure is None:
                if not isinstance(flaky, FlakyStrategyDefinition):
                    raise
                cause = f"{sampler.target.name} is not tested. {_NOT_REPEATABLE}"
                raise NotTested(cause) from None
        except Exception as raised:
            if self.failure is not None:
                keep_users_frames(raised)
            raise
        if self.failure is not None:
            error = error_of(self.failure)
            error.add_note(description_of(self.failure))
            error.add_note(_OUT_OF_TIME if self.stopped_by else _NOT_REPEATABLE)
            raise error from None

    @ensure(
        lambda self, result: (
            result is None
            or result.largest < self.plan.largest
            or result.options.skip > self.plan.options.skip
        ),
        "Less is tried, so that the runs come to an end",
    )
    def next_plan(self) -> Plan | None:
        """Return the plan for another run that avoids what stopped this one, or None if done."""
        name = self.sampler.target.name
        plan = self.plan
        match self.stopped_by:
            case OutOfTime() if self._needs_smaller_values():
                return replace(plan, largest=Size.SMALL, why_smaller="larger ones took too long")
            case None | OutOfTime():
                return None
            case CannotBuild() as cause:
                raise NotTested(f"{name} is not tested: {cause}", unbuilt=cause.unbuilt)
            case CallOverLimit() as cause if self.stopped_at > Size.SMALL:
                return replace(plan, largest=Size(self.stopped_at - 1), why_smaller=str(cause))
            case CallOverLimit(step=str(step)) as cause if step != name:
                return _without_step(plan, step, str(cause))
            case Stopped(step=str(step)) as cause if step != name:
                return _without_step(plan, step, cause.effect)
            case unavoidable:
                raise unavoidable

    def notes(self, second: "Run | None" = None) -> list[str]:
        """Return the notes on this run, and on the one with edge values after it.

        :raises NotTested: if this one made too few calls to count as a pass.
        """
        name = self.sampler.target.name
        plan = self.plan
        tally = self.tally
        if tally.too_large and not tally.calls:
            cause = f"its strategies give no small arguments, and {plan.why_smaller}"
            raise NotTested(f"{name} is not tested: {cause}", advice=ON_TIME_LIMITS)
        budget = f"its budget of {self.sampler.limit.budget or 0:g} s"
        is_cut_short = isinstance(self.stopped_by, OutOfTime)
        if is_cut_short and not self._has_enough_calls() and len(tally.rejections) < _ENOUGH_CALLS:
            cause = f"{budget} allowed only {tally.calls} of its calls"
            raise NotTested(f"{name} is not tested: {cause}.", advice=_ON_BUDGETS)
        is_too_few = is_cut_short and not self._has_enough_calls()
        if is_too_few or tally.rejected_share() > self.sampler.max_rejected:
            raise tally.hardly_tested(name, plan.all_notes())
        notes = [*plan.all_notes(), *tally.caveats()]
        if second and second.plan.largest < plan.largest:
            notes.append(f"large edge values were left out, since {second.plan.why_smaller}")
        if is_cut_short or (second and isinstance(second.stopped_by, OutOfTime)):
            calls = tally.calls + (second.tally.calls if second else 0)
            notes.append(f"it passed on {calls:,} calls, which was all that {budget} allowed")
        return notes

    def _has_enough_calls(self) -> bool:
        return self.tally.calls >= min(_ENOUGH_CALLS, self.sampler.settings.max_examples)

    def _needs_smaller_values(self) -> bool:
        has_time = self.sampler.limit.share_spent() < 1
        return has_time and not self._has_enough_calls() and self.plan.largest > Size.SMALL

    def _is_time_to_stop(self) -> bool:
        """Tell whether to leave the rest of the budget to another run."""
        if self.failure or self.sampler.limit.share_spent() < self.until:
            return False
        return self._has_enough_calls() or self._needs_smaller_values()

    def _try_example(self, draw: st.DrawFn) -> None:
        """Try one example and count it. This is the test that Hypothesis runs."""
        example = Example(draw, self.plan, self.sampler.limit)
        example.is_shrinking = self.failure is not None
        try:
            trial = self._trial(example)
        finally:
            self.has_edges = self.has_edges or could_have_edges(example)
        self.tally.endings[type(trial.ending)] += 1
        if not isinstance(trial.ending, Failing):
            note(trial.code.indented())  # Hypothesis prints this only if it is verbose.
            return
        if self.failure is None or len(str(trial.code)) <= len(str(self.failure.code)):
            self.failure = trial
        note(description_of(trial))
        raise error_of(trial)

    def _trial(self, example: Example) -> Trial:
        """Draw and make one call. If none comes about, have Hypothesis drop the example or stop."""
        sampler = self.sampler
        tally = self.tally
        try:
            if self._is_time_to_stop():
                raise OutOfTime
            with sampler.limit.enforced():
                try:
                    return sampler.attempt(example, sampler.target)
                finally:
                    raise_stray_effect(sampler.limit.guard, sampler.target)
        except Rejected as rejection:
            tally.rejections.append(rejection.with_traceback(None))
            rejected = len(tally.rejections)
            if not self.failure and is_hopeless(rejected, tally.calls, sampler.max_rejected):
                raise _Stop from None
            reject()
        except TooLarge:
            tally.too_large += 1
            reject()
        except (CallOverLimit, CannotBuild, Stopped, OutOfTime) as cause:
            if self.failure and not isinstance(cause, OutOfTime):
                reject()  # Hypothesis is shrinking a real failure, and that must not be lost.
            self.stopped_by = cause
            self.stopped_at = example.largest_drawn
            raise _Stop from None
        except UnsatisfiedAssumption:
            raise
        except Exception as error:
            name = sampler.target.name
            error.add_note(f"This came from drawing the arguments, and not from {name}.")
            raise


def _without_step(plan: Plan, step: str, cause: str) -> Plan:
    """Return the plan for another run, which leaves a method out of the objects' histories."""
    plan.notes.add(f"no state was reached through {step}, since {cause}")
    options = replace(plan.options, skip=plan.options.skip | {step})
    return replace(plan, options=options)
