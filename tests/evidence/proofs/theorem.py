"""The whole theorem: what each public function gives, in the terms of ``rules``.

It holds for all arguments that have the types in ``SIGNATURES``, or else in ``TAKES``, and that the
preconditions accept. Each call ends, changes only what ``CHANGES`` lists, and raises only the
errors that are listed.

``gives`` and ``shows`` both state a postcondition, in which ``OLD`` has the arguments as they were.
``raises(E, claim)`` says that E is raised only if the claim holds.
"""

from crabcards import Card, Deck, EndlessGameError, RoundLimitError, Stack
from tests.evidence.proofs.rules import (
    BLACK,
    CLASSIC,
    RANKS,
    RECURSIVE,
    RED,
    SUITS,
    Cards,
    Names,
    at,
    cycles,
    ends_in,
    goes_on,
    is_over,
    lasts,
    pile,
    score,
    step,
    suit_name,
    winner,
)
from tests.evidence.prover.language import Kind, Proof, gives, raises, shows

_LIMIT = "max_rounds: int = 50000000"
SIGNATURES = {
    "play_a_round": "(split: Split) -> Split",
    "compute_score": "(deck: Deck) -> int",
    "play": f"(split: Split, *, {_LIMIT}) -> Split",
    "play_recursive": f"(split: Split, *, {_LIMIT}) -> Outcome",
    "game_length": f"(split: Split, *, recursive: bool = False, {_LIMIT}) -> int",
    "Deck.__init__": "(self, cards: Sequence[int]) -> None",
    "Deck.__len__": "(self) -> int",
    "Deck.__add__": "(self, other: Deck) -> Deck",
    "Deck.__eq__": "(self, other: object) -> bool",
    "Deck.__getitem__": "(self, index: int | slice) -> int | Deck",
    "Split.__init__": "(self, deck1: Deck, deck2: Deck) -> None",
    "Stack.__init__": "(self, cards: list[str] | list[Card] | tuple[str, ...]) -> None",
    "Stack.__len__": "(self) -> int",
    "Stack.__add__": "(self, other: Stack) -> Stack",
    "Stack.__eq__": "(self, other: object) -> bool",
    "Stack.__getitem__": "(self, index: int | slice) -> Card | Stack",
    "Stack.draw": "(self, n: int) -> Stack",
    "Stack.deal": "(self) -> tuple[Stack, Stack]",
    "suit_of": "(number: int) -> Suit",
}
#: Where an annotation allows more than is proved. ``object`` is any class but those before it.
TAKES = {
    "Deck.__init__": {"cards": Cards | list[int]},
    "Deck.__eq__": {"other": Deck | list[int] | object},
    "Stack.__init__": {"cards": Names | list[str] | list[Card]},
    "Stack.__eq__": {"other": Stack | object},
}
CHANGES = {"Stack.draw": ("self._cards",), "Stack.deal": ("self._cards",)}


def decks(split):
    return split.deck1.cards, split.deck2.cards


ENDLESS = (
    raises(EndlessGameError, lambda split, error: decks(error.start) == decks(split), "Its deal"),
    raises(
        EndlessGameError,
        lambda split, error: cycles(decks(split), CLASSIC, error.rounds, error.period),
        "Only if the deal cycles, after so many rounds and with that period",
    ),
    raises(
        EndlessGameError,
        lambda split, error: decks(error.split) == at(decks(split), CLASSIC, error.rounds),
        "The first split that comes back",
    ),
)
CARRIES_THE_LIMIT = raises(
    RoundLimitError, lambda max_rounds, error: error.max_rounds == max_rounds, "The caller's limit"
)


def _is_longer(split, max_rounds):
    """The classic game has a round after the first ``max_rounds``. An endless one always has."""
    return goes_on(decks(split), CLASSIC, max_rounds + 1)


def _is_index(index, cards):
    return -len(cards) <= index < len(cards)


def _item(cards, index):
    """In ghost code, an index that is a variable does not count from the end by itself."""
    return cards[index if index >= 0 else index + len(cards)]


def _is_equal_deck(deck, other):
    return deck.cards == (other.cards if isinstance(other, Deck) else tuple(other))


ZERO_STEP = raises(
    ValueError, lambda index: isinstance(index, slice) and index.step == 0, "Only if the step is 0"
)

