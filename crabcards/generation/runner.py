"""Tests one target within its budget: on all inputs if they are few, else on two runs of examples.

The first run draws from whole ranges. The second draws edge values, such as the code's constants.
"""

from collections.abc import Callable
from dataclasses import replace

from hypothesis import HealthCheck, Phase, settings
from hypothesis.errors import DidNotReproduce

from crabcards.generation.calls.supervision import supervised
from crabcards.generation.errors import Stopped
from crabcards.generation.exhaustive import try_all_inputs
from crabcards.generation.hypothesis_internals import settings_of
from crabcards.generation.options import Options, is_among
from crabcards.generation.sampling import Attempt, Run, Sampler
from crabcards.generation.targets.constants import constants_of
from crabcards.generation.targets.implementations import implementations_of
from crabcards.generation.targets.target import Target
from crabcards.generation.targets.untestable import has_clauses_off
from crabcards.generation.trial import try_once
from crabcards.generation.values.dispatch import draw_value
from crabcards.generation.values.example import Plan

__tracebackhide__ = True  # pytest shows the user's frames, and none of these.

#: All inputs are tried if there are at most so many for each example that the settings ask for.
INPUTS_PER_EXAMPLE = 50
# Trying all inputs stops at this share of the budget, and the first run at that one.
_END_OF_ALL_INPUTS = 0.4
_END_OF_FIRST_RUN = 0.7
# Our own message on rejections says more, and a busy machine is no fault.
_REPLACED_CHECKS = {
    HealthCheck.filter_too_much,
    HealthCheck.too_slow,
    HealthCheck.data_too_large,
    HealthCheck.large_base_example,
}


def run_test(
    test: Callable[..., None],
    target: Target,
    options: Options,
    examples: int | None,
    max_rejected: float,
) -> list[str]:
    """Test one target, and return the notes on its pass. A failure raises the user's own error.

    :param test: the function that pytest runs, with whatever Hypothesis's decorators put on it.
    :raises NotTested: if there were too few calls for a verdict.
    :raises CallOverLimit: if a call on small arguments passes the time limit.
    :raises Stopped: if it would have an effect that is not allowed.
    """
    chosen = _adjusted(settings_of(test), examples)
    plan = Plan(options, draw_value, max_steps=chosen.stateful_step_count)
    if has_clauses_off(target):
        plan.notes.add("some of its clauses were not checked, since enabled= switches them off")
    with supervised(target, options) as limit:
        sampler = Sampler(test, target, chosen, limit, try_once, max_rejected)
        if _may_have_effects(target, options):
            return sampler.run(plan).notes()
        if Phase.generate in chosen.phases:
            most = INPUTS_PER_EXAMPLE * chosen.max_examples
            if proof := try_all_inputs(target, plan, limit, most, _END_OF_ALL_INPUTS):
                return [proof]
        try:
            first = sampler.run(plan, _END_OF_FIRST_RUN)
        except DidNotReproduce:  # The example of ``@reproduce_failure`` may be the second run's.
            _run_on_edges(sampler, plan)
            raise
        return first.notes(_run_on_edges(sampler, first.plan) if first.has_edges else None)


def _may_have_effects(target: Target, options: Options) -> bool:
    """Tell whether its effects are real. It then gets neither all inputs nor edge values."""
    functions = [target, *implementations_of(target)] if options.allow_effects else []
    return any(is_among(function, options.allow_effects) for function in functions)


def _run_on_edges(sampler: Sampler, plan: Plan) -> Run | None:
    """Make the second run, or return None if the arguments cannot be built without an effect."""
    # A constant may be the name of a file, so no effect is allowed in this run.
    allowed = plan.options.allow_effects
    options = replace(plan.options, allow_effects=frozenset(), skip=plan.options.skip | allowed)
    try:
        return sampler.run(replace(plan, options=options, constants=constants_of(sampler.target)))
    except Stopped as stopped:
        if not allowed:
            raise
        plan.notes.add(f"no edge values were tried, since {stopped.effect}")
        return None


def run_for_audit(
    test: Callable[..., None],
    target: Target,
    options: Options,
    max_rejected: float,
    attempt: Attempt,
) -> list[str]:
    """Do as ``run_test`` does, but only the first run, and with ``attempt`` for each example."""
    chosen = _adjusted(settings_of(test), examples=None)
    plan = Plan(options, draw_value, max_steps=chosen.stateful_step_count)
    with supervised(target, options) as limit:
        return Sampler(test, target, chosen, limit, attempt, max_rejected).run(plan).notes()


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
