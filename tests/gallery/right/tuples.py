"""Decks that are tuples, and splits that are named tuples."""

from typing import NamedTuple


class Deck(tuple):
    cards = property(list)

    def __getitem__(self, index):
        item = tuple(self)[index]
        return Deck(item) if isinstance(index, slice) else item

    def __add__(self, other):
        return Deck((*self, *other))

    def __eq__(self, other):
        return isinstance(other, Deck | list) and list(self) == list(other)


class Split(NamedTuple):
    deck1: Deck
    deck2: Deck


def play_a_round(split):
    trick = Deck(sorted((deck[0] for deck in split), reverse=True))
    return Split(*(deck[1:] + trick if deck[0] == trick[0] else deck[1:] for deck in split))


def play(split):
    while all(split):
        split = play_a_round(split)
    return split