THEOREM = {
    "play_a_round": [
        gives(
            lambda split, result: decks(result) == step(decks(split), CLASSIC), "The rules' round"
        ),
    ],
    "compute_score": [
        gives(lambda deck, result: result == score(deck.cards), "The rules' score"),
    ],
    "play": [
        shows(
            lambda split, result: ends_in(decks(split), CLASSIC, decks(result)),
            "Ends as the rules do",
        ),
        shows(lambda result: is_over(decks(result)), "Returns only if the game is not endless"),
        *ENDLESS,
        CARRIES_THE_LIMIT,
        raises(RoundLimitError, _is_longer, "Only if the game is longer than the limit"),
    ],
    "play_recursive": [
        shows(
            lambda split, result: ends_in(decks(split), RECURSIVE, decks(result.split)),
            "Ends as the rules do",
        ),
        shows(lambda split, result: result.winner == winner(decks(split)), "The rules' winner"),
        shows(
            lambda split, result: (
                result.score == score(decks(result.split)[winner(decks(split)) - 1])
            ),
            "The score of the winner's deck",
        ),
        shows(
            lambda result: result.by_repetition == (not is_over(decks(result.split))),
            "By repetition just if no deck is empty",
        ),
        CARRIES_THE_LIMIT,
    ],
    "game_length": [
        shows(
            lambda split, recursive, result: lasts(decks(split), recursive, result), "By the rules"
        ),
        shows(
            lambda split, recursive, result: (
                recursive or is_over(at(decks(split), CLASSIC, result))
            ),
            "A classic game that returns is not endless",
        ),
        *ENDLESS,
        raises(EndlessGameError, lambda recursive: not recursive, "Only a classic game is endless"),
        CARRIES_THE_LIMIT,
        raises(
            RoundLimitError,
            lambda split, recursive, max_rounds: recursive or _is_longer(split, max_rounds),
            "In a classic game, only if it is longer than the limit",
        ),
    ],
    "Deck.__init__": [shows(lambda self, cards: self.cards == tuple(cards), "The given cards")],
    "Deck.__len__": [shows(lambda self, result: result == len(self.cards), "So many cards")],
    "Deck.__add__": [
        shows(lambda self, other, result: result.cards == self.cards + other.cards, "Both in turn"),
    ],
    "Deck.__eq__": [
        shows(
            lambda self, other, result: (
                result == _is_equal_deck(self, other)
                if isinstance(other, Deck | list)
                else result is NotImplemented
            ),
            "Equal to a deck or a list with the same cards in order",
        ),
    ],
    "Deck.__getitem__": [
        shows(
            lambda self, index, result: (
                isinstance(result, Deck) and result.cards == self.cards[index]
                if isinstance(index, slice)
                else _is_index(index, self.cards) and result == _item(self.cards, index)
            ),
            "What a tuple gives",
        ),
        raises(
            IndexError,
            lambda self, index: isinstance(index, int) and not _is_index(index, self.cards),
            "Only if the index is out of range",
        ),
        ZERO_STEP,
    ],
    "Split.__init__": [
        shows(
            lambda self, deck1, deck2: decks(self) == (deck1.cards, deck2.cards), "The given decks"
        ),
    ],
    "Stack.__init__": [shows(lambda self, cards: self._cards == tuple(cards), "The given cards")],
    "Stack.__len__": [shows(lambda self, result: result == len(self._cards), "So many cards")],
    "Stack.__add__": [
        shows(
            lambda self, other, result: result._cards == self._cards + other._cards, "Both in turn"
        ),
    ],
    "Stack.__eq__": [
        shows(
            lambda self, other, result: (
                result == (self._cards == other._cards)
                if isinstance(other, Stack)
                else result is NotImplemented
            ),
            "Equal to a stack with the same cards in order",
        ),
    ],
    "Stack.__getitem__": [
        shows(
            lambda self, index, result: (
                isinstance(result, Stack) and result._cards == self._cards[index]
                if isinstance(index, slice)
                else _is_index(index, self._cards)
                and isinstance(result, Card)
                and result == _item(self._cards, index)
            ),
            "What a tuple gives",
        ),
        raises(
            IndexError,
            lambda self, index: isinstance(index, int) and not _is_index(index, self._cards),
            "Only if the index is out of range",
        ),
        ZERO_STEP,
    ],
    "Stack.draw": [
        shows(lambda n, result, OLD: result._cards == OLD.self._cards[:n], "The top cards"),
        shows(lambda self, n, OLD: self._cards == OLD.self._cards[n:], "The others stay"),
    ],
    "Stack.deal": [
        shows(lambda result, OLD: result[0]._cards == pile(OLD.self._cards, RED), "The red pile"),
        shows(
            lambda result, OLD: result[1]._cards == pile(OLD.self._cards, BLACK), "The black pile"
        ),
        shows(lambda self: len(self._cards) == 0, "All cards are dealt"),
    ],
    "suit_of": [shows(lambda number, result: result.value == suit_name(number), "The rules' suit")],
}


def prove_theorem(function, *notes, **options):
    """Set up the proof of one function's part. Its notes may help, but may not excuse anything."""
    name = function.__qualname__
    excuses = Kind.ASSUMES, Kind.RAISES, Kind.PROGRESS
    assert not any(note.kind in excuses for note in notes), f"{name} weakens the theorem"
    takes, changes = TAKES.get(name, ()), CHANGES.get(name, ())
    return Proof(function, *notes, *THEOREM[name], takes=takes, changes=changes, **options)


def what_each_card_tells():
    """Give the number and the name of the rank, the suit and the colour, for each card's name."""
    return {
        rank + letter: (number, RANKS[rank], suit, rank + letter in RED)
        for number, rank in enumerate(RANKS, start=2)
        for letter, suit in SUITS.items()
    }
