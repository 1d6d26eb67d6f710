"""Strategies for arguments, which icontract-hypothesis infers from the preconditions.

It is shown only the preconditions of one argument. It filters by the others with a rewrite of
their bytecode that fails on Python 3.11 and newer, so those are applied here.
"""

import inspect
import typing
from collections.abc import Mapping
from functools import partial
from typing import Any

import icontract_hypothesis
from hypothesis import reject
from hypothesis import strategies as st
from hypothesis.strategies._internal.types import _global_type_lookup
from icontract import ensure, require

from crabcards import contracts
from crabcards.contracts import Clause, Function

Arguments = dict[str, Any]
#: A strategy for all keyword arguments at once, or strategies for some of them by name.
Given = st.SearchStrategy[Arguments] | Mapping[str, st.SearchStrategy[Any]]

__tracebackhide__ = True
_VARIADIC = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD


@ensure(lambda function, result: function.__name__ != "__init__" or "self" not in result, "No self")
def parameters_of(function: Function) -> dict[str, inspect.Parameter]:
    """Give the parameters that a caller fills in. For a constructor, the class is called."""
    found = list(inspect.signature(function).parameters.values())
    return {p.name: p for p in found[function.__name__ == "__init__" :] if p.kind not in _VARIADIC}


@ensure(
    lambda function, result: result or contracts.preconditions(function), "Only a guard refuses"
)
def _is_allowed(function: Function, arguments: Arguments) -> bool:
    defaults = {name: each.default for name, each in parameters_of(function).items()}
    values = defaults | arguments
    return any(
        all(clause.evaluate(values) for clause in group if set(clause.parameters) <= set(values))
        for group in contracts.precondition_groups(function)
    )


@require(lambda hints: "return" not in hints, "The hints of parameters", enabled=True)
def _inferred(hints: dict[str, Any], clauses: list[Clause]) -> st.SearchStrategy[Arguments]:
    stub: Any = lambda **_: None  # noqa: E731
    stub.__signature__ = inspect.Signature(
        [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in hints]
    )
    for clause in clauses:
        if len(clause.parameters) == 1 and clause.parameters[0] in hints:
            stub = require(clause.condition, enabled=True)(stub)
    stub.__annotations__ = dict(hints)  # Last, since from Python 3.14 a wrapper would lose them.
    found: st.SearchStrategy[Arguments] = icontract_hypothesis.infer_strategy(stub)
    # An integer that must fit another argument is mostly a count or an index, so try small ones.
    joint = {name for clause in clauses if clause.parameters[1:] for name in clause.parameters}
    small = {name: st.integers(0, 5) for name in hints if name in joint and hints[name] is int}
    if not small:
        return found
    return st.builds(dict.__or__, found, st.fixed_dictionaries({}, optional=small))


@require(
    lambda function, given: (
        not isinstance(given, Mapping) or set(given) <= set(parameters_of(function))
    ),
    "Strategies for its own parameters",
    enabled=True,
)
def arguments_for(
    function: Function, owner: type | None, given: Given
) -> st.SearchStrategy[Arguments]:
    """Give a strategy for keyword arguments that meet the preconditions.

    :raises TypeError: if a parameter has no annotation, no default and no given strategy.
    """
    if isinstance(given, Mapping):
        parameters = parameters_of(function)
        hints = typing.get_type_hints(inspect.unwrap(function))
        if owner and "self" in parameters:
            hints.setdefault("self", owner)
        wanted = [name for name in parameters if name not in given]
        if bare := [
            n for n in wanted if n not in hints and parameters[n].default is inspect.Parameter.empty
        ]:
            raise TypeError(
                f"{function.__qualname__} needs a type annotation or a strategy for {bare}"
            )
        hints = {name: hints[name] for name in wanted if name in hints}
        groups = [_inferred(hints, group) for group in contracts.precondition_groups(function)]
        given = st.builds(dict.__or__, st.one_of(groups), st.fixed_dictionaries(dict(given)))
    return given.filter(partial(_is_allowed, function))


@require(
    lambda function, arguments: set(arguments) <= set(parameters_of(function)),
    "Its own parameters",
    enabled=True,
)
def call(function: Function, owner: type | None, arguments: Arguments) -> Any:
    """Call a function, or the class of a constructor."""
    parameters = parameters_of(function)
    leading = [
        name for name in parameters if parameters[name].kind is inspect.Parameter.POSITIONAL_ONLY
    ]
    keywords = {name: value for name, value in arguments.items() if name not in leading}
    target = owner if owner and function.__name__ == "__init__" else function
    return target(*(arguments[name] for name in leading if name in arguments), **keywords)


@ensure(lambda cls, result: isinstance(result, cls), "An instance")
def _built(cls: type[Any], arguments: Arguments) -> Any:
    try:
        return call(cls.__init__, cls, arguments)
    except AssertionError:  # A broken invariant is for the constructor's own test to report.
        reject()


@require(lambda cls: isinstance(cls, type), "A class", enabled=True)
def register(cls: type[Any], given: Given | None = None) -> None:
    """Have Hypothesis build a contracted class from arguments that its constructor accepts."""
    guarded = contracts.preconditions(cls.__init__) or contracts.invariants(cls)
    written = inspect.isfunction(inspect.unwrap(cls.__init__)) and not inspect.isabstract(cls)
    if given is not None or (guarded and written and cls not in _global_type_lookup):
        # Inferred on first use, when the annotations can be resolved.
        arguments = st.deferred(
            lambda: arguments_for(cls.__init__, cls, {} if given is None else given)
        )
        st.register_type_strategy(cls, lambda _: arguments.map(partial(_built, cls)))
