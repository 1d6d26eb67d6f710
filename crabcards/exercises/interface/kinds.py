"""The kinds of value in the interface. Each can be read, built and shown.

``read`` turns a value of theirs into ours, so that our clauses can judge it. ``build`` makes a
value of theirs from plain data, and ``show`` writes that data as code. The data is a tuple of
cards for a deck or a stack, since a wrong result may be one that no class of ours can hold.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeAlias

from crabcards import Deck, Split, Stack, Suit, contracts
from crabcards.exercises.interface.clauses import Violation, first_broken
from crabcards.exercises.interface.readers import Reader, by_iterating
from crabcards.exercises.interface.suits import suit_named
from crabcards.running.boundary import result_of
from crabcards.words import is_integer

WRONG_TYPE = "Returns the specified type"


@dataclass(frozen=True)
class Conventions:
    """How one submission writes its values."""

    #: Its classes and functions, by their specified names.
    names: Mapping[str, Any]
    #: How to see the cards of one of its decks or stacks.
    cards_in: Reader = by_iterating
    suits: Mapping[Suit, Any] = field(default_factory=lambda: {suit: suit for suit in Suit})


@dataclass(frozen=True, eq=False)
class Plain:
    """A number, a truth value, a text or a list. Their code and ours use the same type."""

    ours: type

    def read(self, value: Any, conventions: Conventions) -> object:
        if self.ours is int:
            if is_integer(value):
                return result_of(lambda: int(value))
        elif isinstance(value, self.ours):
            return value
        elif self.ours is bool and type(value).__name__ == "bool":  # NumPy's.
            return result_of(lambda: bool(value))
        raise _wrong_type(value)

    def build(self, data: object, conventions: Conventions) -> Any:
        return data

    def show(self, data: object, conventions: Conventions) -> str:
        return repr(data)


@dataclass(frozen=True, eq=False)
class Spelled:
    """A suit. They may give our enum, an enum of their own, or a text."""

    ours: type[Suit]

    def read(self, value: Any, conventions: Conventions) -> Suit:
        suit = suit_named(result_of(lambda: str(getattr(value, "name", value))))
        if suit is None:
            raise _wrong_type(value)
        return suit

    def build(self, data: Suit, conventions: Conventions) -> Any:
        return conventions.suits[data]

    def show(self, data: Suit, conventions: Conventions) -> str:
        return result_of(lambda: repr(conventions.suits[data]))


@dataclass(frozen=True, eq=False)
class Pile:
    """A deck or a stack."""

    ours: type

    def read(self, value: Any, conventions: Conventions) -> Any:
        if not _is_a(self.ours, value, conventions):
            raise _wrong_type(value)
        return self.holding(conventions.cards_in(value))

    def holding(self, cards: list[Any]) -> Any:
        """Build our deck or stack from the cards that theirs shows."""
        if self.ours is Deck and all(type(card) is int for card in cards):
            return _cached_deck(*cards)
        return _our_value(self.ours, cards)

    def build(self, data: Sequence[object], conventions: Conventions) -> Any:
        their_class = conventions.names[self.ours.__name__]
        return result_of(lambda: their_class(list(data)))

    def show(self, data: Sequence[object], conventions: Conventions) -> str:
        return f"{self.ours.__name__}({list(data)})"


@dataclass(frozen=True, eq=False)
class Pair:
    """Two values of one kind: a split, or a tuple."""

    ours: type
    part: Plain | Pile

    def read(self, value: Any, conventions: Conventions) -> Any:
        if self.ours is Split and _is_a(Split, value, conventions):
            decks = result_of(lambda: (value.deck1, value.deck2))
            ours = [DECK.holding(conventions.cards_in(deck)) for deck in decks]
            return _our_value(Split, *ours)
        if self.ours is tuple and isinstance(value, tuple) and len(value) == 2:
            return tuple(self.part.read(part, conventions) for part in value)
        raise _wrong_type(value)

    def build(self, data: Sequence[Sequence[object]], conventions: Conventions) -> Any:
        return self.joined([self.part.build(part, conventions) for part in data], conventions)

    def joined(self, parts: Sequence[Any], conventions: Conventions) -> Any:
        """Build their pair from two parts that are theirs already."""
        if self.ours is tuple:
            return tuple(parts)
        their_class = conventions.names[self.ours.__name__]
        return result_of(lambda: their_class(*parts))

    def show(self, data: Sequence[Sequence[object]], conventions: Conventions) -> str:
        parts = ", ".join(self.part.show(part, conventions) for part in data)
        return f"({parts})" if self.ours is tuple else f"{self.ours.__name__}({parts})"


Kind: TypeAlias = Plain | Spelled | Pile | Pair

INTEGER = Plain(int)
TRUTH = Plain(bool)
TEXT = Plain(str)
LIST = Plain(list)
SUIT = Spelled(Suit)
DECK = Pile(Deck)
STACK = Pile(Stack)
SPLIT = Pair(Split, DECK)
TWO_LISTS = Pair(tuple, LIST)
TWO_STACKS = Pair(tuple, STACK)

#: The kind of an argument, by its type in the library.
KINDS: dict[type, Kind] = {
    kind.ours: kind for kind in (INTEGER, TRUTH, TEXT, LIST, SUIT, DECK, STACK, SPLIT)
}


def _is_a(ours: type, value: Any, conventions: Conventions) -> bool:
    """Tell whether a value is of our class, of theirs, or of any class with that name."""
    theirs = conventions.names.get(ours.__name__)
    if isinstance(theirs, type) and isinstance(value, theirs):
        return True
    return isinstance(value, ours) or type(value).__name__ == ours.__name__


def _wrong_type(value: Any) -> Violation:
    shown = result_of(lambda: repr(value))
    return Violation(WRONG_TYPE, f"{shown} ({type(value).__name__})")


def _our_value(ours: Any, *arguments: object) -> Any:
    """Call our constructor. If a precondition refuses, then their value breaks that clause."""
    try:
        return ours(*arguments)
    except AssertionError:
        guards = contracts.preconditions(ours.__init__)
        parameters = contracts.bare(ours.__init__).__code__.co_varnames[1:]
        guard = first_broken(guards, dict(zip(parameters, arguments, strict=False)))
        if guard is None:
            raise
    shown = result_of(lambda: ", ".join(map(repr, arguments)))
    raise Violation(guard.label, f"{ours.__name__}({shown})")


# The same few decks come up again and again, and building one checks all of its clauses.
_cached_deck: Callable[..., Deck] = lru_cache(4096)(lambda *cards: _our_value(Deck, list(cards)))
