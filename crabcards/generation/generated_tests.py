"""Tests for pytest, generated from the contracts of a module."""

import warnings
from collections.abc import Callable, Collection, Mapping
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NoReturn

from crabcards import contracts
from crabcards.contracts import require
from crabcards.generation.errors import CallOverLimit, NotTested, Stopped
from crabcards.generation.hypothesis_internals import mark_as_given
from crabcards.generation.options import TIME_LIMIT, Allowed, is_among, known_names, options_of
from crabcards.generation.targets.discovery import classes_of, targets_of
from crabcards.generation.targets.untestable import untestable_in

__tracebackhide__ = True  # pytest shows the user's frames, and none of these.

_ON_TIME_LIMITS = "If that is no fault, raise the time_limit of generated_tests, or set it to None."


def _show_note(module: ModuleType, function: str, note: str) -> None:
    """Put a note into pytest's summary. It passes the filters, which could make a failure of it."""
    warnings.showwarning(f"{function}: {note}", UserWarning, module.__name__, 0)


@require(
    lambda time_limit: time_limit is None or 0 < time_limit < 1e9,
    "Some seconds, or None",
    enabled=True,
)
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
    time_limit: float | None = TIME_LIMIT,
    allow_effects: Collection[Any] = (),
) -> Callable[[str], None]:
    """Give pytest one test for each contracted function and method of ``module``.

    Assign the result to a name that starts with ``test_``. It needs the extra ``generate``. Below,
    a function is given as itself or by its name, such as ``"Hand.draw"``.

    :param strategies: for a function, a dictionary of strategies for some of its parameters, or
        one strategy for the dictionary of all its arguments. The rest is inferred.
    :param raises: for a function, the exception or tuple of exceptions that it may raise, or a
        predicate on the exception and the arguments. A ``ViolationError`` always fails, and so
        does a broken postcondition or invariant with an error of its own.
    :param skip: functions that must not be called, not even to bring an object into some state.
    :param examples: the calls of each function. By default, as Hypothesis's settings say.
    :param max_rejected: a test fails if the preconditions reject more than this share.
    :param time_limit: the seconds that one call may take, or None for no limit.
    :param allow_effects: functions that may change files, start processes and use the network.
        Any other is :ref:`stopped <effects>` before it does.
    :raises ValueError: if the module has no contracts, or lacks a function that is named.
    """
    if not (find_spec("icontract_hypothesis") and find_spec("pytest")):
        raise ModuleNotFoundError(
            "generated_tests needs icontract-hypothesis and pytest: install crabcards[generate]"
        )
    import pytest

    from crabcards.generation.registration import register
    from crabcards.generation.runner import run

    contracts.verify_reading()
    targets = targets_of(module)
    if not targets:
        raise ValueError(f"{module.__name__} has no contracts to test, or `python -O` removed them")
    untestable = untestable_in(module, targets.values())
    known = known_names(module, [*targets, *untestable])
    options = options_of(
        module, known, strategies or {}, raises or {}, skip, time_limit, allow_effects
    )
    for cls in classes_of(module):
        register(cls, options)
    ids = [name for name, target in targets.items() if not is_among(target, options.skip)]
    ids += [name for name in untestable if name not in options.skip]

    def not_tested(function: str, cause: str) -> NoReturn:
        _show_note(module, function, f"not tested, since {cause}")
        raise pytest.skip.Exception(f"{function} is not tested, since {cause}") from None

    def fail(message: str) -> NoReturn:
        raise pytest.fail.Exception(message, pytrace=False) from None

    @pytest.mark.parametrize("function", ids)
    def test_contracts(function: str) -> None:
        if function in untestable:
            not_tested(function, untestable[function])
        try:
            notes = run(test_contracts, targets[function], options, examples, max_rejected)
        except Stopped as stopped:
            advice = f"To allow that, pass allow_effects=[{stopped.culprit!r}]"
            not_tested(function, f"{stopped.effect}. {advice}")
        except CallOverLimit as slow:
            fail(f"{targets[function].name} fails: {slow}\n{_ON_TIME_LIMITS}")
        except NotTested as cause:
            fail(f"{cause}\n{_ON_TIME_LIMITS}" if cause.is_due_to_limit else str(cause))
        for note in notes:
            _show_note(module, function, note)

    mark_as_given(test_contracts)
    return test_contracts
