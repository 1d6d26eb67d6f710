"""Instances of the user's classes: built by the constructor, then used through their methods.

A constructor that fails in here only rejects the example, since its own test reports that.
"""

import inspect
from collections.abc import Sequence
from functools import partial
from typing import Any

from crabcards import contracts
from crabcards.contracts.calls import broken_invariant
from crabcards.generation.cache import cached
from crabcards.generation.calls.call import code_of
from crabcards.generation.calls.caller import described
from crabcards.generation.calls.code import assigned
from crabcards.generation.errors import CannotBuild, Obstacle, Rejected
from crabcards.generation.preconditions.constraints import (
    UNKNOWN,
    VALUE,
    Constraint,
    about,
    constraints_of,
    renamed,
)
from crabcards.generation.targets.classes import (
    built_from,
    concrete_classes,
    constructor_of,
    fits_protocol,
    is_only_a_base,
)
from crabcards.generation.targets.discovery import classes_of
from crabcards.generation.targets.target import Target, parameters_of
from crabcards.generation.targets.type_hints import Hint, as_subclass, class_of, is_compatible
from crabcards.generation.values.arguments import draw_call
from crabcards.generation.values.example import DEEP, Example
from crabcards.generation.values.method_calls import (
    StepRaised,
    UsedObject,
    after_some_steps,
    steps_for,
)
from crabcards.running.boundary import Raised

_DEEPEST = 3 * DEEP


@cached
def _invariant_constraints(cls: type) -> list[Constraint]:
    constraints = [
        constraint
        for clause in contracts.invariants(cls)
        for constraint in constraints_of(clause, ["self"])
    ]
    return about("self", constraints, {})


def about_parameters(constructor: Target, constraints: Sequence[Constraint]) -> list[Constraint]:
    """Return the invariants and other constraints on an instance, in terms of its arguments.

    This takes a field to hold the argument of its name, with or without an underscore before it.
    """
    assert constructor.owner is not None
    constraints = [*_invariant_constraints(constructor.owner), *constraints]
    # In ``cell.col <= row``, that ``row`` is not the constructor's.
    constraints = renamed(constraints, dict.fromkeys(parameters_of(constructor), UNKNOWN))
    if built_from(constructor):
        return renamed(constraints, {VALUE: "value"})
    fields = {
        f"{VALUE}.{prefix}{name}": name
        for name in parameters_of(constructor)
        for prefix in ("", "_")
    }
    return renamed(constraints, fields)


def construct(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw arguments for the constructor, and return the new instance."""
    cls = class_of(hint)
    constructor = constructor_of(cls)
    advice = (
        "Pass a strategy for the arguments of its constructor, as a dictionary:"
        f" strategies={{{cls.__qualname__}: strategy}}"
    )
    wanted = about_parameters(constructor, constraints)
    parameters = list(parameters_of(constructor))
    # A class of one argument often stands for it, as a ``Hand`` does for its cards. Try that too.
    if constraints and len(parameters) == 1 and not example.one_time_in(2):
        wanted = renamed(wanted, {VALUE: parameters[0]})
    with example.inside():
        call = draw_call(example, constructor, hint, {}, wanted)
    code = code_of(call, example.writer)
    try:
        raised = example.caller.check_preconditions(call, code)
    except Rejected as refusal:
        raise Rejected(f"no {cls.__qualname__} was built, as {refusal.cause}", advice) from None
    if raised is not None:
        raise Rejected(f"a precondition of {constructor.name} raised", advice)
    ending = example.caller.make(call, code)
    if isinstance(ending, Raised):
        cause = f"{constructor.name} raised {type(ending.error).__name__}"
        broken = broken_invariant(ending.error)
        if broken is not None:
            cause = f"a new {cls.__qualname__} broke the invariant `{described(broken.clause)}`"
        raise Rejected(cause, advice)
    # A ``__new__`` may hand back its argument, which is then written as it is.
    if cls in type(ending.value).__mro__:
        example.writer.remember(ending.value, code)
    return ending.value


def _draw_instance(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Build an instance and use it. If a method raises, start again without that method."""
    methods = steps_for(example, class_of(hint))
    while True:
        try:
            instance = construct(example, hint, constraints)
        except Obstacle as obstacle:
            # With constraints, it may be only such an instance that cannot be had.
            if not constraints or isinstance(obstacle, CannotBuild):
                obstacle.unbuilt = obstacle.unbuilt or class_of(hint)
            raise
        if type(instance) is not class_of(hint):
            return instance
        if example.depth > 0 and inspect.unwrap(type(instance).__eq__) is object.__eq__:
            # It may be picked again from what holds it, and only the same object is equal to it.
            variable = example.writer.new_variable(type(instance).__name__)
            example.writer.remember(instance, assigned(variable, example.writer.code_of(instance)))
        try:
            return after_some_steps(example, UsedObject(instance, hint, methods), constraints)
        except StepRaised as failed:
            methods = [method for method in methods if method != failed.step]


def _leaves_first(base: type) -> list[type]:
    """Return the subclasses, with those first whose constructors do not ask for another of them."""
    return sorted(
        concrete_classes(base),
        key=lambda cls: base.__name__ in str(list(parameters_of(constructor_of(cls)).values())),
    )


def draw_object(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw an instance in some state. An abstract class is drawn through its subclasses."""
    base = class_of(hint)
    if example.depth > _DEEPEST:
        raise Rejected(
            f"each {base.__qualname__} needed another, without end",
            f"Register a strategy for it: st.register_type_strategy({base.__qualname__}, ...)",
        )
    classes = _leaves_first(base)
    module = example.plan.options.module
    if not classes and module is not None:  # A class need not inherit from a protocol.
        classes = [cls for cls in classes_of(module) if fits_protocol(cls, base)]
        classes = [cls for cls in classes if not is_only_a_base(cls)]
    if classes == [base]:
        return _draw_instance(example, hint, constraints)
    classes = [cls for cls in classes if is_compatible(hint, cls)]
    if not classes:
        raise CannotBuild(
            f"{base.__qualname__} is abstract, and no subclass of it has been imported."
            " Import one in the test file, or use st.register_type_strategy"
        )
    hints = [as_subclass(hint, cls) for cls in classes]
    return example.from_one_of(hints, partial(example.value, constraints=constraints))
