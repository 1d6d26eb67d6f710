"""Tests for pytest, generated from the contracts of a module."""

from collections.abc import Callable, Collection, Mapping
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from crabcards import contracts
from crabcards.contracts import require
from crabcards.generation.hypothesis_internals import mark_as_given
from crabcards.generation.options import BUDGET, TIME_LIMIT, Allowed

__tracebackhide__ = True  # pytest shows the user's frames, and none of these.


@require(lambda budget: budget is None or budget > 0, "A budget of some seconds", enabled=True)
@require(
    lambda time_limit: time_limit is None or 0 < time_limit < 1e9,
    "Some seconds, or None",
    enabled=True,
)
@require(lambda max_rejected: 0 < max_rejected < 1, "A share of the examples", enabled=True)
@require(lambda examples: examples is None or examples >= 1, "At least one example", enabled=True)
@require(
    lambda skip, allow_effects: all(
        isinstance(functions, Collection) and not isinstance(functions, str)
        for functions in (skip, allow_effects)
    ),
    "skip and allow_effects are lists of functions",
    enabled=True,
)
@require(
    lambda strategies, raises: all(
        isinstance(table or {}, Mapping) for table in (strategies, raises)
    ),
    "strategies and raises are dictionaries with a key for each function",
    enabled=True,
)
@require(lambda module: isinstance(module, ModuleType), "A module", enabled=True)
def generated_tests(
    module: ModuleType,
    *,
    strategies: Mapping[Any, Any] | None = None,
    raises: Mapping[Any, Allowed] | None = None,
    skip: Collection[Any] = (),
    examples: int | None = None,
    max_rejected: float = 0.9,
    time_limit: float | None = TIME_LIMIT,
    allow_effects: Collection[Any] = (),
    budget: float | None = BUDGET,
) -> Callable[[str], None]:
    """Give pytest one test for each contracted function and method of a module or a package.

    Assign the result to a name that starts with ``test_``. It needs the extra ``generate``. Below,
    a function is given as itself or by its name, such as ``"Hand.draw"``. In a package, the name
    may start with its module, as in ``"cards.hands.Hand.draw"``.

    :param strategies: for a function, a dictionary of strategies for some of its parameters, or
        one strategy for the dictionary of all its arguments. The rest is inferred.
    :param raises: for a function, the exception or tuple of exceptions that it may raise, or a
        predicate on the exception and the arguments. A ``ViolationError`` always fails, and so
        does a broken postcondition or invariant with an error of its own.
    :param skip: functions that must not be called, not even to bring an object into some state.
        A class stands for all of its methods. In a package, the full name of a module keeps that
        from being imported.
    :param examples: the calls of each function on random values, and again on edge values. By
        default, as Hypothesis's settings say.
    :param max_rejected: a test fails if the preconditions reject more than this share.
    :param time_limit: the seconds that one call may take, or None for no limit.
    :param allow_effects: functions that may change files, start processes and use the network.
        Any other is :ref:`stopped <effects>` before it does.
    :param budget: the seconds of processor time that one test may take, or None for no limit.
    :raises ValueError: if the module has no contracts, or lacks a function that is named.
    """
    if not (find_spec("icontract_hypothesis") and find_spec("pytest")):
        raise ModuleNotFoundError(
            "generated_tests needs icontract-hypothesis and pytest: install crabcards[generate]"
        )
    import pytest

    from crabcards.generation.suite import Suite

    contracts.verify_reading()
    suite = Suite(module, strategies or {}, raises or {}, skip, allow_effects, time_limit, budget)

    @pytest.mark.parametrize("function", suite.ids())
    def test_contracts(function: str) -> None:
        suite.test(function, test_contracts, examples, max_rejected)

    mark_as_given(test_contracts)
    return test_contracts
