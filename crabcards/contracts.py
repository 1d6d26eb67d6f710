"""All that touches icontract's private parts: its repairs, and reading clauses back.

Importing this module makes four repairs, without which a contract could be skipped or misplaced:

1. icontract skips the contracts of whatever is "in progress", and a copied context shares that
   set with another thread. Each thread now has its own.
2. A call made while the same function is running, as from a callback, skips its contracts too.
   Our functions never skip theirs.
3. ``@invariant`` on a subclass adds to the lists of its parent. A subclass of ours gets copies.
4. From Python 3.14, ``@invariant`` takes the function that computes a class's annotations for a
   method, so that reading them raises. It is left as it is.
"""

import inspect
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any, TypeAlias

import icontract
from icontract import ensure, invariant, require, snapshot

Function: TypeAlias = Callable[..., Any]

# An immutable value needs its invariants checked when it is built, not around every call.
WHEN_BUILT = icontract.InvariantCheckEvent.SETATTR

_CHANGED = (
    f"icontract {icontract.__version__} lacks a private part that crabcards relies on ({{}});"
    " run: pip install --force-reinstall icontract==2.7.3"
)
try:
    from icontract import _checkers, _metaclass, _represent
    from icontract._checkers import (
        _IN_PROGRESS,
        _decorate_with_invariants,
        decorate_with_checker,
        find_checker,
    )
except ImportError as error:
    raise ImportError(_CHANGED.format(error)) from None

_OURS = "crabcards."
_INVARIANT_LISTS = "__invariants__", "__invariants_on_call__", "__invariants_on_setattr__"
_add_invariant = invariant.__call__
# The same wrapper, but it finds a new, empty set of calls in progress each time.
_never_skipping = FunctionType(
    decorate_with_checker.__code__, vars(_checkers) | {"_IN_PROGRESS": SimpleNamespace(get=set)}
)
_WRAPPERS = [
    code
    for maker in (decorate_with_checker, _decorate_with_invariants)
    for code in maker.__code__.co_consts
    if isinstance(code, CodeType)
]


@invariant(lambda self: self.get.__self__ is self.set.__self__, "One variable", check_on=WHEN_BUILT)
class _PerThread(threading.local):
    """Stands in for icontract's context variable, with a new one in each thread."""

    # These serve the contracts of the constructor, until it has made the thread's own.
    get: Any = _IN_PROGRESS.get
    set: Any = _IN_PROGRESS.set

    @ensure(lambda self: self.get.__self__ is not _IN_PROGRESS, "A variable of its own")
    def __init__(self) -> None:
        variable: ContextVar[Any] = ContextVar("in progress", default=None)
        vars(self).update(get=variable.get, set=variable.set)


@ensure(lambda func, result: result.__wrapped__ is func, "Wraps the function")
def _with_checker(func: Function) -> Any:
    ours = (getattr(func, "__module__", None) or "").startswith(_OURS)
    # A violation's message calls repr, so a broken repr must not be checked again in there.
    always = ours and func.__name__ != "__repr__"
    return (_never_skipping if always else decorate_with_checker)(func)


@ensure(lambda cls, result: result is cls, "The same class")
def _with_invariant(self: invariant, cls: type) -> type:
    if any(base.__module__.startswith(_OURS) for base in cls.__mro__[1:]):
        for name in _INVARIANT_LISTS:
            if hasattr(cls, name):
                setattr(cls, name, list(getattr(cls, name)))
    annotate = vars(cls).get("__annotate_func__")
    decorated = _add_invariant(self, cls)
    if annotate:
        cls.__annotate_func__ = annotate  # type: ignore[attr-defined]
    return decorated


vars(_checkers).update(_IN_PROGRESS=_PerThread(), decorate_with_checker=_with_checker)
invariant.__call__ = _with_invariant  # type: ignore[method-assign, assignment]


@invariant(lambda self: callable(self.condition), "A condition to call", check_on=WHEN_BUILT)
@dataclass(frozen=True, eq=False)
class Clause:
    """One contract. For a snapshot, the label is its name and the condition captures it."""

    label: str
    condition: Function
    parameters: tuple[str, ...]
    #: What it raises in place of icontract's error: an exception, its class, or its maker.
    error: Any = None

    @require(
        lambda self, values: any(name in values for name in self.parameters) or not self.parameters,
        "A value that the condition names",
        enabled=True,
    )
    def evaluate(self, values: Mapping[str, Any]) -> Any:
        """Call the condition with those of ``values`` that it names."""
        return self.condition(**{name: values[name] for name in self.parameters if name in values})


@ensure(lambda contract, result: result.condition is contract.condition, "The same condition")
def _clause(contract: Any) -> Clause:
    names = tuple(contract.condition_args)
    return Clause(contract.description or "", contract.condition, names, contract.error)


