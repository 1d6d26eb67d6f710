"""Somebody's definitions, and their values as seen through the specified interface."""

import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from itertools import islice
from typing import Any

from icontract import ensure, invariant, require

import crabcards
from crabcards import Deck, Split, Stack, Suit
from crabcards.checker.python.calls import Operation, first_broken
from crabcards.contracts import WHEN_BUILT
from crabcards.words import is_integer

WRONG_TYPE = "Returns the specified type"
# Far more than any case has, so that an endless iterator is a wrong result and not a hang.
_MOST_CARDS = 1000
_SUITS = {word.upper(): suit for suit in Suit for word in (suit.name, suit.name[:-1], suit.name[0])}
_CARD = re.compile(r"\b\w{1,2}[CDHS]\b")
_BUILDS = {Deck: Operation.NEW_DECK, Split: Operation.NEW_SPLIT, Stack: Operation.NEW_STACK}

#: One way to read the cards of a deck or a stack.
Observer = Callable[[Any], list[Any]]


class Broken(Exception):
    """A clause does not hold."""

    @ensure(lambda self, got: self.got == got, "Carries what came back")
    @require(lambda label: label != "", "Names a clause", enabled=True)
    def __init__(self, label: str, got: str, *, unguarded: bool = False) -> None:
        self.label, self.got = label, got
        #: The code accepted what a precondition forbids, and no error is specified for that.
        self.unguarded = unguarded


@ensure(lambda result: all(map(_CARD.fullmatch, result)), "Names of cards")
def _in_attributes(stack: object) -> list[str]:
    slots = [getattr(stack, name, None) for name in getattr(stack, "__slots__", ())]
    held = [*getattr(stack, "__dict__", {}).values(), *slots]
    # A text beside a list may be a stale copy of it.
    if any(isinstance(each, list | deque) for each in held):
        held = [each for each in held if not isinstance(each, str)]
    return next(filter(None, (_CARD.findall(repr(each)) for each in held)), [])


@ensure(lambda result: len(result) <= 53, "It stops")
def _by_drawing(stack: Any) -> list[str]:
    left, cards = deepcopy(stack), list[str]()
    for _ in range(53):
        try:
            drawn = left.draw(1)
        except Exception:
            break
        if not (card := _in_attributes(drawn)[:1] or _CARD.findall(f"{drawn!s} {drawn!r}")[:1]):
            break
        cards += card
    return cards


@require(lambda observers: len(observers) > 0, "A way to look", enabled=True)
def by_vote(observers: list[Observer], stack: Any) -> list[Any]:
    """Give the cards that two ways to look agree on, or else those of the last that works."""
    seen: list[list[Any]] = []
    for observer in observers:
        with suppress(Exception):
            if (cards := observer(stack)) in seen:
                return cards
            seen.append(cards)
    return seen[-1] if seen else observers[0](stack)


#: Each way to see a stack, with the operation that it rests on. The layout has its own clauses.
STACK_OBSERVERS: list[tuple[Operation, Observer]] = [
    (Operation.STACK_STR, lambda stack: _CARD.findall(str(stack))),
    (Operation.STACK_REPR, lambda stack: _CARD.findall(repr(stack))),
    (Operation.NEW_STACK, _in_attributes),
    (Operation.DRAW, _by_drawing),
]
DECK_OBSERVERS: list[Observer] = [
    lambda deck: list(islice(deck, _MOST_CARDS)),
    lambda deck: list(islice(deck.cards, _MOST_CARDS)),
]


@invariant(
    lambda self: all(map(callable, self.names.values())),
    "Functions and classes",
    check_on=WHEN_BUILT,
)
class Submission:
    """The specified names that some modules hold."""

    @require(
        lambda spaces: all(isinstance(each, dict) for each in spaces), "Namespaces", enabled=True
    )
    def __init__(self, spaces: list[dict[str, Any]]) -> None:
        found = [
            (name, space.get(name)) for space in reversed(spaces) for name in crabcards.__all__
        ]
        ours = {name: each for name, each in found if each is getattr(crabcards, name)}
        self.names = ours | {
            name: each
            for name, each in found
            if callable(each) and each is not getattr(crabcards, name)
        }

    @ensure(lambda self, name, result: not result or name in self.names, "Only what it holds")
    def defines(self, name: str) -> bool:
        """Tell whether it has ``name``, and has not merely imported ours."""
        return name in self.names and self.names[name] is not getattr(crabcards, name)

    @ensure(lambda name, result: name not in result, "Never what is under check")
    def borrowed(self, name: str) -> list[str]:
        """Give the types that we supply for the cases of ``name``."""
        if name in ("play_a_round", "play") and not self.defines("Split"):
            return ["Deck", "Split"]  # Our splits take only our decks.
        takes_decks = name in ("Split", "play_a_round", "play", "compute_score")
        return ["Deck"] if takes_decks and not self.defines("Deck") else []

    @ensure(lambda self, result: set(result) >= set(self.names), "All of its names")
    def namespace(self, name: str) -> dict[str, Any]:
        """Give the names among which the cases of ``name`` run."""
        return self.names | {each: getattr(crabcards, each) for each in self.borrowed(name)}

    @ensure(
        lambda kind, result: isinstance(result, tuple if isinstance(kind, tuple) else kind), "Ours"
    )
    def observe(self, value: Any, kind: Any, cards_in: Observer) -> Any:
        """Translate one of its values into ours, or raise ``Broken``."""
        theirs = self.names.get(getattr(kind, "__name__", ""))
        if isinstance(kind, tuple):
            if isinstance(value, tuple) and len(value) == len(kind):
                return tuple(
                    self.observe(*each, cards_in) for each in zip(value, kind, strict=True)
                )
        elif kind is Suit:
            if suit := _SUITS.get(str(getattr(value, "name", value)).upper()):
                return suit
        elif kind is int:
            if is_integer(value):
                return int(value)
        elif kind not in _BUILDS:
            if isinstance(value, kind):
                return value
            if type(value).__name__ == kind.__name__ == "bool":  # NumPy's.
                return bool(value)
        # Our class, the file's, or one of that name which the file does not import.
        elif (
            isinstance(value, (kind, theirs) if isinstance(theirs, type) else kind)
            or type(value).__name__ == kind.__name__
        ):
            if kind is Split:
                return _build(Split, _deck(cards_in(value.deck1)), _deck(cards_in(value.deck2)))
            return _deck(cards_in(value)) if kind is Deck else _build(kind, cards_in(value))
        raise Broken(WRONG_TYPE, f"{value!r} ({type(value).__name__})")


@ensure(lambda kind, result: type(result) is kind, "Our own value")
def _build(kind: Any, *arguments: object) -> Any:
    """Build our value, or name the guard of its constructor that stands in the way."""
    try:
        return kind(*arguments)
    except AssertionError:
        guard = first_broken(_BUILDS[kind].preconditions, _BUILDS[kind].named(arguments))
        seen = f"{kind.__name__}({', '.join(map(repr, arguments))})"
        raise Broken(guard.label if guard else WRONG_TYPE, seen) from None


# The same few decks come up again and again, and building one checks all of its clauses.
_plain_deck = lru_cache(4096)(lambda *cards: _build(Deck, list(cards)))


@ensure(lambda cards, result: list(result.cards) == cards, "Those cards")
def _deck(cards: list[Any]) -> Any:
    return _plain_deck(*cards) if set(map(type, cards)) <= {int} else _build(Deck, cards)
