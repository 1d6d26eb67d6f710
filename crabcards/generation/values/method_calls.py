"""Brings an object into some state, by calling its own methods within their preconditions.

Hypothesis's state machines test a whole class in one test, and cannot give a used object to another
function. So the steps are drawn here, and they shrink like any other part of an example.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from hypothesis import strategies as st
from icontract import ViolationError

from crabcards import contracts
from crabcards.contracts.calls import is_from_postcondition_or_invariant
from crabcards.generation.calls.call import Call, code_of
from crabcards.generation.calls.code import Code, assigned, then_run
from crabcards.generation.errors import CannotBuild, Rejected, Stopped
from crabcards.generation.options import entry_for, is_among
from crabcards.generation.preconditions.constraints import Constraint
from crabcards.generation.targets.classes import constructor_of, is_contracted, members_of
from crabcards.generation.targets.origins import is_from_a_framework, is_handwritten
from crabcards.generation.targets.target import (
    Body,
    Target,
    TargetKind,
    body_of,
    has_clauses,
    receiver_of,
)
from crabcards.generation.targets.type_hints import Hint
from crabcards.generation.values.arguments import constraints_about_receiver, draw_call
from crabcards.generation.values.example import Example
from crabcards.generation.values.sizes import STEPS, size_for
from crabcards.running.boundary import Raised

# Of the methods with an underscore, only these are there to change an object.
_CHANGING = (
    "__setitem__",
    "__delitem__",
    "__iadd__",
    "__isub__",
    "__ior__",
    "__call__",
    "__next__",
    "__enter__",
)
_PLAIN = bool, int, float, str


class StepRaised(Exception):
    """A method raised, so its object may be half changed. The method's own test reports that."""

    def __init__(self, step: Target) -> None:
        super().__init__()
        self.step = step


class TargetFailed(Exception):
    """The method under test broke its contract while it only helped to build an object."""

    def __init__(self, call: Call, code: Code, ending: Raised) -> None:
        super().__init__()
        self.call = call
        self.code = code
        self.ending = ending


@dataclass(eq=False, repr=False)
class UsedObject:
    """An object, and what has been done to it."""

    instance: Any
    hint: Hint
    methods: list[Target]
    #: Its name in the code, once a method has been called.
    variable: str | None = None
    calls: int = 0


def steps_for(example: Example, cls: type) -> list[Target]:
    """Return the methods that may be called to change an instance."""
    options = example.plan.options
    if cls.__module__ != options.module_name and not is_contracted(cls):
        return []
    return [
        member
        for member in members_of(cls)
        if member.kind in (TargetKind.METHOD, TargetKind.SETTER)
        and (not member.attribute.startswith("_") or member.attribute in _CHANGING)
        and receiver_of(member) is not None
        and body_of(member) in (Body.PLAIN, Body.COROUTINE, Body.GENERATOR)
        and not is_among(member, options.skip)
        and not is_from_a_framework(member.function, cls)
        # A strategy for all arguments brings an instance of its own.
        and isinstance(entry_for(member, options.strategies, {}), Mapping)
    ]


def _is_enabled(example: Example, used: UsedObject, method: Target) -> bool:
    """Tell whether the object's state allows a call of this method, for some arguments."""
    groups = constraints_about_receiver(method)
    return not all(example.refuses(constraints, used.instance) for constraints in groups)


def _take_step(example: Example, used: UsedObject, methods: list[Target]) -> None:
    """Call one of the methods, unless its preconditions refuse the arguments that are drawn."""
    writer = example.writer
    step = example.one_of(methods)
    try:
        with example.inside():
            fixed = {str(receiver_of(step)): used.instance}
            call = draw_call(example, step, used.hint, fixed)
        code = code_of(call, writer)
        if example.caller.check_preconditions(call, code) is not None:
            return
    except Rejected:
        return
    except Stopped as stopped:
        raise Stopped(stopped.effect, stopped.culprit, stopped.step or step.name) from None
    except CannotBuild as error:
        example.plan.notes.add(f"no state was reached through {step.name}: {error}")
        return
    if used.variable is None:
        used.variable = writer.new_variable(type(used.instance).__name__)
        construction = writer.code_of(used.instance)
        writer.remember(used.instance, assigned(used.variable, construction))
        code = code_of(call, writer)
    ending = example.caller.make(call, code, is_step=True)
    if isinstance(ending, Raised):
        if step == example.target and is_from_postcondition_or_invariant(ending.error):
            raise TargetFailed(call, code, ending)
        has_test = has_clauses(step.function) or contracts.invariants(type(used.instance))
        if isinstance(ending.error, ViolationError) and not has_test:
            example.plan.notes.add(f"{step.name} violates a contract of something that it calls")
        raise StepRaised(step)
    used.calls += 1
    # An immutable class reaches its states through the results of its methods.
    is_successor = type(ending.value) is type(used.instance)
    if is_successor and ending.value is not used.instance and example.draw(st.booleans()):
        used.instance = ending.value
        writer.remember(used.instance, assigned(used.variable, code))
    else:
        writer.remember(used.instance, then_run(code, used.variable))


def _can_start_in_any_state(instance: object) -> bool:
    """Tell whether this is a dataclass that holds only the numbers and texts that it was given."""
    if not is_dataclass(instance) or hasattr(instance, "__post_init__"):
        return False
    if is_handwritten(constructor_of(type(instance)).function):
        return False
    return all(
        field.init and type(getattr(instance, field.name)) in _PLAIN for field in fields(instance)
    )


def after_some_steps(example: Example, used: UsedObject, constraints: Sequence[Constraint]) -> Any:
    """Return the object after some calls of its methods, and more while it is refused.

    :raises StepRaised: if a method raises.
    """
    if not used.methods or example.plan.max_steps == 0:
        return used.instance
    if _can_start_in_any_state(used.instance):
        wanted = 0
    elif example.depth == 0:
        wanted = example.integer(0, STEPS[example.size()])
    else:  # Otherwise objects within objects would multiply the steps.
        wanted = example.integer(0, 1) if example.depth == 1 else 0
    # If all were equally likely, a ``pop`` would mostly undo each ``push``.
    favourite = example.one_of(used.methods)
    for taken in range(example.plan.max_steps):
        is_extra = taken >= wanted
        if is_extra and not example.refuses(constraints, used.instance):
            break
        methods = [method for method in used.methods if _is_enabled(example, used, method)]
        if not methods or (is_extra and not example.may_retry()):
            break
        if favourite in methods and len(methods) > 1:
            methods += [favourite] * len(methods)
        with example.span():
            _take_step(example, used, methods)
    example.note_size(size_for(min(wanted, used.calls), STEPS))
    return used.instance
