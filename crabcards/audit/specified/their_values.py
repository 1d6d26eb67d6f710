"""Builds the calls and endings of an audit in the user's own classes, and writes them as code."""

import inspect
from collections.abc import Hashable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from crabcards.audit.specified.plans import ArgumentData, CallEnding
from crabcards.audit.specified.wrong_results import Piles
from crabcards.audit.values.in_place import can_change, overwritten
from crabcards.audit.values.state import state_of
from crabcards.contracts import Function
from crabcards.contracts.rehearsal import Rehearsal
from crabcards.exercises.interface.kinds import KINDS, STACK, Conventions, Kind, Pair
from crabcards.exercises.interface.operations import Operation
from crabcards.running import watchdog
from crabcards.running.boundary import TheirError

# Stands for a value that their constructor refuses.
_REFUSED = object()


class TheirValues:
    """The values that the clauses of one function see, before a call and after it."""

    def __init__(self, operation: Operation, function: Function, conventions: Conventions) -> None:
        self.operation = operation
        self.conventions = conventions
        self.takes = [KINDS[cls] for cls in operation.parameters.values()]
        self.function = function
        # Their parameters may have other names than ours.
        parameters = inspect.signature(function).parameters
        #: The parameters that take a stack.
        self.operands = [
            name for name, kind in zip(parameters, self.takes, strict=False) if kind is STACK
        ]
        self._built: dict[tuple[Kind, Hashable, int], Any] = {}

    def before(self, arguments: ArgumentData) -> Rehearsal:
        """Return a call, with each argument newly built.

        :raises TheirError: if a constructor refuses one.
        """
        watchdog.start_over()
        built = [
            kind.build(data, self.conventions)
            for kind, data in zip(self.takes, arguments, strict=True)
        ]
        return Rehearsal(self.function, built, {})

    def after(self, call: Rehearsal, ending: CallEnding) -> AbstractContextManager[None] | None:
        """Set a call's result, and return a context in which its operands are changed in place.

        Return None if no call could end so, as when a constructor refuses one of the values.
        """
        watchdog.start_over()  # A slow audit must not be taken for an endless clause.
        result_data, left = self.parts_of(ending)
        result = self._shared(self.operation.returns, result_data, role=0)
        # The result takes the roles 0 and 1, if it is a pair.
        stacks = [self._shared(STACK, cards, role) for role, cards in enumerate(left, start=2)]
        if result is _REFUSED or any(stack is _REFUSED for stack in stacks):
            return None
        call.values["result"] = result
        operands = [call.values[name] for name in self.operands]
        if not operands:
            return nullcontext()
        stacks = stacks[: len(operands)]
        if not can_change(operands[0]):
            is_same = list(map(state_of, operands)) == list(map(state_of, stacks))
            return nullcontext() if is_same else None
        return overwritten(operands, stacks)

    def parts_of(self, ending: Any) -> tuple[Any, Piles]:
        """Return the data of the result, and the cards that each operand is left with."""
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

    def call_as_code(self, arguments: ArgumentData) -> str:
        """Return a text such as ``Stack(['2C']).draw(1)``."""
        pairs = zip(self.takes, arguments, strict=True)
        return self.operation.source.format(
            *(kind.show(data, self.conventions) for kind, data in pairs)
        )

    def ending_as_code(self, ending: CallEnding) -> str:
        """Return a text such as ``Stack(['2C']), leaving self = Stack([])``."""
        result_data, left = self.parts_of(ending)
        result = self.operation.returns.show(result_data, self.conventions)
        operands = [
            f"{name} = {STACK.show(cards, self.conventions)}"
            for name, cards in zip(self.operands, left, strict=False)
        ]
        return f"{result}, leaving {' and '.join(operands)}" if operands else result
