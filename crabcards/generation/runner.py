"""Runs the examples of one target under Hypothesis, and smaller ones if they cost too much."""

from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from types import FrameType, TracebackType
from typing import Any, TypeAlias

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


@dataclass(eq=False)
class _Tally:
    """What became of the examples of one run."""

    max_rejected: float
    guard: Guard
    watchdog: Watchdog
    ends: Counter[type] = field(default_factory=Counter)
    #: How often each cause rejected an example, by the cause and the advice on it.
    rejections: Counter[tuple[str, str]] = field(default_factory=Counter)
    #: How many were dropped for their size alone.
    too_large: int = 0
    may_fork: bool = True
    #: Why the run was ended early, if it was.
    stopped_by: Exception | None = None
    last_size: Size = Size.SMALL
    statistics: list[Any] = field(default_factory=list)


def _is_tool_frame(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(_TOOLS)


def _users_frames(trace: TracebackType | None) -> TracebackType | None:
    """Leave out our frames and icontract's, whose long source pytest would print."""
    entries = []
    while trace is not None:
        entries.append(trace)
        trace = trace.tb_next
    kept = None
    for entry in reversed(entries):
        if not _is_tool_frame(entry.tb_frame):
            kept = TracebackType(kept, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return kept


@ensure(
    lambda rejected, calls, max_rejected, result: (
        not result or rejected > max_rejected * (rejected + calls)
    ),
    "Only if too many are rejected",
)
def is_hopeless(rejected: int, calls: int, max_rejected: float) -> bool:
    """Tell whether to give up: at least ten calls are due, and not a third of them were made."""
    due = (1 - max(max_rejected, 0.9)) * (rejected + calls)
    return due >= 10 and calls < due / 3


def _attempted(attempt: Attempt, example: Example, target: Target) -> Trial:
    """Try one example. An effect outside any call, as in a strategy, is the target's own."""
    try:
        return attempt(example, target)
    finally:
        if effect := example.limit.guard.take_stopped():
            raise Stopped(str(effect), target.name)


def _counted_trial(
    attempt: Attempt, target: Target, plan: Plan, tally: _Tally, draw: st.DrawFn
) -> Trial:
    """Try one example and count it. If it gets no call, have Hypothesis drop it, or stop."""
    seconds = plan.options.time_limit if can_interrupt() else None
    limit = Limit(seconds, tally.guard, tally.watchdog, may_fork=tally.may_fork)
    has_failed = tally.ends[Raised] + tally.ends[PreconditionRaised] > 0
    example = Example(draw, plan, limit)
    try:
        with limit.enforced():
            trial = _attempted(attempt, example, target)
    except Rejected as rejection:
        tally.rejections[rejection.cause, rejection.advice] += 1
        if not has_failed and is_hopeless(
            tally.rejections.total(), tally.ends.total(), tally.max_rejected
        ):
            raise _Stop from None
        reject()
    except TooLarge:
        tally.too_large += 1
        reject()
    except (CallOverLimit, CannotBuild, Stopped) as reason:
        if has_failed:
            reject()  # Hypothesis is shrinking a real failure, and that must not be lost.
        tally.stopped_by = reason
        tally.last_size = example.largest_drawn
        raise _Stop from None
    except UnsatisfiedAssumption:
        raise
    except Exception as error:
        error.add_note(f"This came from drawing the arguments, and not from {target.name}.")
        raise
    finally:
        tally.may_fork = limit.may_fork
    tally.ends[type(trial.ending)] += 1
    return trial


def _visit(attempt: Attempt, target: Target, plan: Plan, tally: _Tally, draw: st.DrawFn) -> None:
    """Try one example, and raise the user's own error if it fails."""
    trial = _counted_trial(attempt, target, plan, tally, draw)
    if isinstance(trial.ending, Failing):
        error = trial.ending.error
        note(f"{_INTRODUCTIONS[type(trial.ending)]}:\n{trial.code.indented()}")
        raise error.with_traceback(_users_frames(error.__traceback__))
    note(trial.code.indented())  # Hypothesis prints this only if it is verbose.


def _adjusted(chosen: settings, examples: int | None) -> settings:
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


def _rejected_share(tally: _Tally) -> float:
    if tally.ends.total() == 0:
        return 1.0
    if not tally.statistics:  # The run was given up, so Hypothesis reported nothing.
        return tally.rejections.total() / (tally.rejections.total() + tally.ends.total())
    phases = [counts.get("generate-phase", {}) for counts in tally.statistics]
    statuses = Counter(case["status"] for phase in phases for case in phase.get("test-cases", []))
    # An "overrun" is no rejection: Hypothesis cuts off its first examples to keep them short.
    rejected = max(0, statuses["invalid"] - tally.too_large)
    return rejected / max(1, rejected + statuses["valid"])


def _hardly_tested(name: str, tally: _Tally) -> str:
    share = f"{_rejected_share(tally):.0%} of the examples for {name} were rejected"
    if not tally.rejections:
        return (
            f"{share}, so it is hardly tested. A strategy filtered them out, or they were too large"
            " for Hypothesis. Pass a strategy that builds small, valid arguments outright."
        )
    (cause, advice), _ = tally.rejections.most_common(1)[0]
    return f"{share}, so it is hardly tested. Most often {cause}. {advice}"


@ensure(
    lambda plan, result: result.largest < plan.largest or result.options.skip > plan.options.skip,
    "Less is tried, so that the runs come to an end",
)
def _reduced_plan(over_limit: CallOverLimit, size: Size, plan: Plan, target: Target) -> Plan:
    """Return the plan for another run, after one call has cost too much."""
    if size > Size.SMALL:
        smaller = Size(size - 1)
        return replace(plan, largest=smaller, why_smaller=str(over_limit))
    if over_limit.step not in (None, target.name):
        return _without_step(plan, str(over_limit.step), str(over_limit))
    raise over_limit


def _without_step(plan: Plan, step: str, cause: str) -> Plan:
    """Return the plan for another run, which leaves a method out of the objects' histories."""
    plan.notes.add(f"no state was reached through {step}, since {cause}")
    options = replace(plan.options, skip=plan.options.skip | {step})
    return replace(plan, options=options)


def run(
    test: Callable[..., None],
    target: Target,
    options: Options,
    examples: int | None,
    max_rejected: float,
    attempt: Attempt = try_once,
) -> list[str]:
    """Test one target, and give the notes on its pass. A failure raises the user's own error.

    :param test: the function that pytest runs, with whatever Hypothesis's decorators put on it.
    :raises NotTested: if there were too few calls for a verdict.
    :raises CallOverLimit: if a call on small arguments passes the time limit.
    :raises Stopped: if it would have an effect that is not allowed.
    """
    may_have_effects = is_among(target, options.allow_effects)
    guard = Guard([temporary_folder(), storage_folder()], is_lifted=may_have_effects)
    patience = options.time_limit and options.time_limit + _GRACE_SECONDS
    # Where some effects are allowed, we cannot tell whose a later one is.
    module = getattr(options.module, "__name__", "")
    leftovers = nullcontext() if options.allow_effects else leftovers_guarded(module)
    may_fork = not shares_memory()
    databases = changes_raised(list(getattr(options.module, "__dict__", {}).values()))
    watching = watched(patience if can_interrupt() else None)
    with watching as watchdog, guarded(guard), leftovers, databases:
        new_tally = partial(_Tally, max_rejected, guard, watchdog, may_fork=may_fork)
        notes = _run_until_done(test, target, options, examples, attempt, new_tally)
    if effect := guard.take_stopped():  # It came from a thread, after the last call.
        raise Stopped(str(effect), target.name)
    return notes


def _run_until_done(
    test: Callable[..., None],
    target: Target,
    options: Options,
    examples: int | None,
    attempt: Attempt,
    new_tally: Callable[[], _Tally],
) -> list[str]:
    """Start again with less for as long as a call costs too much, or a step is stopped."""
    chosen = _adjusted(settings_of(test), examples)
    plan = Plan(options, draw_value, max_steps=chosen.stateful_step_count)
    key = f"{getattr(options.module, '__name__', '')}.{target.name}"
    while True:
        tally = new_tally()
        visit = partial(_visit, attempt, target, plan, tally)
        try:
            run_as(test, key, visit, chosen, tally.statistics)
        except (Unsatisfiable, _Stop):
            pass  # The tally says why.
        except Flaky:
            # Hypothesis also says this of an example that we stopped and that had passed before.
            if tally.stopped_by is None:
                raise
        match tally.stopped_by:
            case CannotBuild() as cause:
                raise NotTested(f"{target.name} is not tested: {cause}")
            case CallOverLimit() as over_limit:
                plan = _reduced_plan(over_limit, tally.last_size, plan, target)
            case Stopped(step=str(step)) as stopped if step != target.name:
                plan = _without_step(plan, step, stopped.effect)
            case Stopped() as stopped:
                raise stopped
            case _:
                break
    if tally.too_large and not tally.ends:
        raise NotTested(
            f"{target.name} is not tested: its strategies give no small arguments, and"
            f" {plan.why_smaller}",
            is_due_to_limit=True,
        )
    if _rejected_share(tally) > tally.max_rejected:
        notes = [f"Also, {text}" for text in plan.all_notes()]
        raise NotTested("\n".join([_hardly_tested(target.name, tally), *notes]))
    if tally.ends[Unchecked] == tally.ends.total():
        plan.notes.add("its decorator answered every call itself, so no contract was checked")
    elif not tally.ends[Returned]:
        plan.notes.add("every call raised an allowed exception, so no postcondition was checked")
    return plan.all_notes()
