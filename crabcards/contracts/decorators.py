"""icontract's decorators for our own functions and classes, with four repairs.

1. icontract skips a function's contracts while that function is running, as in a callback.
   Ours are never skipped.
2. It skips an object's invariants while one of its methods is running, and keeps those objects in
   a set that threads and tasks share. For our objects, each context has a set of its own.
3. ``@invariant`` on a subclass adds to the lists of its parent. A subclass of ours gets copies.
4. From Python 3.14, ``@invariant`` takes the function that computes a class's annotations for a
   method, so that reading them raises. We put it back.

They also spare icontract some work that it repeats for each clause in each call.

icontract itself stays as it is. This module attaches all other contracts, so it can have none.
"""

import inspect
from collections.abc import Callable, Mapping
from contextvars import ContextVar, Token
from types import FunctionType, SimpleNamespace
from typing import Any, TypeVar

import icontract

from crabcards.contracts.private import (
    ALL_INVARIANTS,
    IN_PROGRESS,
    INVARIANTS_ON_CALL,
    INVARIANTS_ON_SETATTR,
    Contract,
    add_invariant_checks,
    assert_postconditions,
    assert_preconditions,
    decorate_with_checker,
    decorate_with_invariants,
    find_checker,
    select_condition_kwargs,
)

AnyFunction = TypeVar("AnyFunction", bound=Callable[..., Any])
AnyClass = TypeVar("AnyClass", bound=type)

_RUNNING: ContextVar[set[int]] = ContextVar("objects whose method is running")
_TOKEN: ContextVar[Token[set[int]]] = ContextVar("token of the context that owns that set")


class _Running(set[int]):
    """The ids of the objects whose method is running in one context."""

    def __contains__(self, key: object) -> bool:
        # It may be a method that a subclass has added, which icontract notes in its own set.
        return super().__contains__(key) or key in (IN_PROGRESS.get() or ())


def _running_in_this_context() -> set[int]:
    try:
        running = _RUNNING.get()
        # A copy of a context inherits the token, but only the context that made it can use it.
        _RUNNING.reset(_TOKEN.get())
    except (LookupError, ValueError, RuntimeError):
        running = _Running()
    _TOKEN.set(_RUNNING.set(running))
    return running


def _copy_of(function: Any, **names: object) -> Any:
    """Give a copy of one of icontract's functions, in which some global names mean other things."""
    return FunctionType(function.__code__, function.__globals__ | names)


def _arguments_for(contract: Contract, resolved_kwargs: Mapping[str, Any]) -> Mapping[str, Any]:
    """Select the values that a condition names, in one pass where icontract takes two."""
    try:
        return {name: resolved_kwargs[name] for name in contract.condition_args}
    except KeyError:  # That parameter has a default, or else icontract says what is wrong.
        return select_condition_kwargs(contract, resolved_kwargs)


# icontract refuses an async condition before it calls it, and again after. The second is enough.
_INSPECT = SimpleNamespace(iscoroutinefunction=lambda _: False, iscoroutine=inspect.iscoroutine)
_SHORTCUTS = {"inspect": _INSPECT, "select_condition_kwargs": _arguments_for}
_check = _copy_of(
    decorate_with_checker,
    _assert_preconditions=_copy_of(assert_preconditions, **_SHORTCUTS),
    _assert_postconditions=_copy_of(assert_postconditions, **_SHORTCUTS),
)
_NOTHING_RUNS = SimpleNamespace(get=set)
_PER_CONTEXT = SimpleNamespace(get=_running_in_this_context)
_check_always = _copy_of(_check, _IN_PROGRESS=_NOTHING_RUNS)
_check_unless_running = _copy_of(_check, _IN_PROGRESS=_PER_CONTEXT)
_wrap_method = _copy_of(decorate_with_invariants, _IN_PROGRESS=_PER_CONTEXT)
_wrap_methods = _copy_of(add_invariant_checks, _decorate_with_invariants=_wrap_method)
_add_invariant = _copy_of(
    icontract.invariant.__call__,
    icontract=SimpleNamespace(_checkers=SimpleNamespace(add_invariant_checks=_wrap_methods)),
)


def _with_checker(function: Any) -> Any:
    """Give the function with a wrapper that checks its clauses, unless it has one."""
    if find_checker(function) is not None:
        return function
    # A violation's message calls repr, so a broken repr must not be checked again in there.
    if function.__name__ == "__repr__":
        return _check_unless_running(function)
    return _check_always(function)


class require(icontract.require):
    """A precondition."""

    def __call__(self, func: AnyFunction) -> AnyFunction:
        return super().__call__(_with_checker(func) if self.enabled else func)


class ensure(icontract.ensure):
    """A postcondition."""

    def __call__(self, func: AnyFunction) -> AnyFunction:
        return super().__call__(_with_checker(func) if self.enabled else func)


class invariant(icontract.invariant):
    """An invariant of a class."""

    def __call__(self, cls: AnyClass) -> AnyClass:
        if self.enabled:
            _add_invariant(self, cls)
            _give_subclasses_their_own_lists(cls)
            mend_annotations(cls)
        return cls


def _give_subclasses_their_own_lists(cls: Any) -> None:
    def __init_subclass__(subclass: type, /, **options: Any) -> None:
        super(cls, subclass).__init_subclass__(**options)
        for name in ALL_INVARIANTS, INVARIANTS_ON_CALL, INVARIANTS_ON_SETATTR:
            setattr(subclass, name, list(getattr(subclass, name)))

    cls.__init_subclass__ = classmethod(__init_subclass__)


def mend_annotations(cls: Any) -> None:
    """Make the annotations of a class with invariants readable again, from Python 3.14 on."""
    annotate: Any = vars(cls).get("__annotate_func__")
    if getattr(annotate, "__is_invariant_check__", False):
        cls.__annotate_func__ = annotate.__wrapped__
