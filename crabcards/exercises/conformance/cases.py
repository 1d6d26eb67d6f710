"""A case is a row of calls, held as data so that it can be run, shown and shrunk."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import TypeAlias

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.exercises.interface.operations import Operation


@invariant(lambda self: self.name.isidentifier(), "A name in Python", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Variable:
    """An argument that an earlier call of the case has made. It is always a stack."""

    name: str

    def __repr__(self) -> str:
        return self.name


@invariant(
    lambda self: self.source != repr(self.value), "Written in another way", check_on=WHEN_BUILT
)
@dataclass(frozen=True)
class Written:
    """An argument that is written as some other expression than its ``repr``."""

    source: str
    value: object

    def __repr__(self) -> str:
        return self.source


@invariant(
    lambda self: not (self.is_forbidden and self.results),
    "A forbidden call gives nothing",
    check_on=WHEN_BUILT,
)
class Call:
    """An operation, its arguments, and the variables that take the stacks that it gives."""

    @ensure(lambda self: len(self.sources) == len(self.operation.parameters), "Every argument")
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

    @ensure(lambda self, result: result.endswith(self.expression), "Ends with the call")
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


@ensure(lambda case, result: all(repr(call) in result for call in case), "Every call")
def source_of(case: Case) -> str:
    """Write a case as one line of Python."""
    return "; ".join(map(repr, case))


@ensure(
    lambda case, result: (
        result
        == all(
            any(argument.name in earlier.results for earlier in case[:place])
            for place, call in enumerate(case)
            for argument in call.arguments
            if isinstance(argument, Variable)
        )
    ),
    "Each variable is the result of an earlier call",
)
def is_well_formed(case: Case) -> bool:
    """Tell whether each variable is assigned before it is used."""
    assigned: set[str] = set()
    for call in case:
        used = {argument.name for argument in call.arguments if isinstance(argument, Variable)}
        if not used <= assigned:
            return False
        assigned.update(call.results)
    return True


@ensure(
    lambda case, result: result or case[0].operation.name == "Stack",
    "Only a case of stacks can be too small",
)
def could_fail(case: Case) -> bool:
    """Tell whether a case can tell real work from a stub. One card, or none, has no order."""
    sizes = [
        len(call.arguments[0])
        for call in case
        if call.operation.is_constructor and call.results and isinstance(call.arguments[0], Sized)
    ]
    return not sizes or max(sizes) >= 2
