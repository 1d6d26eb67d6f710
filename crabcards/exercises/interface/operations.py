"""A row of the table, and the rows of one function or class."""

import inspect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, get_type_hints

import crabcards
from crabcards import Deck, Split, Stack, contracts
from crabcards.contracts import WHEN_BUILT, Function, invariant
from crabcards.exercises.examples.example import Examples
from crabcards.exercises.interface.clauses import postconditions_for_others
from crabcards.exercises.interface.kinds import Kind


@dataclass(frozen=True)
class Item:
    """One point of an assignment. Its name is its column and its JSON key."""

    name: str
    #: What a narrow table calls it, if its name is too long for that.
    heading: str = field(default="", compare=False)


@invariant(
    lambda self: self.source.count("{") == len(self.parameters),
    "The source has a place for each argument",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: self.examples is not None or list(self.parameters.values()) == [Stack],
    "Only a query of a stack goes without examples",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: len(self.postconditions) > 0,
    "The function has a postcondition to judge by",
    check_on=WHEN_BUILT,
)
class Operation:
    """One way to call the specified interface.

    :param function: our own function or method. Its clauses judge theirs.
    :param source: the call as Python source, with ``{}`` for each argument, ``self`` first.
    :param returns: the kind of its result.
    :param item: the item that its calls count for. Several operations may share one.
    :param examples: the arguments that it is tried on.
    :param refusal_item: the item that its forbidden calls count for, if that is another.
    :param time_factor: how many times ``--timeout`` one of its calls, and its item, may take.
    """

    def __init__(
        self,
        function: Function,
        source: str,
        returns: Kind,
        item: Item,
        examples: Examples | None = None,
        *,
        refusal_item: Item | None = None,
        time_factor: int = 1,
    ) -> None:
        self.function = function
        self.source = source
        self.returns = returns
        self.item = item
        self.examples = examples
        self.refusal_item = refusal_item or item
        self.time_factor = time_factor

        #: The specified function or class that it belongs to.
        self.name = function.__qualname__.partition(".")[0]
        self.is_constructor = function.__name__ == "__init__"
        #: A query, such as ``len``, is asked of each stack at the end of each case. It changes
        #: nothing, so the case goes on even if it is answered wrongly.
        self.is_query = examples is None
        #: The library's own code for it, without the clauses.
        self.body = contracts.bare(function)
        self.preconditions = contracts.preconditions(function)
        self.snapshots = contracts.snapshots(function)
        self.postconditions = postconditions_for_others(function)

        types = get_type_hints(function) | {"self": getattr(crabcards, self.name)}
        #: For each argument of a call, the name of its parameter and its type in the library.
        self.parameters: dict[str, Any] = {}
        #: Our extra parameters, which no call gives.
        self.defaults: dict[str, object] = {}
        for name, parameter in inspect.signature(function).parameters.items():
            if parameter.default is not parameter.empty:
                self.defaults[name] = parameter.default
            elif not (name == "self" and self.is_constructor):
                self.parameters[name] = types[name]

    def named(self, arguments: Iterable[object]) -> dict[str, Any]:
        """Return the arguments of a call as the clauses see them."""
        return dict(zip(self.parameters, arguments, strict=True)) | self.defaults


class Definition:
    """A function or a class that a file may define, with its operations."""

    def __init__(self, operations: Sequence[Operation]) -> None:
        self.operations = tuple(operations)
        self.name = operations[0].name
        self.items = list(
            dict.fromkeys(item for row in operations for item in (row.item, row.refusal_item))
        )
        #: What a narrow table calls it.
        self.heading = (self.items[0].heading if len(self.items) == 1 else "") or self.name
        taken = {cls for operation in operations for cls in operation.parameters.values()}
        if Split in taken:
            taken.add(Deck)
        #: The other classes that its arguments are built from.
        self.needs = [cls.__name__ for cls in (Deck, Split) if cls in taken]
        if self.name in self.needs:
            self.needs.remove(self.name)

    def operation_for(self, function: Function) -> Operation:
        """Return the first operation that calls a function or method of the library."""
        return next(operation for operation in self.operations if operation.function is function)
