"""The whole theorem: what each public function gives, in the terms of ``rules``.

It holds for all arguments that the preconditions accept, and the function raises nothing else.
Each proof takes its part from here, and adds only invariants and hints.
"""

from crabcards import Card, Deck, EndlessGameError, RoundLimitError, Stack
from tests.evidence.proofs.rules import (
    BLACK,
    RANKS,
    RED,
    SUITS,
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
from tests.evidence.prover.language import gives, raises, shows


def decks(split):
    return split.deck1.cards, split.deck2.cards


ENDLESS = (
    raises(EndlessGameError, lambda split, error: decks(error.start) == decks(split), "Its deal"),
    raises(
        EndlessGameError,
        lambda split, error: cycles(decks(split), False, error.rounds, error.period),
        "Only if the deal cycles, after so many rounds and with that period",
    ),
    raises(
        EndlessGameError,
        lambda split, error: decks(error.split) == at(decks(split), False, error.rounds),
        "The first split that comes back",
    ),
)
CARRIES_THE_LIMIT = raises(
    RoundLimitError, lambda max_rounds, error: error.max_rounds == max_rounds, "The caller's limit"
)


def _is_longer(split, max_rounds):
    """The classic game has a round after the first ``max_rounds``. An endless one always has."""
    return goes_on(decks(split), False, max_rounds + 1)


def _is_index(index, cards):
    return -len(cards) <= index < len(cards)


def _is_equal_deck(deck, other):
    return deck.cards == (other.cards if isinstance(other, Deck) else tuple(other))


THEOREM = {
    "play_a_round": [
        gives(lambda split, result: decks(result) == step(decks(split), False), "The rules' round"),
    ],
    "compute_score": [
        gives(lambda deck, result: result == score(deck.cards), "The rules' score"),
    ],
    "play": [
        shows(
            lambda split, result: ends_in(decks(split), False, decks(result)),
            "Ends as the rules do",
        ),
        shows(lambda result: is_over(decks(result)), "Returns only if the game is not endless"),
        *ENDLESS,
        CARRIES_THE_LIMIT,
        raises(RoundLimitError, _is_longer, "Only if the game is longer than the limit"),
    ],
    "play_recursive": [
        shows(
            lambda split, result: ends_in(decks(split), True, decks(result.split)),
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
            lambda split, recursive, result: recursive or is_over(at(decks(split), False, result)),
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
                else _is_index(index, self.cards)
                and result == self.cards[index if index >= 0 else index + len(self.cards)]
            ),
            "What a tuple gives",
        ),
        raises(
            IndexError,
            lambda self, index: isinstance(index, int) and not _is_index(index, self.cards),
            "Only if the index is out of range",
        ),
        raises(ValueError, lambda index: isinstance(index, slice) and index.step == 0, "No step"),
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
                and result == self._cards[index if index >= 0 else index + len(self._cards)]
            ),
            "What a tuple gives",
        ),
        raises(
            IndexError,
            lambda self, index: isinstance(index, int) and not _is_index(index, self._cards),
            "Only if the index is out of range",
        ),
        raises(ValueError, lambda index: isinstance(index, slice) and index.step == 0, "No step"),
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


def what_each_card_tells():
    """Give the number of the rank, the name of the suit and the colour, for each name."""
    return {
        rank + letter: (number, suit, rank + letter in RED)
        for number, rank in enumerate(RANKS, start=2)
        for letter, suit in SUITS.items()
    }
