"""Builds the calls and endings of an audit in the user's own classes, and writes them as code."""

import inspect
from collections.abc import Hashable
from types import SimpleNamespace
from typing import Any

from icontract import ensure, invariant

from crabcards.checker.audit.their_clauses import Values
from crabcards.checker.audit.trials import ArgumentData, CallEnding
from crabcards.checker.audit.wrong_results import Piles
from crabcards.checker.boundary import TheirError
from crabcards.checker.interface.kinds import KINDS, STACK, Conventions, Kind, Pair
from crabcards.checker.interface.operations import Operation
from crabcards.contracts import WHEN_BUILT, Function

# Stands for a value that their constructor refuses.
_REFUSED = object()


@invariant(
    lambda self: len(self.operands) <= self.takes.count(STACK),
    "Only a stack is changed by a call",
    check_on=WHEN_BUILT,
)
class TheirValues:
    """The values that the clauses of one function see, before a call and after it."""

    def __init__(self, operation: Operation, function: Function, conventions: Conventions) -> None:
        self.operation = operation
        self.conventions = conventions
        self.takes = [KINDS[cls] for cls in operation.parameters.values()]
        parameters = inspect.signature(function).parameters
        #: Their parameters, which may have other names than ours.
        self.defaults = {name: parameter.default for name, parameter in parameters.items()}
        #: The parameters that take a stack.
        self.operands = [
            name for name, kind in zip(parameters, self.takes, strict=False) if kind is STACK
        ]
        self._built: dict[tuple[Kind, Hashable, int], Any] = {}

    @ensure(lambda self, result: result.keys() >= self.defaults.keys(), "Every parameter")
    def before(self, arguments: ArgumentData) -> dict[str, Any]:
        """Give the values of a call, each newly built.

        :raises TheirError: if a constructor refuses one.
        """
        built = tuple(
            kind.build(data, self.conventions)
            for kind, data in zip(self.takes, arguments, strict=True)
        )
        named = dict(zip(self.defaults, built, strict=False))
        return self.defaults | named | {"_ARGS": built, "_KWARGS": {}}

    @ensure(
        lambda before, result: result is None or result.keys() == before.keys() | {"result"},
        "The same names, and the result",
    )
    def after(self, before: Values, ending: CallEnding) -> dict[str, Any] | None:
        """Give the values after a call that ends so, or None if a constructor refuses one."""
        result_data, left = self.parts_of(ending)
        result = self._shared(self.operation.returns, result_data, role=0)
        # The result takes the roles 0 and 1, if it is a pair.
        stacks = [self._shared(STACK, cards, role) for role, cards in enumerate(left, start=2)]
        if result is _REFUSED or any(stack is _REFUSED for stack in stacks):
            return None
        if not stacks:
            return {**before, "result": result}
        operands = dict(zip(self.operands, stacks, strict=False))
        # A snapshot that is the operand itself changes with it.
        changed = {id(before[name]): stack for name, stack in operands.items()}
        old = {name: changed.get(id(value), value) for name, value in vars(before["OLD"]).items()}
        return {**before, **operands, "OLD": SimpleNamespace(**old), "result": result}

    @ensure(
        lambda self, result: len(result[1]) == self.takes.count(STACK), "Cards for each operand"
    )
    def parts_of(self, ending: Any) -> tuple[Any, Piles]:
        """Give the data of the result, and the cards that each operand is left with."""
        count = self.takes.count(STACK)
        if count == 0:
            return ending, ()
        results = ending[:-count]
        return results if isinstance(self.operation.returns, Pair) else results[0], ending[-count:]

    def _shared(self, kind: Kind, data: Any, role: int) -> Any:
        """Build a value once for each role, so that no two values of a call are one object."""
        key = kind, data, role
        if key not in self._built:
            try:
                if isinstance(kind, Pair):
                    parts = [
                        self._shared(kind.part, cards, part) for part, cards in enumerate(data)
                    ]
                    is_refused = any(part is _REFUSED for part in parts)
                    self._built[key] = (
                        _REFUSED if is_refused else kind.joined(parts, self.conventions)
                    )
                else:
                    self._built[key] = kind.build(data, self.conventions)
            except TheirError:
                self._built[key] = _REFUSED
        return self._built[key]

    @ensure(lambda result: compile(result, "the call", "eval"), "Valid Python")
    def call_as_code(self, arguments: ArgumentData) -> str:
        """Write a call."""
        pairs = zip(self.takes, arguments, strict=True)
        return self.operation.source.format(
            *(kind.show(data, self.conventions) for kind, data in pairs)
        )

    @ensure(
        lambda self, result: all(f"{name} = " in result for name in self.operands),
        "Shows each operand",
    )
    def ending_as_code(self, ending: CallEnding) -> str:
        """Write a result, and what the operands are left with."""
        result_data, left = self.parts_of(ending)
        result = self.operation.returns.show(result_data, self.conventions)
        operands = [
            f"{name} = {STACK.show(cards, self.conventions)}"
            for name, cards in zip(self.operands, left, strict=False)
        ]
        return f"{result}, leaving {' and '.join(operands)}" if operands else result
