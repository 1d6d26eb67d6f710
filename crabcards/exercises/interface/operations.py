"""What a row of the table says, and what follows from the rows of one name or assignment."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, get_type_hints

import crabcards
from crabcards import Deck, Split, Stack, contracts
from crabcards.contracts import WHEN_BUILT, Function, ensure, invariant
from crabcards.exercises.interface.clauses import postconditions_for_others
from crabcards.exercises.interface.kinds import Kind

if TYPE_CHECKING:
    from crabcards.exercises.conformance.examples import Examples
    from crabcards.exercises.scripts.items import ScriptItem


@invariant(
    lambda self: self.name.isidentifier() and len(self.heading) <= 8,
    "A name for a JSON key, and a heading of at most 8 characters",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Item:
    """One point of an assignment."""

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
    lambda self: len(self.postconditions) > 0, "There is a clause to judge by", check_on=WHEN_BUILT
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

    @ensure(
        lambda self: all(
            set(clause.parameters) <= {*self.parameters, *self.defaults}
            for clause in self.preconditions
        ),
        "It knows each parameter that a precondition names",
    )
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
        #: A query takes a stack and changes nothing, so a case can go on after one goes wrong.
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

    @ensure(lambda self, result: result.keys() >= self.parameters.keys(), "Every parameter")
    def named(self, arguments: Iterable[object]) -> dict[str, Any]:
        """Give the arguments of a call as the clauses see them."""
        return dict(zip(self.parameters, arguments, strict=True)) | self.defaults


@invariant(
    lambda self: {operation.name for operation in self.operations} == {self.name},
    "Some operations, and only its own",
    check_on=WHEN_BUILT,
)
class Definition:
    """A function or a class that a file may define, with its operations."""

    @ensure(
        lambda self: "Split" not in self.needs or "Deck" in self.needs,
        "Whatever takes splits needs decks",
    )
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

    @ensure(lambda function, result: result.function is function, "Of that function")
    def operation_for(self, function: Function) -> Operation:
        """Give the first operation that calls a function or method of the library."""
        return next(operation for operation in self.operations if operation.function is function)


@invariant(
    lambda self: len(set(self.item_names)) == len(self.items) > 0,
    "Some items, each with a name of its own",
    check_on=WHEN_BUILT,
)
class Assignment:
    """What one part of the table asks of a student."""

    @ensure(
        lambda self, rows: all(row.item in self.items for row in rows),
        "Each row counts for an item",
    )
    def __init__(self, rows: Sequence[Operation | ScriptItem]) -> None:
        self.items: list[Item] = []
        self.script_items: list[ScriptItem] = []
        operations: dict[str, list[Operation]] = {}
        for row in rows:
            if isinstance(row, Operation):
                operations.setdefault(row.name, []).append(row)
                self.items += [row.item, row.refusal_item]
            else:
                self.script_items.append(row)
                self.items.append(row.item)
        self.items = list(dict.fromkeys(self.items))
        self.item_names = [item.name for item in self.items]
        self.definitions = [Definition(group) for group in operations.values()]
