"""Reads the four counts out of what a suit-count script prints, in whatever wording."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, product

from icontract import ensure, invariant, require

from crabcards import Suit
from crabcards.contracts import WHEN_BUILT

Counts = dict[Suit, int]
Token = Suit | int

_NAMES = {
    Suit.CLUBS: "(?i:clubs?)|[♣♧]|C",
    Suit.DIAMONDS: "(?i:diamonds?)|[♦♢]|D",
    Suit.HEARTS: "(?i:hearts?)|[♥♡❤]|H",
    Suit.SPADES: "(?i:spades?)|[♠♤]|S",
}
_TOKEN = re.compile(
    "|".join(
        rf"(?<![A-Za-z])(?P<{suit.name}>{name})(?![a-z])(?![A-Z]{{2}})"
        for suit, name in _NAMES.items()
    )
    + "|[0-9]{1,9}"
)
# Colours, shares, fractions and the suits' own ranges are no counts.
_NOISE = re.compile(
    r"\x1b\[[0-9;]*m|[0-9.]+ ?%|[0-9]+\.(?!0\b)[0-9]+|(?<=[0-9])\.0\b"
    r"|\b(?:1|14|27|40) ?(?:-|–|to|\.\.) ?(?:13|26|39|52)\b"
)


@invariant(lambda self: self.total > 0 and any(self.counts), "Some counts", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Tallies:
    """The counts in each of some outputs, where they could be read."""

    counts: list[Counts | None]
    #: What they mostly add up to.
    total: int
    #: False if no suit is named, so that their usual order was assumed.
    labelled: bool


@ensure(lambda text, result: len(result) <= len(text), "No more than its characters")
def tokens(text: str) -> list[Token]:
    """Give the suits and the numbers in a text."""
    text = _NOISE.sub(" ", text[-20_000:].replace("1,000", "1000"))
    found = [
        Suit[each.lastgroup] if each.lastgroup else int(each[0]) for each in _TOKEN.finditer(text)
    ]
    # "♣ Clubs" names one suit.
    return [
        each for key, run in groupby(found) for each in ([key] if isinstance(key, Suit) else run)
    ]


@ensure(lambda result: result is None or list(result) == list(Suit), "All four, or nothing")
def _by_label(found: list[Token], offset: int, which: int) -> Counts | None:
    """Take the number at a fixed distance from each suit's first or last name."""
    beside: dict[Token, list[int]] = {}
    for place, token in enumerate(found):
        if 0 <= place + offset < len(found) and isinstance(number := found[place + offset], int):
            beside.setdefault(token, []).append(number)
    return {suit: beside[suit][which] for suit in Suit} if beside.keys() >= set(Suit) else None


@ensure(lambda result: result is None or list(result) == list(Suit), "All four, or nothing")
def _by_order(found: list[Token], stride: int, skipped: int) -> Counts | None:
    """Take four numbers near the end."""
    numbers = [each for each in reversed(found) if isinstance(each, int)][skipped::stride][:4]
    return dict(zip(Suit, reversed(numbers), strict=True)) if len(numbers) == 4 else None


@ensure(
    lambda outputs, result: result is None or len(result.counts) == len(outputs), "For each output"
)
@require(lambda draws: draws > 0, "Something was drawn", enabled=True)
def read_tallies(outputs: list[str], draws: int) -> Tallies | None:
    """Find the one way of reading under which the counts change, and yet add up the same."""
    found = list(map(tokens, outputs))
    ways = [
        (True, [_by_label(each, *way) for each in found])
        for way in product([1, -1, 2, -2, 3, -3, 4], [-1, 0])
    ]
    ways += [
        (False, [_by_order(each, *way) for each in found]) for way in product([1, 2, 3], range(4))
    ]
    best, best_rank = None, (0.6 * len(outputs), False, 0)
    for labelled, counts in ways:
        totals = Counter(sum(each.values()) for each in counts if each)
        for total, times in totals.most_common(1):
            varies = len({tuple(each.values()) for each in counts if each}) > 1
            if varies and total and (rank := (times, labelled, -abs(total - draws))) > best_rank:
                best, best_rank = Tallies(counts, total, labelled), rank
    return best
