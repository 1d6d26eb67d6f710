"""Asks a function's clauses about any ending of a call, just as icontract would ask them."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any

from crabcards.contracts.clauses import WHEN_BUILT, Clause, Function, postconditions, snapshots
from crabcards.contracts.decorators import ensure, invariant, require
from crabcards.contracts.private import IN_PROGRESS, checkers, find_checker


@require(
    lambda kwargs: "_ARGS" not in kwargs and "_KWARGS" not in kwargs,
    "Neither of the names that icontract reserves",
    enabled=True,
)
@ensure(
    lambda args, kwargs, result: result["_ARGS"] == tuple(args) and kwargs.keys() <= result.keys(),
    "No argument is lost",
)
@ensure(lambda kwargs, result: result["_KWARGS"] == kwargs, "The named ones are also kept apart")
def values_of(function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """Give the arguments of a call by the names that a clause knows them by."""
    signature = inspect.signature(function)
    defaults = checkers.resolve_kwdefaults(signature)
    names = list(signature.parameters)
    return dict(checkers.kwargs_from_call(names, defaults, (*args,), {**kwargs}))


@ensure(lambda function, result: not result or hasattr(function, "__wrapped__"), "Only a wrapper")
def _checks_invariants(function: Function) -> bool:
    return bool(getattr(function, "__is_invariant_check__", False))


@invariant(
    lambda self: not inspect.ismethod(self.function),
    "A bound method's instance is among the arguments",
    check_on=WHEN_BUILT,
)
class Rehearsal:
    """A call whose body does not run.

    Take the snapshots, change the arguments in place as a body might, put a ``result`` among the
    ``values``, and ask each clause inside ``with rehearsal.running()``.
    """

    @ensure(
        lambda self, function: (
            not inspect.ismethod(function) or self.values["_ARGS"][0] is function.__self__
        ),
        "The instance is the first argument",
    )
    def __init__(self, function: Function, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        if inspect.ismethod(function):
            args = [function.__self__, *args]
            function = function.__func__
        self.function = function
        #: All that a clause can name.
        self.values = values_of(function, args, kwargs)
        #: The snapshots by name.
        self.old: dict[str, Any] = {}

    @require(
        lambda self, clause: "result" in self.values or "result" not in clause.parameters,
        "A result, if the clause names one, or it would seem to refuse everything",
        enabled=True,
    )
    def holds(self, clause: Clause) -> bool:
        """Evaluate a condition. If this raises, then so would the real call."""
        return bool(self._evaluate(clause))

    @ensure(lambda result: not inspect.iscoroutine(result), "Awaited, or it would count as true")
    def _evaluate(self, clause: Clause) -> Any:
        named = {name: self.values[name] for name in clause.parameters if name in self.values}
        answer = clause.condition(**named)
        if not inspect.iscoroutine(answer):
            return answer
        if inspect.iscoroutinefunction(self.function):
            return import_module("asyncio").run(answer)  # It is slow to import.
        answer.close()
        raise ValueError("an async clause on a function that is not async")

    @ensure(
        lambda self: ("OLD" in self.values) == bool(self.old),
        "A clause can name OLD just if there is a snapshot",
    )
    def take_snapshots(self) -> None:
        """Capture what the postconditions know as ``OLD``. It is not copied."""
        if not postconditions(self.function):
            return
        for snapshot in snapshots(self.function):
            self.old[snapshot.label] = self._evaluate(snapshot)
        if self.old:
            self.values["OLD"] = checkers.Old(self.old)

    @require(
        lambda self: len(self.values["_ARGS"]) > 0 or not _checks_invariants(self.function),
        "A method has its instance",
        enabled=True,
    )
    @contextmanager
    def running(self) -> Iterator[None]:
        """Have the call count as in progress, so that a clause may call the function again."""
        checker: Any = find_checker(self.function)
        if checker is None:
            yield
            return
        # icontract's wrapper keeps the body, and the id that marks it as running, in its closure.
        cells = dict(zip(checker.__code__.co_freevars, checker.__closure__, strict=True))
        body = cells["func"].cell_contents
        running = {cells["id_func"].cell_contents}
        if _checks_invariants(self.function):
            running.add(id(self.values["_ARGS"][0]))  # Its invariants wait as well.
        token = IN_PROGRESS.set(running.union(IN_PROGRESS.get() or ()))
        if not inspect.iscoroutinefunction(body):
            cells["func"].cell_contents = partial(self._stand_in, body)
        try:
            yield
        finally:
            cells["func"].cell_contents = body
            IN_PROGRESS.reset(token)

    @require(lambda self, body: body is not self.function, "A body, and no wrapper", enabled=True)
    def _stand_in(self, body: Function, /, *args: Any, **kwargs: Any) -> Any:
        """Give the offered result for this very call, or ``result == f(x)`` would seem strong."""
        values = values_of(self.function, args, kwargs)
        del values["_ARGS"], values["_KWARGS"]
        is_this_call = all(self.values.get(name) is value for name, value in values.items())
        if is_this_call and "result" in self.values:
            return self.values["result"]
        return body(*args, **kwargs)
