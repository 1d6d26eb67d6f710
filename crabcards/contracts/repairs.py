"""Importing this makes four repairs, without which a contract could be skipped or misplaced.

1. icontract skips the contracts of whatever is "in progress". It keeps those calls in one mutable
   set, which every copy of the context shares, so threads and tasks skip each other's contracts.
   Each context now has a set of its own.
2. A call made while the same function is running, as from a callback, skips its contracts too.
   Our functions never skip theirs.
3. ``@invariant`` on a subclass adds to the lists of its parent. A subclass of ours gets copies.
4. From Python 3.14, ``@invariant`` takes the function that computes a class's annotations for a
   method, so that reading them raises. It is left as it is.
"""

import inspect
from collections.abc import Callable
from contextvars import ContextVar, Token, copy_context
from types import FunctionType, SimpleNamespace
from typing import Any

from icontract import SLOW, ensure, invariant, snapshot

from crabcards.contracts.private import (
    ALL_INVARIANTS,
    INVARIANTS_ON_CALL,
    INVARIANTS_ON_SETATTR,
    checkers,
    decorate_with_checker,
)

_OURS = "crabcards."
_CALLS: ContextVar[set[int]] = ContextVar("calls in progress")
_TOKEN: ContextVar[Token[set[int]]] = ContextVar("token of the context that owns the calls")

_add_invariant = invariant.__call__
# The same wrapper, but it finds a new, empty set of calls in progress each time.
_never_skipping = FunctionType(
    decorate_with_checker.__code__, vars(checkers) | {"_IN_PROGRESS": SimpleNamespace(get=set)}
)


@ensure(
    lambda func, result: (
        getattr(result, "__globals__", None) is vars(checkers) or func.__module__.startswith(_OURS)
    ),
    "Anybody else's function gets icontract's own wrapper",
)
def _with_checker(func: Callable[..., Any]) -> Any:
    is_ours = (getattr(func, "__module__", None) or "").startswith(_OURS)
    # A violation's message calls repr, so a broken repr must not be checked again in there.
    if is_ours and func.__name__ != "__repr__":
        return _never_skipping(func)
    return decorate_with_checker(func)


# From here on our functions do not ask for the calls in progress, so the next can have a contract.
vars(checkers)["decorate_with_checker"] = _with_checker


@ensure(
    lambda result: (
        result is not copy_context().run(inspect.unwrap(vars(checkers)["_IN_PROGRESS"].get))
    ),
    "A copy of the context does not share them",
    enabled=SLOW,  # This is an inner step of everybody's contracts.
)
def _calls_in_progress() -> set[int]:
    try:
        calls = _CALLS.get()
        # A copy of a context inherits the token, but only the context that made it can use it.
        _CALLS.reset(_TOKEN.get())
    except (LookupError, ValueError, RuntimeError):
        calls = set()
    _TOKEN.set(_CALLS.set(calls))
    return calls


@snapshot(
    lambda cls: {
        base: len(getattr(base, ALL_INVARIANTS, []))
        for base in cls.__mro__[1:]
        if base.__module__.startswith(_OURS)
    },
    name="counts",
)
@ensure(
    lambda OLD: all(
        len(getattr(base, ALL_INVARIANTS, [])) == count for base, count in OLD.counts.items()
    ),
    "No base class of ours gains the invariant",
)
def _with_invariant(self: invariant, cls: type) -> type:
    if any(base.__module__.startswith(_OURS) for base in cls.__mro__[1:]):
        for name in ALL_INVARIANTS, INVARIANTS_ON_CALL, INVARIANTS_ON_SETATTR:
            if hasattr(cls, name):
                setattr(cls, name, list(getattr(cls, name)))
    annotate = vars(cls).get("__annotate_func__")
    decorated = _add_invariant(self, cls)
    if annotate:
        cls.__annotate_func__ = annotate  # type: ignore[attr-defined]
    return decorated


vars(checkers)["_IN_PROGRESS"] = SimpleNamespace(get=_calls_in_progress)
invariant.__call__ = _with_invariant  # type: ignore[method-assign, assignment]
