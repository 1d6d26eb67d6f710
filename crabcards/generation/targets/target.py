"""A target is something to call: a function, a constructor, a method or one side of a property."""

import contextlib
import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, partial
from typing import cast

from crabcards import contracts
from crabcards.contracts import WHEN_BUILT, Function, invariant
from crabcards.generation.cache import cached
from crabcards.generation.targets.origins import from_nothing

VARIADIC = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD

if sys.version_info >= (3, 14):
    from annotationlib import Format

    # Otherwise one annotation that names something unknown would make the whole signature raise.
    signature_of = partial(inspect.signature, annotation_format=Format.FORWARDREF)
else:
    signature_of = inspect.signature


class TargetKind(Enum):
    """How a target is called."""

    FUNCTION = auto()  # Static methods and class methods too.
    CONSTRUCTOR = auto()
    METHOD = auto()
    GETTER = auto()
    SETTER = auto()
    DELETER = auto()


class Body(Enum):
    """What it takes, after the call, to run a function's body."""

    PLAIN = auto()
    COROUTINE = auto()
    GENERATOR = auto()
    ASYNC_GENERATOR = auto()
    CONTEXT = auto()
    ASYNC_CONTEXT = auto()


_SUFFIXES = {TargetKind.SETTER: " (setter)", TargetKind.DELETER: " (deleter)"}


@invariant(
    lambda self: self.owner is not None or self.kind is TargetKind.FUNCTION,
    "Only a function can do without a class",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Target:
    """A function with its contracts, and the class on which it is called. It may be inherited."""

    function: Function
    #: The name by which its module or its class knows it.
    attribute: str
    kind: TargetKind = TargetKind.FUNCTION
    owner: type | None = None
    #: One of its ``@overload`` definitions, whose parameters then count in place of its own.
    overload: Function | None = None

    @cached_property
    def name(self) -> str:
        """The id of its test, such as ``Hand.draw``."""
        owner = f"{self.owner.__qualname__}." if self.owner else ""
        return owner + self.attribute + _SUFFIXES.get(self.kind, "")

    @cached_property
    def defining_name(self) -> str:
        """Its name where it was defined, which for an inherited method is in a base class."""
        defined = getattr(inspect.unwrap(self.function), "__qualname__", self.attribute)
        return defined + _SUFFIXES.get(self.kind, "")


@cached
def parameters_of(target: Target) -> dict[str, inspect.Parameter]:
    """Return the parameters that a caller fills in. For a constructor, the class is called."""
    if target.function is from_nothing and "__signature__" in dir(target.owner):
        # Such a class, as pydantic makes, takes other arguments than its ``__init__`` shows.
        return dict(signature_of(cast(type, target.owner)).parameters)
    found = list(signature_of(target.overload or target.function).parameters.values())
    if target.kind is TargetKind.CONSTRUCTOR and found and found[0].kind not in VARIADIC:
        del found[0]
    return {parameter.name: parameter for parameter in found}


@cached
def receiver_of(target: Target) -> str | None:
    """Return the name of the parameter that takes the instance, which is mostly ``self``."""
    if target.kind in (TargetKind.FUNCTION, TargetKind.CONSTRUCTOR):
        return None
    return next(iter(parameters_of(target)), None)


@cached
def body_of(target: Target) -> Body:
    """Tell what kind of body a target has."""
    body = inspect.unwrap(target.function)
    # This stops at the wrapper that ``contextmanager`` makes, if there is one.
    wrapper = inspect.unwrap(
        target.function, stop=lambda layer: getattr(layer, "__globals__", None) is vars(contextlib)
    )
    is_context = wrapper is not body
    if inspect.isgeneratorfunction(body):
        return Body.CONTEXT if is_context else Body.GENERATOR
    if inspect.isasyncgenfunction(body):
        return Body.ASYNC_CONTEXT if is_context else Body.ASYNC_GENERATOR
    return Body.COROUTINE if inspect.iscoroutinefunction(body) else Body.PLAIN


def has_clauses(function: Function) -> bool:
    """Tell whether a function has preconditions or postconditions, be they inherited."""
    return bool(contracts.preconditions(function) or contracts.postconditions(function))


def dispatched_to(function: Function) -> list[Function]:
    """Return the contracted functions that are registered with a ``singledispatch`` function."""
    registry = getattr(function, "registry", None)
    if not isinstance(registry, Mapping):
        return []
    return [found for kind, found in registry.items() if kind is not object and has_clauses(found)]