@ensure(
    lambda function, result: hasattr(function, "__wrapped__") or not result, "None without wrapper"
)
def listed(function: Function, kind: str) -> list[Any]:
    """Give icontract's own list of the "preconditions", "postconditions" or such of a function."""
    checker = find_checker(function)
    found: list[Any] = [] if checker is None else getattr(checker, f"__{kind}__")
    return found


@ensure(lambda result: len(result) > 0, "At least one group, if only an empty one")
def precondition_groups(function: Function) -> list[list[Clause]]:
    """Give the groups of which a call must meet one. Only a ``DBC`` subclass has several."""
    return [list(map(_clause, group)) for group in listed(function, "preconditions") or [[]]]


@ensure(
    lambda function, result: len(result) == sum(map(len, listed(function, "preconditions"))),
    "None is lost",
)
def preconditions(function: Function) -> list[Clause]:
    """Give the preconditions, in the order in which they are checked."""
    return [clause for group in precondition_groups(function) for clause in group]


@ensure(
    lambda function, result: len(result) == len(listed(function, "postconditions")), "None is lost"
)
def postconditions(function: Function) -> list[Clause]:
    """Give the postconditions that are enabled, in the order in which they are checked."""
    return list(map(_clause, listed(function, "postconditions")))


@ensure(lambda result: len({each.label for each in result}) == len(result), "Distinct names")
def snapshots(function: Function) -> list[Clause]:
    """Give the snapshots, which the postconditions know as ``OLD``."""
    found = listed(function, "postcondition_snapshots")
    return [Clause(each.name, each.capture, tuple(each.args)) for each in found]


@require(lambda cls: isinstance(cls, type), "A class", enabled=True)
def invariants(cls: type, *, on_call: bool = False) -> list[Clause]:
    """Give the invariants of a class, or only those that are checked around its methods."""
    return list(map(_clause, getattr(cls, _INVARIANT_LISTS[on_call], [])))


@ensure(lambda function, result: inspect.unwrap(result) is inspect.unwrap(function), "Same body")
@ensure(lambda result: getattr(result, "__code__", None) not in _WRAPPERS, "No wrapper on top")
def bare(function: Function) -> Function:
    """Take off icontract's wrappers, down to the function or to anybody else's decorator."""
    while any(getattr(function, "__code__", None) is code for code in _WRAPPERS):
        function = vars(function)["__wrapped__"]
    return function


@ensure(lambda clause, result: result == (clause.label or result) != "", "Its label, if it has one")
def name_of(clause: Clause) -> str:
    """Give a clause's label, or else its condition as source."""
    with suppress(Exception):
        return clause.label or " ".join(_represent.represent_condition(clause.condition).split())
    return "a clause without a label"


@ensure(lambda result: hasattr(result, "__exit__"), "A block, after which they are back")
@contextmanager
def without_messages() -> Iterator[None]:
    """Have violations carry just their labels. A whole message takes milliseconds to write."""
    usual = _represent.generate_message
    vars(_represent)["generate_message"] = lambda contract, **_: contract.description or ""
    try:
        yield
    finally:
        _represent.generate_message = usual


@ensure(lambda: not getattr(_metaclass, "_CONTRACT_CLASSES", ()), "No class is left waiting")
def watch_classes(watcher: Callable[[type], None]) -> None:
    """Hand each ``DBC`` class, so far and from now on, to ``watcher`` and to nobody else."""
    waiting = vars(_metaclass).get("_CONTRACT_CLASSES", set())
    while waiting:
        watcher(waiting.pop())
    vars(_metaclass)["_register_for_hypothesis"] = watcher


@ensure(lambda: _checkers._IN_PROGRESS is not _IN_PROGRESS, "The repairs are in place")
def verify_reading() -> None:
    """Read back one clause of each kind, or raise. A clause that went missing would pass all."""
    function: Function = lambda value: value  # noqa: E731
    function = require(lambda value: value, "require", enabled=True)(function)
    function = ensure(lambda result: result, "ensure", enabled=True)(function)
    function = snapshot(lambda value: value, "snapshot", enabled=True)(function)
    kind = invariant(lambda self: self, "invariant", enabled=True)(type("Probe", (), {}))
    try:
        found = [*preconditions(function), *postconditions(function), *snapshots(function)]
        found += invariants(kind) + invariants(kind, on_call=True)
    except AttributeError as error:
        raise ImportError(_CHANGED.format(error)) from None
    if [each.label for each in found] != ["require", "ensure", "snapshot", *["invariant"] * 2]:
        raise ImportError(_CHANGED.format("the lists of clauses"))
