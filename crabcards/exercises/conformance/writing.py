"""Turns each example into a case: the calls that build its arguments, use them and check them."""

from functools import cache
from string import ascii_lowercase

from crabcards import Stack
from crabcards.contracts import ensure, require
from crabcards.exercises.conformance.cases import Call, Case, is_well_formed
from crabcards.exercises.examples.example import Arguments, Example, Scenario, Variable, value_of
from crabcards.exercises.interface.clauses import first_broken
from crabcards.exercises.interface.operations import Definition, Operation

# Most calls are queries, and they are the same few.
_query = cache(lambda operation, variable: Call(operation, (Variable(variable),)))


class _CaseWriter:
    """Writes a case call by call. Our own stacks play along, to tell which calls give new ones."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.calls: list[Call] = []
        self.stacks: dict[str, Stack] = {}

    def build(self, cards: list[str] | tuple[str, ...]) -> Variable:
        """Add a call of the constructor."""
        (name,) = self._new_variables([Stack(cards)])
        self.calls.append(Call(self.definition.operation_for(Stack.__init__), (cards,), (name,)))
        return Variable(name)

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

    def _new_variables(self, stacks: list[Stack]) -> tuple[str, ...]:
        named = dict(zip(ascii_lowercase[len(self.stacks) :], stacks, strict=False))
        self.stacks.update(named)
        return tuple(named)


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
    """Return the cases that every run has, in the order of the table."""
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


def _is_refusal_without_own_item(case: Case) -> bool:
    operation = case[0].operation
    return case[0].is_forbidden and operation.refusal_item == operation.item
