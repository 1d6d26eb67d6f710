"""Runs the examples of one target under Hypothesis, and smaller ones if they cost too much."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from types import FrameType, TracebackType
from typing import TypeAlias

from hypothesis import HealthCheck, Phase, note, reject, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, Unsatisfiable, UnsatisfiedAssumption

from crabcards.contracts import ensure
from crabcards.generation.calls.child import shares_memory
from crabcards.generation.calls.endings import Failing, PreconditionRaised, Returned, Unchecked
from crabcards.generation.calls.limits import Limit, can_interrupt
from crabcards.generation.errors import (
    CallOverLimit,
    CannotBuild,
    NotTested,
    Rejected,
    Stopped,
    TooLarge,
)
from crabcards.generation.hypothesis_internals import run_as, settings_of, storage_folder
from crabcards.generation.options import Options, is_among
from crabcards.generation.tally import Tally, is_hopeless
from crabcards.generation.targets.target import Target
from crabcards.generation.trial import Trial, try_once
from crabcards.generation.values.dispatch import draw_value
from crabcards.generation.values.example import Example, Plan
from crabcards.generation.values.sizes import Size
from crabcards.running.boundary import Raised
from crabcards.running.effects import (
    Guard,
    changes_raised,
    guarded,
    leftovers_guarded,
    temporary_folder,
)
from crabcards.running.watchdog import Watchdog, watched

__tracebackhide__ = True  # pytest shows the user's frames, and none of these.

#: Tries one example of a target.
Attempt: TypeAlias = Callable[[Example, Target], Trial]

_INTRODUCTIONS = {
    Raised: "Failing call",
    PreconditionRaised: "A precondition raised, and so neither allowed nor refused this call",
}
# A call that no signal can interrupt gets so many more seconds before it ends the whole run.
_GRACE_SECONDS = 5
_TOOLS = (
    "crabcards.generation.",
    "crabcards.running.",
    "crabcards.contracts.",
    "icontract.",
    "asyncio.",
)
# Our own message on rejections says more, and a busy machine is no fault.
_REPLACED_CHECKS = {
    HealthCheck.filter_too_much,
    HealthCheck.too_slow,
    HealthCheck.data_too_large,
    HealthCheck.large_base_example,
}


class _Stop(BaseException):
    """Ends a run at once. Hypothesis would shrink an ``Exception`` instead."""


def run(
    test: Callable[..., None],
    target: Target,
    options: Options,
    examples: int | None,
    max_rejected: float,
    attempt: Attempt = try_once,
) -> list[str]:
    """Test one target, and return the notes on its pass. A failure raises the user's own error.

    :param test: the function that pytest runs, with whatever Hypothesis's decorators put on it.
    :raises NotTested: if there were too few calls for a verdict.
    :raises CallOverLimit: if a call on small arguments passes the time limit.
    :raises Stopped: if it would have an effect that is not allowed.
    """
    chosen = _adjusted(settings_of(test), examples)
    plan = Plan(options, draw_value, max_steps=chosen.stateful_step_count)
    may_fork = not shares_memory()
    with _supervised(target, options) as (guard, watchdog):
        while True:
            this_run = _Run(target, plan, attempt, max_rejected, guard, watchdog, may_fork)
            this_run.try_examples(test, chosen)
            next_plan = this_run.next_plan()
            if next_plan is None:
                return this_run.notes()
            plan = next_plan


@contextmanager
def _supervised(target: Target, options: Options) -> Iterator[tuple[Guard, Watchdog]]:
    """Stop the effects that are not allowed, and watch for a call that nothing can interrupt."""
    may_have_effects = is_among(target, options.allow_effects)
    guard = Guard([temporary_folder(), storage_folder()], is_lifted=may_have_effects)
    patience = options.time_limit and options.time_limit + _GRACE_SECONDS
    # Where some effects are allowed, we cannot tell whose a later one is.
    leftovers = nullcontext() if options.allow_effects else leftovers_guarded(options.module_name)
    databases = changes_raised(list(getattr(options.module, "__dict__", {}).values()))
    watching = watched(patience if can_interrupt() else None)
    with watching as watchdog, guarded(guard), leftovers, databases:
        yield guard, watchdog
    _raise_stray_effect(guard, target)  # It came from a thread, after the last call.


def _raise_stray_effect(guard: Guard, target: Target) -> None:
    """Count an effect outside any call, as in a strategy, as the target's own."""
    if effect := guard.take_stopped():
        raise Stopped(str(effect), target.name)


