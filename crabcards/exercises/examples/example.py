"""What an example is: a tuple of arguments in our own values, or a scenario for stacks.

No example says what is right. The library's clauses do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from crabcards import Stack
from crabcards.contracts import WHEN_BUILT, Function, invariant

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Arguments: TypeAlias = tuple[object, ...]


@dataclass(frozen=True)
class Variable:
    """An argument that an earlier call of the case has made. It is always a stack."""

    name: str

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Written:
    """An argument that is written as some other expression than its ``repr``."""

    source: str
    value: object

    def __repr__(self) -> str:
        return self.source


def value_of(argument: object, stacks: Mapping[str, Stack]) -> Any:
    """Return our own value for an argument of a call."""
    if isinstance(argument, Variable):
        return stacks[argument.name]
    return argument.value if isinstance(argument, Written) else argument


@dataclass(frozen=True)
class Move:
    """A call on one of the stacks so far. Its numbers wrap round, so that any number will do."""

    method: Function
    #: The place of its stack, in the order in which the stacks were made.
    stack: int
    #: For ``draw`` the count, and for ``+`` the place of the other stack.
    number: int = 0

    def arguments(self, stacks: Mapping[str, Stack]) -> Arguments:
        """Return the arguments of the call. A draw may ask for up to two cards too many."""
        names = list(stacks)
        name = names[self.stack % len(names)]
        if self.method is Stack.draw:
            return Variable(name), self.number % (len(stacks[name]) + 3)
        if self.method is Stack.__add__:
            return Variable(name), Variable(names[self.number % len(names)])
        return (Variable(name),)


@dataclass(frozen=True)
class Scenario:
    """Some stacks to build, and moves to make on them. The faults of a stack hide in its state."""

    starts: Sequence[list[str] | tuple[str, ...]]
    moves: Sequence[Move] = ()


Example: TypeAlias = Arguments | Scenario


@invariant(
    lambda self: (self.strategy is None) == (self.count == 0),
    "The count is 0 exactly if there is no strategy",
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
