"""Calls to the specified interface, held as data so that they can be run, shown and shrunk."""

from dataclasses import dataclass
from typing import NamedTuple

from crabcards import (
    Deck,
    Split,
    Stack,
    Suit,
    compute_score,
    parse_lines,
    play,
    play_a_round,
    suit_of,
)
from crabcards.contracts import Function


class Operation(NamedTuple):
    """One part of the interface."""

    #: Our function, whose clauses judge the call.
    ours: Function
    #: The call as Python source, with a pair of braces for each argument.
    source: str
    #: The type of the result, or the types of a pair.
    returns: type | tuple[type, type]


NEW_DECK = Operation(Deck.__init__, "Deck({})", Deck)
DECK_CARDS = Operation(Deck.__iter__, "list({}.cards)", list)
DECK_LEN = Operation(Deck.__len__, "len({})", int)
DECK_ITEM = Operation(Deck.__getitem__, "{}[{}]", int)
DECK_SLICE = Operation(Deck.__getitem__, "{}[{}]", Deck)
DECK_ADD = Operation(Deck.__add__, "{} + {}", Deck)
DECK_EQUALS = Operation(Deck.__eq__, "{} == {}", bool)
NEW_SPLIT = Operation(Split.__init__, "Split({}, {})", Split)
PLAY_A_ROUND = Operation(play_a_round, "play_a_round({})", Split)
PLAY = Operation(play, "play({})", Split)
COMPUTE_SCORE = Operation(compute_score, "compute_score({})", int)
PARSE_LINES = Operation(parse_lines, "parse_lines({})", (list, list))
NEW_STACK = Operation(Stack.__init__, "Stack({})", Stack)
STACK_LEN = Operation(Stack.__len__, "len({})", int)
STACK_STR = Operation(Stack.__str__, "str({})", str)
STACK_REPR = Operation(Stack.__repr__, "repr({})", str)
DRAW = Operation(Stack.draw, "{}.draw({})", Stack)
DEAL = Operation(Stack.deal, "{}.deal()", (Stack, Stack))
STACK_ADD = Operation(Stack.__add__, "{} + {}", Stack)
SUIT_OF = Operation(suit_of, "suit_of({})", Suit)


@dataclass(frozen=True)
class Variable:
    """A stack that an earlier call gave."""

    name: str

    def __repr__(self) -> str:
        return self.name


class Call(NamedTuple):
    """An operation, its arguments, and the variables that take its result."""

    operation: Operation
    arguments: tuple[object, ...]
    results: tuple[Variable, ...] = ()

    @property
    def expression(self) -> str:
        """The call as Python source."""
        return self.operation.source.format(*map(_source, self.arguments))

    def __str__(self) -> str:
        targets = ", ".join(map(repr, self.results))
        return f"{targets} = {self.expression}" if targets else self.expression


Case = tuple[Call, ...]


def single(operation: Operation, *arguments: object) -> Case:
    """Give a case of one call."""
    return (Call(operation, arguments),)


def _source(argument: object) -> str:
    if not isinstance(argument, slice):
        return repr(argument)
    bounds = argument.start, argument.stop, argument.step
    return ":".join("" if bound is None else str(bound) for bound in bounds).removesuffix(":")
