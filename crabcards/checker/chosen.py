"""Deals that were searched out, because random ones rarely show what these do.

``tests/choose_deals.py`` writes ``chosen.txt``. Its groups are:

- ``probe``: full-size deals that end soon under every known mistake, to connect to a solver.
- ``small``, ``full``: deals on which each known mistake shows, and no two agree.
- ``returning``, ``long``: classic games in which one deck comes back, and very long ones.
"""

from functools import cache
from importlib.resources import files

from icontract import ensure

from crabcards import parse_split
from crabcards.combat.words import Position, position


@cache
@ensure(lambda result: len(set(result)) == len(result) > 0, "Some deals, each once")
def chosen(group: str) -> tuple[Position, ...]:
    """Give the deals of a group."""
    lines = files("crabcards.checker").joinpath("chosen.txt").read_text("ascii").splitlines()
    deals = [deal for name, _, deal in (line.partition(": ") for line in lines) if name == group]
    return tuple(position(parse_split(deal.replace("/", "\n"))) for deal in deals)