@dataclass(eq=False, repr=False)
class _Run:
    """One run of Hypothesis on one target, under one plan."""

    target: Target
    plan: Plan
    attempt: Attempt
    max_rejected: float
    guard: Guard
    watchdog: Watchdog
    may_fork: bool
    tally: Tally = field(default_factory=Tally)
    #: Why the run was ended early, if it was, and the size of the example that ended it.
    stopped_by: CallOverLimit | CannotBuild | Stopped | None = None
    stopped_at: Size = Size.SMALL

    def try_examples(self, test: Callable[..., None], chosen: settings) -> None:
        """Have Hypothesis try the examples, and raise the user's own error if one fails."""
        key = f"{self.plan.options.module_name}.{self.target.name}"
        try:
            run_as(test, key, self._try_example, chosen, self.tally.statistics)
        except (Unsatisfiable, _Stop):
            pass  # The tally or ``stopped_by`` says why.
        except Flaky:
            # Hypothesis also says this of an example that we stopped and that had passed before.
            if self.stopped_by is None:
                raise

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
        match self.stopped_by:
            case None:
                return None
            case CannotBuild() as cause:
                raise NotTested(f"{self.target.name} is not tested: {cause}")
            case CallOverLimit() as cause if self.stopped_at > Size.SMALL:
                return replace(self.plan, largest=Size(self.stopped_at - 1), why_smaller=str(cause))
            case CallOverLimit(step=str(step)) as cause if step != self.target.name:
                return _without_step(self.plan, step, str(cause))
            case Stopped(step=str(step)) as cause if step != self.target.name:
                return _without_step(self.plan, step, cause.effect)
            case unavoidable:
                raise unavoidable

    def notes(self) -> list[str]:
        """Return the notes on a run without a failure.

        :raises NotTested: if it made too few calls to count as a pass.
        """
        name, plan, tally = self.target.name, self.plan, self.tally
        if tally.too_large and not tally.endings:
            cause = f"its strategies give no small arguments, and {plan.why_smaller}"
            raise NotTested(f"{name} is not tested: {cause}", is_due_to_limit=True)
        if tally.rejected_share() > self.max_rejected:
            notes = [f"Also, {text}" for text in plan.all_notes()]
            raise NotTested("\n".join([tally.why_hardly_tested(name), *notes]))
        if tally.endings[Unchecked] == tally.endings.total():
            plan.notes.add("its decorator answered every call itself, so no contract was checked")
        elif not tally.endings[Returned]:
            plan.notes.add(
                "every call raised an allowed exception, so no postcondition was checked"
            )
        return plan.all_notes()

    def _try_example(self, draw: st.DrawFn) -> None:
        """Try one example and count it. This is the test that Hypothesis runs."""
        trial = self._trial(draw)
        self.tally.endings[type(trial.ending)] += 1
        if isinstance(trial.ending, Failing):
            note(f"{_INTRODUCTIONS[type(trial.ending)]}:\n{trial.code.indented()}")
            error = trial.ending.error
            raise error.with_traceback(_users_frames(error.__traceback__))
        note(trial.code.indented())  # Hypothesis prints this only if it is verbose.

    def _trial(self, draw: st.DrawFn) -> Trial:
        """Draw and make one call. If none comes about, have Hypothesis drop the example or stop."""
        seconds = self.plan.options.time_limit if can_interrupt() else None
        limit = Limit(seconds, self.guard, self.watchdog, may_fork=self.may_fork)
        example = Example(draw, self.plan, limit)
        tally = self.tally
        try:
            with limit.enforced():
                try:
                    return self.attempt(example, self.target)
                finally:
                    _raise_stray_effect(self.guard, self.target)
        except Rejected as rejection:
            tally.rejections[rejection.cause, rejection.advice] += 1
            rejected, calls = tally.rejections.total(), tally.endings.total()
            if not tally.has_failure() and is_hopeless(rejected, calls, self.max_rejected):
                raise _Stop from None
            reject()
        except TooLarge:
            tally.too_large += 1
            reject()
        except (CallOverLimit, CannotBuild, Stopped) as cause:
            if tally.has_failure():
                reject()  # Hypothesis is shrinking a real failure, and that must not be lost.
            self.stopped_by = cause
            self.stopped_at = example.largest_drawn
            raise _Stop from None
        except UnsatisfiedAssumption:
            raise
        except Exception as error:
            error.add_note(
                f"This came from drawing the arguments, and not from {self.target.name}."
            )
            raise
        finally:
            self.may_fork = limit.may_fork


def _without_step(plan: Plan, step: str, cause: str) -> Plan:
    """Return the plan for another run, which leaves a method out of the objects' histories."""
    plan.notes.add(f"no state was reached through {step}, since {cause}")
    options = replace(plan.options, skip=plan.options.skip | {step})
    return replace(plan, options=options)


def _adjusted(chosen: settings, examples: int | None) -> settings:
    """Return the user's settings, without the checks that ours replace."""
    # The time limit stands in for the deadline, unless the user has chosen one.
    is_default = chosen.deadline == settings.get_profile("default").deadline
    return settings(
        chosen,
        deadline=None if is_default else chosen.deadline,
        max_examples=examples or chosen.max_examples,
        # That phase comments on arguments, which we print in another way.
        phases=[phase for phase in chosen.phases if phase is not Phase.explain],
        suppress_health_check=list({*chosen.suppress_health_check, *_REPLACED_CHECKS}),
    )


def _users_frames(trace: TracebackType | None) -> TracebackType | None:
    """Return a traceback without our frames and icontract's, which pytest would print."""
    entries = []
    while trace is not None:
        entries.append(trace)
        trace = trace.tb_next
    kept = None
    for entry in reversed(entries):
        if not _is_tool_frame(entry.tb_frame):
            kept = TracebackType(kept, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return kept


def _is_tool_frame(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(_TOOLS)
