"""Reads the four counts out of what a suit-count script prints, in whatever wording."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from crabcards import Suit
from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.exercises.interface.suits import LETTERS, SINGULARS, SYMBOLS
from crabcards.running.colours import without_colours

Counts: TypeAlias = dict[Suit, int]
Token: TypeAlias = Suit | int

_NAMES = {suit: f"(?i:{SINGULARS[suit]}s?)|[{SYMBOLS[suit]}]|{LETTERS[suit]}" for suit in Suit}
_SUIT = "|".join(f"(?P<{suit.name}>{name})" for suit, name in _NAMES.items())
# A suit's name must not be part of a longer word.
_TOKEN = re.compile(rf"(?<![A-Za-z])(?:{_SUIT})(?![a-z])(?![A-Z]{{2}})|[0-9]{{1,9}}")
_NO_COUNT = re.compile(
    r"""
      [0-9.]+[ ]?%                                              # a share
    | [0-9]+\.(?!0\b)[0-9]+                                     # a fraction
    | (?<=[0-9])\.0\b                                           # the end of 250.0
    | \b(?:1|14|27|40)[ ]?(?:-|–|to|\.\.)[ ]?(?:13|26|39|52)\b  # a suit's own range
    """,
    re.VERBOSE,
)
# The counts come last, and a script may print much before them.
_MOST_CHARACTERS = 20_000
# A way of reading must give the same total for this share of the outputs.
_LEAST_AGREEMENT = 0.6


@invariant(
    lambda self: any(counts and sum(counts.values()) == self.total > 0 for counts in self.counts),
    "The counts of some output add up to the total, which is positive",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Tallies:
    """The counts in each of some outputs, where they could be read."""

    counts: list[Counts | None]
    #: What they mostly add up to.
    total: int
    #: False if no suit is named, so that their usual order was assumed.
    is_labelled: bool


def tokens(text: str) -> list[Token]:
    """Return the suits and the numbers in a text: ``"Clubs: 7"`` gives ``[Suit.CLUBS, 7]``."""
    text = without_colours(text[-_MOST_CHARACTERS:], " ").replace("1,000", "1000")
    found: list[Token] = []
    for match in _TOKEN.finditer(_NO_COUNT.sub(" ", text)):
        if match.lastgroup is None:
            found.append(int(match[0]))
        elif found[-1:] != [Suit[match.lastgroup]]:
            found.append(Suit[match.lastgroup])
    return found


def has_counts(text: str) -> bool:
    """Tell whether a text has a number for each suit, whatever they mean."""
    return sum(isinstance(token, int) for token in tokens(text)) >= len(Suit)


def _by_label(found: Sequence[Token], offset: int, which: int) -> Counts | None:
    """Take the number at a fixed distance from each suit's first or last name."""
    beside: dict[Suit, list[int]] = {}
    for place, token in enumerate(found):
        if isinstance(token, Suit) and 0 <= place + offset < len(found):
            number = found[place + offset]
            if isinstance(number, int):
                beside.setdefault(token, []).append(number)
    return {suit: beside[suit][which] for suit in Suit} if len(beside) == len(Suit) else None


def _by_order(found: Sequence[Token], stride: int, skipped: int) -> Counts | None:
    """Take four numbers near the end: every ``stride``-th, before the last ``skipped``."""
    from_the_end = [token for token in reversed(found) if isinstance(token, int)]
    numbers = from_the_end[skipped::stride][: len(Suit)]
    return dict(zip(Suit, reversed(numbers), strict=True)) if len(numbers) == len(Suit) else None


def read_tallies(outputs: Sequence[str], draws: int) -> Tallies | None:
    """Return the four counts in each output, or None if they cannot be found.

    The counts are the numbers that differ between outputs, and yet add up to the same total.
    """
    found = list(map(tokens, outputs))
    readings = []
    for offset, which in product([1, -1, 2, -2, 3, -3, 4], [-1, 0]):
        readings.append((True, [_by_label(output, offset, which) for output in found]))
    for stride, skipped in product([1, 2, 3], range(4)):
        readings.append((False, [_by_order(output, stride, skipped) for output in found]))

    best = None
    best_rank = (_LEAST_AGREEMENT * len(outputs), False, 0)
    for is_labelled, reading in readings:
        rows = [tuple(counts.values()) for counts in reading if counts]
        if len(set(rows)) < 2:
            continue
        ((total, agreeing),) = Counter(map(sum, rows)).most_common(1)
        rank = (agreeing, is_labelled, -abs(total - draws))
        if total > 0 and rank > best_rank:
            best = Tallies(reading, total, is_labelled)
            best_rank = rank
    return best or _with_one_wrong_count(readings[0][1], draws)


def _with_one_wrong_count(reading: list[Counts | None], draws: int) -> Tallies | None:
    """Accept named counts that add up for only two suits, as when one is printed twice."""
    rows = [tuple(counts.values()) for counts in reading if counts]
    adding_up = {row for row in rows if sum(row) == draws}
    if len(rows) < len(reading) or len(adding_up) < 2 or draws <= 0:
        return None
    return Tallies(reading, draws, is_labelled=True)
