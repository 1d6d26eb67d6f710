"""Deals that were searched out, because random ones rarely show what these do.

``tests/choose_deals.py`` writes ``chosen.txt``. Its groups are:

- ``trial``: full-size deals that end soon under every known mistake, for a solver's first runs.
- ``small``, ``full``: deals on which each known mistake shows, and no two agree.
- ``returning``, ``long``: classic games in which one deck comes back, and very long ones.
- ``realistic``: ever longer recursive games, up to the length of real puzzle inputs.
- ``capped``: deals on which a limit on the rounds changes the score.

A line is ``group: deck / deck``. The last two groups take long to play, so their lines go on with
``=``, the scores of both parts, and the rounds of both parts.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from crabcards.combat.words import Position

Group = Literal["trial", "small", "full", "returning", "long", "realistic", "capped"]


@dataclass(frozen=True)
class StoredResult:
    """The score and the rounds of a long deal, by the number of the part."""

    scores: dict[int, int]
    #: As a solver without shortcuts plays them, sub-games included.
    rounds: dict[int, int]


def chosen(group: Group) -> tuple[Position, ...]:
    """Return the deals of a group."""
    groups, _ = _read_file()
    return tuple(groups[group])


def stored_result(deal: Position) -> StoredResult | None:
    """Return the result of a deal of the groups ``realistic`` and ``capped``, or else None."""
    _, results = _read_file()
    return results.get(deal)


def is_long(deal: Position) -> bool:
    """Tell whether a deal is one of those that take so long to play that we store the result."""
    return stored_result(deal) is not None


@cache
def _read_file() -> tuple[dict[str, list[Position]], dict[Position, StoredResult]]:
    groups: dict[str, list[Position]] = {}
    results = {}
    for line in files("crabcards.samples").joinpath("chosen.txt").read_text("ascii").splitlines():
        group, _, entry = line.partition(":")
        decks, _, result = entry.partition("=")
        one, two = decks.split("/")
        deal = _numbers(one), _numbers(two)
        groups.setdefault(group, []).append(deal)
        if result:
            score_1, score_2, rounds_1, rounds_2 = _numbers(result)
            results[deal] = StoredResult({1: score_1, 2: score_2}, {1: rounds_1, 2: rounds_2})
    return groups, results


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split()))
