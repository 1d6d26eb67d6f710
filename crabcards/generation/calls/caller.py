"""Runs the user's preconditions and functions, under the limits and the guard against effects."""

import asyncio
import inspect
import math
import time
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import aclosing, closing
from functools import partial
from typing import Any

from crabcards import contracts
from crabcards.contracts.calls import refusing_clause
from crabcards.generation.cache import cached
from crabcards.generation.calls.call import Call
from crabcards.generation.calls.code import Code
from crabcards.generation.calls.endings import PreconditionRaised, Returned
from crabcards.generation.calls.limits import (
    OUT_OF_MEMORY,
    Limit,
    LimitExceeded,
    OutOfTime,
    is_out_of_memory,
)
from crabcards.generation.errors import CallOverLimit, Rejected, Stopped
from crabcards.generation.options import Options, is_among
from crabcards.generation.preconditions.expressions import is_quick
from crabcards.generation.targets.classes import guards_of
from crabcards.generation.targets.target import (
    Body,
    Target,
    TargetKind,
    body_of,
    parameters_of,
    receiver_of,
)
from crabcards.running.boundary import Raised
from crabcards.running.effects import Effect

__tracebackhide__ = True

# A generator may be endless.
_MAX_ITEMS = 10_000
_PEEKED = "a precondition, an invariant or a repr"


class Caller:
    """Makes all calls of one example, those that build its arguments included."""

    def __init__(self, options: Options, limit: Limit) -> None:
        self.options = options
        self.limit = limit
        #: If so, running out of memory or of stack is due to them, and no fault of the function.
        self.has_large_values = False
        self._may_peek = True

    def check_preconditions(self, call: Call, code: Code) -> PreconditionRaised | None:
        """Evaluate the preconditions as icontract will. Return None if they hold.

        :raises Rejected: if one is false.
        """
        target = call.target
        positional = call.arguments.positional
        if target.kind is TargetKind.CONSTRUCTOR:
            positional = [target.owner, *positional]  # For ``cls``, or in place of ``self``.
        for function in _with_preconditions(target):
            checking = partial(refusing_clause, function, positional, call.arguments.named)
            ending = self.run(target, code, checking, in_process=_has_quick_preconditions(function))
            if isinstance(ending, Raised):
                return PreconditionRaised(ending.error)
            if ending.value is not None:
                cause = f"the precondition `{described(ending.value)}` was false"
                raise Rejected(cause, _advice(target, ending.value))
        return None

    def make(self, call: Call, code: Code, *, is_step: bool = False) -> Returned | Raised:
        """Make the call, and run the body of a coroutine or a generator too."""
        if is_step and self.limit.share_spent() >= 1:
            raise OutOfTime
        target = call.target
        function: Any = target.owner if target.kind is TargetKind.CONSTRUCTOR else target.function
        action = partial(function, *call.arguments.positional, **call.arguments.named)
        # An endless generator is no hang, so it is left in good time.
        patience = (self.limit.seconds or math.inf) / 10
        running = partial(_run_body, action, body_of(target), patience)
        return self.run(target, code, running, is_step=is_step)

    def run(
        self,
        target: Target,
        code: Code,
        action: Callable[[], Any],
        *,
        is_step: bool = False,
        in_process: bool = False,
    ) -> Returned | Raised:
        """Run ``action``, which calls the body or the clauses of ``target`` as ``code`` shows.

        :param is_step: whether that is only to bring an object into some state.
        :param in_process: whether to do without the child.
        :raises Stopped: if it would have an effect that is not allowed.
        :raises CallOverLimit: if it takes too long, or large values need too much memory.
        """
        step = target.name if is_step else None
        guard = self.limit.guard
        running = self.limit.run_here if in_process else self.limit.run
        try:
            with guard.lifted(is_among(target, self.options.allow_effects)):
                ending = running(action, str(code))
        except LimitExceeded as cost:
            raise _over_limit(code, str(cost), step) from None
        finally:
            # Whatever else became of the call may be due to our stopping it.
            if effect := guard.take_stopped():
                raise Stopped(str(effect), target.name, step)
        if isinstance(ending, Returned):
            return ending
        if isinstance(ending.error, Effect):  # The target is a finaliser, or waits for a thread.
            raise Stopped(str(ending.error), target.name, step)
        if self.has_large_values and isinstance(ending.error, RecursionError):
            raise _over_limit(code, "recursed too deeply", step)
        if self.has_large_values and is_out_of_memory(ending.error):
            raise _over_limit(code, OUT_OF_MEMORY, step)
        return ending

    def peek(self, action: Callable[[], Any], *, in_process: bool = False) -> Returned | Raised:
        """Run some of the user's code only to guide the drawing. Nothing in it fails the test."""
        if self._may_peek:
            try:
                if in_process:
                    return self.limit.run_here(action, _PEEKED)
                return self.limit.run(action, _PEEKED, may_fork=False)
            except LimitExceeded:
                self._may_peek = False  # The real call will meet it again, and name it.
            finally:
                self.limit.guard.take_stopped()
        return Raised(LimitExceeded())


