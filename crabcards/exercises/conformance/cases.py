"""A case is a sequence of calls, held as data so that it can be run, shown and shrunk."""

from collections.abc import Sized
from typing import TypeAlias

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.exercises.examples.example import Variable
from crabcards.exercises.interface.operations import Operation


@invariant(
    lambda self: not (self.is_forbidden and self.results),
    "A forbidden call assigns no variable",
    check_on=WHEN_BUILT,
)
class Call:
    """One call in a case, such as ``b = a.draw(1)``. ``results`` names the stacks it returns."""

    def __init__(
        self,
        operation: Operation,
        arguments: tuple[object, ...],
        results: tuple[str, ...] = (),
        *,
        is_forbidden: bool = False,
    ) -> None:
        self.operation = operation
        self.arguments = arguments
        self.results = results
        #: Whether a precondition forbids it.
        self.is_forbidden = is_forbidden
        # The rest is worked out once, for a whole class of students.
        self.item = (operation.refusal_item if is_forbidden else operation.item).name
        #: Each argument as a Python expression.
        self.sources = tuple(map(repr, arguments))
        as_typed = [
            _with_colons(argument) if isinstance(argument, slice) else source
            for argument, source in zip(arguments, self.sources, strict=True)
        ]
        self.expression = operation.source.format(*as_typed)

    def __repr__(self) -> str:
        return f"{', '.join(self.results)} = {self.expression}" if self.results else self.expression


Case: TypeAlias = tuple[Call, ...]


@ensure(
    lambda part, result: slice(*[int(end) if end else None for end in result.split(":")]) == part,
    "Reads back as the same slice",
)
def _with_colons(part: slice) -> str:
    ends = part.start, part.stop, part.step
    return ":".join("" if end is None else str(end) for end in ends).removesuffix(":")


def source_of(case: Case) -> str:
    """Write a case as one line of Python."""
    return "; ".join(map(repr, case))


def is_well_formed(case: Case) -> bool:
    """Tell whether each variable is assigned before it is used."""
    assigned: set[str] = set()
    for call in case:
        used = {argument.name for argument in call.arguments if isinstance(argument, Variable)}
        if not used <= assigned:
            return False
        assigned.update(call.results)
    return True


def could_fail(case: Case) -> bool:
    """Tell whether a stub could fail this case. On stacks of under two cards, it may not."""
    sizes = [
        len(call.arguments[0])
        for call in case
        if call.operation.is_constructor and call.results and isinstance(call.arguments[0], Sized)
    ]
    return not sizes or max(sizes) >= 2
