"""Tests for pytest, generated from the contracts of a module."""

import asyncio
import inspect
from collections import deque
from collections.abc import Callable, Collection, Mapping
from functools import partial
from importlib.util import find_spec
from itertools import islice
from types import ModuleType
from typing import Any, TypeAlias

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from hypothesis.statistics import collector
from icontract import ViolationError, ensure, require

from crabcards import contracts
from crabcards.generation.discovery import Target, classes_of, targets_of

Allowed: TypeAlias = (
    type[Exception] | tuple[type[Exception], ...] | Callable[[Exception, dict[str, Any]], bool]
)

__tracebackhide__ = True  # pytest shows the user's frames, and none of these.
# A generator may be endless.
_MAX_ITEMS = 10_000


@ensure(lambda table, result: len(result) <= len(table), "No new entry")
def _by_name(table: Mapping[Any, Any], known: Collection[str]) -> dict[str, Any]:
    names = {getattr(getattr(key, "fget", key), "__qualname__", key): table[key] for key in table}
    names = {f"{key}.__init__" if f"{key}.__init__" in known else key: names[key] for key in names}
    if unknown := sorted(set(names) - set(known)):
        raise ValueError(f"{unknown} are not among the contracted functions: {sorted(known)}")
    return names


@ensure(lambda error, result: not (result and isinstance(error, ViolationError)), "No violation")
def _may_raise(allowed: Allowed, error: Exception, arguments: dict[str, Any]) -> bool:
    if isinstance(error, ViolationError):
        return False
    if isinstance(allowed, type | tuple):
        return isinstance(error, allowed)
    return allowed(error, arguments)


@require(lambda arguments: isinstance(arguments, dict), "Keyword arguments", enabled=True)
def run_example(target: Target, allowed: Allowed, arguments: dict[str, Any]) -> None:
    """Make one call. The function's own contracts are the assertions."""
    from crabcards.generation.inference import call

    try:
        result = call(*target, arguments)
        # The body of a coroutine or a generator has not run yet.
        if inspect.iscoroutine(result):
            asyncio.run(result)
        elif inspect.isgenerator(result):
            deque(islice(result, _MAX_ITEMS), maxlen=0)
    except Exception as error:
        if not _may_raise(allowed, error, arguments):
            raise


@ensure(lambda result: 0 <= result <= 1, "A share")
def rejected_share(
    strategy: st.SearchStrategy[dict[str, Any]],
    visit: Callable[[Any], None],
    examples: int | None,
) -> float:
    """Call ``visit`` on each example, and give the share of examples that were rejected."""
    options = settings(
        deadline=None,
        phases=[each for each in settings().phases if each is not Phase.explain],
        max_examples=examples or settings().max_examples,
        # Our own message on rejections says more, and a busy machine is no fault.
        suppress_health_check=[HealthCheck.filter_too_much, HealthCheck.too_slow],
    )
    reports: list[Any] = []
    try:
        with collector.with_value(reports.append):  # type: ignore[arg-type]
            options(given(arguments=strategy)(lambda arguments: visit(arguments)))()
    except Unsatisfiable:
        return 1.0
    # An "overrun" is no rejection: Hypothesis cuts off its first examples to keep them short.
    ends = [case["status"] for case in reports[0].get("generate-phase", {}).get("test-cases", [])]
    return ends.count("invalid") / max(1, ends.count("invalid") + ends.count("valid"))


@require(lambda max_rejected: 0 < max_rejected < 1, "A share of the examples", enabled=True)
@require(lambda examples: examples is None or examples >= 1, "At least one example", enabled=True)
@require(lambda module: isinstance(module, ModuleType), "A module", enabled=True)
def generated_tests(
    module: ModuleType,
    *,
    strategies: Mapping[Any, Any] | None = None,
    raises: Mapping[Any, Allowed] | None = None,
    skip: Collection[Any] = (),
    examples: int | None = None,
    max_rejected: float = 0.9,
) -> Callable[[str], None]:
    """Give pytest one test for each contracted function and method of ``module``.

    Assign the result to a name that starts with ``test_``. It needs the extra ``generate``. Below,
    a function is given as itself or by its name, such as ``"Hand.draw"``.

    :param strategies: for a function, a dictionary of strategies for some of its parameters, or
        one strategy for the dictionary of all its arguments. The rest is inferred.
    :param raises: for a function, the exception or tuple of exceptions that it may raise, or a
        predicate on the exception and the arguments. A violated contract always fails.
    :param skip: functions that must not be called.
    :param examples: the calls of each function. By default, as Hypothesis's settings say.
    :param max_rejected: a test fails if the preconditions reject more than this share.
    :raises ValueError: if the module has no contracts, or lacks a function that is named.
    """
    if not (find_spec("icontract_hypothesis") and find_spec("pytest")):
        raise ModuleNotFoundError(
            "generated_tests needs icontract-hypothesis and pytest: install crabcards[generate]"
        )
    import pytest

    from crabcards.generation.inference import arguments_for, register

    contracts.verify_reading()
    targets = targets_of(module)
    if not targets:
        raise ValueError(f"{module.__name__} has no contracts to test, or `python -O` removed them")
    written, allowed = _by_name(strategies or {}, targets), _by_name(raises or {}, targets)
    skipped = _by_name(dict.fromkeys(skip), targets)
    for cls in classes_of(module):
        ours = cls.__module__.startswith("crabcards.")
        register(cls, None if ours else written.get(f"{cls.__qualname__}.__init__"))

    @pytest.mark.parametrize("function", [name for name in targets if name not in skipped])
    @require(lambda function: function in targets, "A contracted function", enabled=True)
    def test_contracts(function: str) -> None:
        strategy = arguments_for(*targets[function], written.get(function, {}))
        visit = partial(run_example, targets[function], allowed.get(function, ()))
        if (share := rejected_share(strategy, visit, examples)) > max_rejected:
            pytest.fail(
                f"{share:.0%} of the examples for {function} were rejected, so it is hardly tested."
                " State each bound on one argument, such as 0 <= n <= 52, in a precondition of its"
                f" own, or pass a strategy that builds valid arguments: strategies={{{function!r}:"
                " {'parameter': strategy}}",
                pytrace=False,
            )

    return test_contracts