@cached
def _with_preconditions(target: Target) -> list[contracts.Function]:
    return list(filter(contracts.preconditions, guards_of(target)))


@cached
def _has_quick_preconditions(function: contracts.Function) -> bool:
    sources = map(contracts.expression_of, contracts.preconditions(function))
    return all(source is not None and is_quick(source) for source in sources)


def _over_limit(code: Code, cost: str, step: str | None) -> CallOverLimit:
    return CallOverLimit(f"this call {cost}:\n{code.indented()}", step)


def described(clause: contracts.Clause) -> str:
    """Return a clause's label, or else its condition."""
    return clause.label or _source_of(clause.condition, clause.parameters)


@cached  # Finding it takes milliseconds, and it is asked for on each rejection.
def _source_of(condition: contracts.Function, parameters: tuple[str, ...]) -> str:
    clause = contracts.Clause("", condition, parameters)
    return contracts.expression_of(clause) or contracts.name_of(clause)


def _advice(target: Target, clause: contracts.Clause) -> str:
    """Return how to pass a strategy that meets a precondition which was often false."""
    names = [name for name in clause.parameters if name in parameters_of(target)]
    strategies = ", ".join(f"{name!r}: strategy" for name in names or ["parameter"])
    example = f"strategies={{{target.name!r}: {{{strategies}}}}}"
    if names == [receiver_of(target)]:
        return (
            "The calls of the object's own methods seldom led to such a state."
            f" Pass a strategy that builds one: {example}"
        )
    if len(names) > 1:
        return (
            "Pass one strategy that draws the arguments together, as a dictionary:"
            f" strategies={{{target.name!r}: strategy}}"
        )
    return f"Pass a strategy that builds valid arguments: {example}"


def _run_body(action: Callable[[], Any], body: Body, patience: float) -> Any:
    """Return what ``action`` returns, after running the body that it may have only set up."""
    result = action()
    if body is Body.CONTEXT:
        with result:
            pass
    if body is Body.ASYNC_CONTEXT:
        asyncio.run(_enter_async(result))
    if inspect.iscoroutine(result):
        result = asyncio.run(result)
    if inspect.isasyncgen(result):
        asyncio.run(_drain_async(result, time.monotonic() + patience))
    elif inspect.isgenerator(result):
        _drain(result, time.monotonic() + patience)
    return result


def _drain(items: Generator[Any, Any, Any], until: float) -> None:
    with closing(items):
        for number, _ in enumerate(items, start=1):
            if number == _MAX_ITEMS or time.monotonic() > until:
                break


async def _drain_async(items: AsyncGenerator[Any, Any], until: float) -> None:
    async with aclosing(items):
        number = 0
        async for _ in items:
            number += 1
            if number == _MAX_ITEMS or time.monotonic() > until:
                break


async def _enter_async(context: Any) -> None:
    async with context:
        pass
