"""Turns the examples in the table into cases.

An example is a tuple of arguments in our own values, or for stacks a ``Scenario`` of several moves.
No example says what is right: the clauses do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, TypeAlias

from crabcards import Stack
from crabcards.contracts import WHEN_BUILT, Function, ensure, invariant, require
from crabcards.exercises.conformance.cases import Call, Case, Variable, Written, is_well_formed
from crabcards.exercises.interface.clauses import first_broken
from crabcards.exercises.interface.operations import Definition, Operation

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Arguments: TypeAlias = tuple[object, ...]

# Most calls are queries, and they are the same few.
_query = cache(lambda operation, variable: Call(operation, (Variable(variable),)))


@invariant(
    lambda self: self.method.__qualname__.startswith("Stack."),
    "A method of a stack",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Move:
    """A call on one of the stacks so far. Its numbers wrap round, so that any number will do."""

    method: Function
    #: The place of its stack, in the order in which the stacks were made.
    stack: int
    #: For ``draw`` the count, and for ``+`` the place of the other stack.
    number: int = 0

    @ensure(lambda stacks, result: repr(result[0]) in stacks, "Starts with one of the stacks")
    def arguments(self, stacks: Mapping[str, Stack]) -> Arguments:
        """Give the arguments of the call. A draw may ask for up to two cards too many."""
        names = list(stacks)
        name = names[self.stack % len(names)]
        if self.method is Stack.draw:
            return Variable(name), self.number % (len(stacks[name]) + 3)
        if self.method is Stack.__add__:
            return Variable(name), Variable(names[self.number % len(names)])
        return (Variable(name),)


@invariant(lambda self: len(self.starts) > 0, "A stack to start from", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Scenario:
    """Some stacks to build, and moves to make on them. The faults of a stack hide in its state."""

    starts: Sequence[list[str] | tuple[str, ...]]
    moves: Sequence[Move] = ()


Example: TypeAlias = Arguments | Scenario


@invariant(
    lambda self: (self.strategy is None) == (self.count == 0),
    "A strategy comes with its count",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Examples:
    """What an operation is tried on. They are functions, since few runs need all of them."""

    #: Gives the fixed examples, the smallest first.
    fixed: Callable[[], Iterable[Example]]
    #: Gives a strategy for more. It imports Hypothesis itself, which an audit does without.
    strategy: Callable[[], SearchStrategy[Example]] | None = None
    #: How many are drawn from that.
    count: int = 0
    #: For a constructor, gives many more lists that it must refuse. See the module ``sweep``.
    sweep: Callable[[], Sequence[Sequence[object]]] | None = None


@invariant(
    lambda self: list(self.stacks) == [name for call in self.calls for name in call.results],
    "A stack for each variable",
    check_on=WHEN_BUILT,
)
class _CaseWriter:
    """Writes a case call by call. Our own stacks play along, to tell which calls give new ones."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.calls: list[Call] = []
        self.stacks: dict[str, Stack] = {}

    @ensure(
        lambda self, cards, result: list(self.stacks[result.name]) == list(cards), "Holds the cards"
    )
    def build(self, cards: list[str] | tuple[str, ...]) -> Variable:
        """Add a call of the constructor."""
        (name,) = self._new_variables([Stack(cards)])
        self.calls.append(Call(self.definition.operation_for(Stack.__init__), (cards,), (name,)))
        return Variable(name)

    @ensure(lambda self, operation: self.calls[-1].operation is operation, "It is the last call")
    def call(self, operation: Operation, arguments: Arguments) -> None:
        """Add a call of any operation."""
        values = [value_of(argument, self.stacks) for argument in arguments]
        is_forbidden = first_broken(operation.preconditions, operation.named(values)) is not None
        results: tuple[str, ...] = ()
        if self.stacks and not is_forbidden:
            result = operation.function(*values)
            parts = result if isinstance(result, tuple) else [result]
            results = self._new_variables([part for part in parts if isinstance(part, Stack)])
        self.calls.append(Call(operation, arguments, results, is_forbidden=is_forbidden))

    @ensure(lambda stacks, result: len(result) == len(stacks), "A letter for each")
    def _new_variables(self, stacks: list[Stack]) -> tuple[str, ...]:
        named = dict(zip(ascii_lowercase[len(self.stacks) :], stacks, strict=False))
        self.stacks.update(named)
        return tuple(named)


@ensure(lambda result: not isinstance(result, Variable | Written), "A value, and no stand-in")
def value_of(argument: object, stacks: Mapping[str, Stack]) -> Any:
    """Give our own value for an argument of a call."""
    if isinstance(argument, Variable):
        return stacks[argument.name]
    return argument.value if isinstance(argument, Written) else argument


@ensure(lambda result: len(result) > 0 and is_well_formed(result), "A case that can run")
@require(
    lambda operation, example: (
        "self" not in operation.parameters
        or isinstance(example, Scenario)
        or isinstance(value_of(example[0], {}), operation.parameters["self"])
    ),
    "An example for a method starts with an object of our class",
    enabled=True,
)
def case_of(definition: Definition, operation: Operation, example: Example) -> Case:
    """Write the case for an example. Each stack gets a variable, and is queried at the end."""
    writer = _CaseWriter(definition)
    if isinstance(example, Scenario):
        for cards in example.starts:
            writer.build(cards)
        for move in example.moves:
            writer.call(definition.operation_for(move.method), move.arguments(writer.stacks))
    else:
        arguments = [
            writer.build(list(map(str, value))) if isinstance(value, Stack) else value
            for value in example
        ]
        writer.call(operation, tuple(arguments))
    queries = [
        _query(query, name)
        for name in writer.stacks
        for query in definition.operations
        if query.is_query
    ]
    return (*writer.calls, *queries)


@ensure(
    lambda definition, result: (
        {call.item for case in result for call in case} == {item.name for item in definition.items}
    ),
    "Each item has a case",
)
def fixed_cases(definition: Definition) -> list[Case]:
    """Give the cases that every run has, in the order of the table."""
    cases = []
    for operation in definition.operations:
        if operation.examples:
            cases += [
                case_of(definition, operation, example) for example in operation.examples.fixed()
            ]
    if not any(row.is_constructor for row in definition.operations[:-1]):
        return cases
    # A wrong method matters more than a constructor's missing guard that has no item of its own.
    return sorted(cases, key=_is_refusal_without_own_item)


@ensure(lambda case, result: case[0].is_forbidden or not result, "Never a valid call")
def _is_refusal_without_own_item(case: Case) -> bool:
    operation = case[0].operation
    return case[0].is_forbidden and operation.refusal_item == operation.item
