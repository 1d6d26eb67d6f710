"""A stack that keeps its top card last, as ranks and suits, and an enum of its own."""

import enum
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Card:
    rank: str
    suit: str


class Stack:
    def __init__(self, names):
        if type(names) not in (list, tuple):
            raise AssertionError("invalid stack")
        self._under_first = []
        for name in reversed(names):
            match = isinstance(name, str) and re.fullmatch("(10|[2-9JQKA])([CDHS])", name)
            if not match or Card(*match.groups()) in self._under_first:
                raise AssertionError("invalid stack")
            self._under_first.append(Card(*match.groups()))

    def _names(self):
        return [card.rank + card.suit for card in reversed(self._under_first)]

    def __len__(self):
        return len(self._under_first)

    def __str__(self):
        return " ".join(self._names())

    def __repr__(self):
        return f"{type(self).__name__}({self._names()!r})"

    def __add__(self, other):
        return Stack((*self._names(), *other._names()))

    def draw(self, n):
        if n > len(self):
            raise AssertionError("invalid number of cards")
        taken = [self._under_first.pop() for _ in range(n)]
        return Stack([card.rank + card.suit for card in taken])

    def deal(self):
        if len(self) & 1:
            raise AssertionError("odd number of cards")
        piles = {(True, True): Stack(()), (False, False): Stack(())}
        while len(self):
            pair = self.draw(2)._under_first
            colours = tuple(card.suit in "DH" for card in pair)
            if colours in piles:
                piles[colours]._under_first += pair
        return tuple(piles.values())


Suit = enum.Enum("Suit", "CLUBS DIAMONDS HEARTS SPADES")


def suit_of(number):
    return Suit((number + 12) // 13)
