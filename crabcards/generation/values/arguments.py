"""The arguments of one call, drawn one after another, so that each can depend on those before."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from hypothesis import strategies as st

from crabcards import contracts
from crabcards.generation.cache import cached
from crabcards.generation.calls.call import Call
from crabcards.generation.errors import CannotBuild
from crabcards.generation.options import Given, entry_for
from crabcards.generation.preconditions import expressions
from crabcards.generation.preconditions.constraints import (
    Constraint,
    about,
    constraints_of,
    renamed,
)
from crabcards.generation.targets.classes import guards_of
from crabcards.generation.targets.target import VARIADIC, Target, parameters_of, receiver_of
from crabcards.generation.targets.type_hints import Hint, filled_in, hint_of, variables_of
from crabcards.generation.values.example import DEEP, Example
from crabcards.generation.values.from_strategies import adopt, draw_from_strategy

_TRIES = 3
#: The type of the name of an argument that goes to ``**kwargs``.
Keyword = Literal["a", "b", "c", "key", "name"]


@cached
def _constraint_groups(target: Target) -> list[list[Constraint]]:
    """Return one group of constraints for each inherited alternative of the preconditions."""
    parameters = parameters_of(target)
    own, *others = guards_of(target)
    shared = [clause for function in others for clause in contracts.preconditions(function)]
    names = [*parameters, "_ARGS", "_KWARGS"]
    groups = [
        [constraint for clause in [*group, *shared] for constraint in constraints_of(clause, names)]
        for group in contracts.precondition_groups(own)
    ]
    # icontract knows the variadic arguments only by these names.
    spellings = {
        inspect.Parameter.VAR_POSITIONAL: "_ARGS",
        inspect.Parameter.VAR_KEYWORD: "_KWARGS",
    }
    if all(parameter.kind in spellings for parameter in parameters.values()):
        changes = {spellings[parameter.kind]: name for name, parameter in parameters.items()}  # type: ignore[index]
        groups = [renamed(group, changes) for group in groups]
    return groups


@cached
def constraints_about_receiver(method: Target) -> list[list[Constraint]]:
    """Return what each group of a method's constraints says of ``self``. One must hold."""
    return [about(str(receiver_of(method)), group, {}) for group in _constraint_groups(method)]


@cached
def _in_order(target: Target, sources: tuple[str, ...]) -> list[str]:
    """Return the parameters in the order in which each can be drawn to fit those before.

    A number comes after the container that it indexes, and before one whose length it fixes.
    """
    parameters = parameters_of(target)
    numbers = {name for name in parameters if parameters[name].annotation in (int, "int")}
    last = set()
    for name in parameters:
        for source in sources:
            others = expressions.names_in(source) & set(parameters) - {name}
            sized = f"len({name}) == _", f"_ == len({name})"
            is_sized = any(expressions.operands(form, source) for form in sized)
            is_member = expressions.operands(f"{name} in _", source)
            is_looped_over = expressions.iterable_of(source) == name
            if (
                (is_sized and others & numbers)
                or (is_member and others)
                or (is_looped_over and others - numbers)
            ):
                last.add(name)
    return sorted(parameters, key=lambda name: (name in last, name in numbers))


def _gathered(parameter: inspect.Parameter, hint: Hint) -> Hint:
    """Return the type of all that a parameter takes: ``tuple[int, ...]`` for ``*args: int``."""
    if parameter.kind is parameter.VAR_POSITIONAL:
        return tuple[hint, ...]
    if parameter.kind is parameter.VAR_KEYWORD:
        return dict[Keyword, hint]
    return hint


def _is_required(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind not in VARIADIC


def _jointly_given(example: Example, target: Target, given: Given) -> dict[str, Any]:
    """Return arguments from the user's strategy for all of them, or ``{}`` if there is none."""
    if isinstance(given, Mapping):
        return {}
    values = example.draw(given)
    if not isinstance(values, Mapping):
        raise CannotBuild(f"the strategy for {target.name} must give dictionaries of arguments")
    for value in values.values():
        adopt(example, value)
    return dict(values)


def _draw_given(
    example: Example, strategy: st.SearchStrategy[Any], constraints: Sequence[Constraint]
) -> Any:
    """Draw from the user's strategy, and again a few times while the constraints refuse."""
    for _ in range(_TRIES):
        value = draw_from_strategy(example, strategy)
        if not example.refuses(constraints, value):
            break
    return value


def draw_call(
    example: Example,
    target: Target,
    owner: Hint,
    fixed: Mapping[str, Any],
    more_constraints: Sequence[Constraint] = (),
) -> Call:
    """Draw arguments that are likely to meet the preconditions.

    :param owner: the type of the instance, such as ``Box[int]``.
    :param fixed: the arguments that are there already.
    :param more_constraints: what else is wanted of the arguments.
    """
    parameters = parameters_of(target)
    given = entry_for(target, example.plan.options.strategies, {})
    values = _jointly_given(example, target, given) | dict(fixed)
    unknown = set(given if isinstance(given, Mapping) else values) - set(parameters)
    if unknown:
        raise CannotBuild(
            f"{target.name} has no parameters {sorted(unknown)} to give strategies for"
        )
    if not isinstance(given, Mapping):
        missing = [
            name for name in parameters if name not in values and _is_required(parameters[name])
        ]
        if missing:
            raise CannotBuild(f"the strategy for {target.name} gives no value for {missing}")
        return Call(target, values)
    constraints = [*example.one_of(_constraint_groups(target)), *more_constraints]
    meanings = {**variables_of(owner), Self: owner}
    defaults: dict[str, Any] = {}
    for name in _in_order(target, tuple(constraint.source for constraint in constraints)):
        if name in values:
            continue
        parameter = parameters[name]
        about_it = about(name, constraints, defaults | values)
        if name in given:
            values[name] = _draw_given(example, given[name], about_it)
        elif _is_left_out(example, target, parameter, about_it):
            if parameter.kind not in VARIADIC:
                defaults[name] = parameter.default
        else:
            hint = _gathered(parameter, filled_in(hint_of(target, name), meanings))
            try:
                values[name] = example.value(hint, about_it)
            except CannotBuild as error:
                if parameter.default is parameter.empty:
                    raise
                example.plan.notes.add(f"{name} of {target.name} kept its default: {error}")
    return Call(target, values)


def _is_left_out(
    example: Example,
    target: Target,
    parameter: inspect.Parameter,
    constraints: Sequence[Constraint],
) -> bool:
    """Decide whether to pass nothing for a parameter. One without a usable type is never passed."""
    if _is_required(parameter):
        return False
    is_variadic = parameter.kind in VARIADIC
    try:
        hint_of(target, parameter.name)
    except CannotBuild as error:
        example.give_up_proof()
        if is_variadic or parameter.annotation is not parameter.empty:
            example.plan.notes.add(f"nothing was passed for {parameter.name}: {error}")
        return True
    if is_variadic or example.refuses(constraints, parameter.default):
        return False
    return example.depth >= DEEP or example.one_time_in(4)
