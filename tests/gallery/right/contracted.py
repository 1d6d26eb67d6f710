"""Combat with contracts of its own, on immutable values, with a recursive score."""

from __future__ import annotations

import re
from collections.abc import Sequence

from icontract import DBC, require


class Deck(DBC):
    @require(lambda cards: all(card >= 0 for card in cards) and len(set(cards)) == len(cards))
    def __init__(self, cards: Sequence[int]) -> None:
        self.cards = tuple(cards)

    def __getitem__(self, index):
        found = self.cards[index]
        return Deck(found) if isinstance(found, tuple) else found

    def __len__(self):
        return len(self.cards)

    def __add__(self, other):
        return Deck([*self, *other])

    def __eq__(self, other):
        return list(self) == list(other) if isinstance(other, Deck | list) else NotImplemented


class Split(DBC):
    @require(lambda deck1, deck2: len(set(deck1.cards + deck2.cards)) == len(deck1) + len(deck2))
    def __init__(self, deck1: Deck, deck2: Deck) -> None:
        self.deck1 = deck1
        self.deck2 = deck2


@require(lambda split: len(split.deck1) and len(split.deck2))
def play_a_round(split):
    if split.deck1[0] < split.deck2[0]:
        mirrored = play_a_round(Split(split.deck2, split.deck1))
        return Split(mirrored.deck2, mirrored.deck1)
    return Split(split.deck1[1:] + split.deck1[:1] + split.deck2[:1], split.deck2[1:])


def compute_score(deck):
    return len(deck) * deck[0] + compute_score(deck[1:]) if deck else 0


@require(lambda lines: len(lines) > 3 and lines[0] == "Player 1:")
@require(lambda lines: all(re.fullmatch(r"Player [12]:|\d*", line) for line in lines))
def parse_lines(lines):
    _, first, second = re.split("Player .:", " ".join(lines))
    return list(map(int, first.split())), list(map(int, second.split()))
