"""Deals that were searched out, because random ones rarely show what these do.

``tests/choose_deals.py`` writes ``chosen.txt``. Its groups are:

- ``probe``: full-size deals that end soon under every known mistake, to connect to a solver.
- ``small``, ``full``: deals on which each known mistake shows, and no two agree.
- ``returning``, ``long``: classic games in which one deck comes back, and very long ones.
- ``ladder``, ``capped``: deals of real length, which ``solver/scores.py`` reads.
"""

from functools import cache
from importlib.resources import files
from typing import Literal

from crabcards import parse_split
from crabcards.combat.words import Position, position
from crabcards.contracts import ensure

Group = Literal["probe", "small", "full", "returning", "long"]


@cache
@ensure(lambda result: len(set(result)) == len(result), "No deal comes twice")
@ensure(lambda result: len(result) > 0, "The group has deals")
def chosen(group: Group) -> tuple[Position, ...]:
    """Give the deals of a group."""
    text = files("crabcards.samples").joinpath("chosen.txt").read_text("ascii")
    deals = []
    for line in text.splitlines():
        name, _, decks = line.partition(": ")
        if name == group:
            deals.append(position(parse_split(decks.replace("/", "\n"))))
    return tuple(deals)
