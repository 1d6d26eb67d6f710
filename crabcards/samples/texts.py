"""Writes a deal in each of the formats that are read. Each contract is a round trip."""

import json
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import TypeAlias, TypeVar

from hypothesis import strategies as st

from crabcards import Split, parse_split
from crabcards.combat.formats.bare import read_bare
from crabcards.combat.formats.decks import split_of
from crabcards.combat.formats.lists import read_lists
from crabcards.combat.formats.mappings import read_mapping
from crabcards.combat.formats.passage import Passage
from crabcards.combat.formats.players import Reading
from crabcards.combat.formats.puzzle import read_puzzle
from crabcards.combat.formats.table import read_table
from crabcards.combat.words import position, sizes
from crabcards.contracts import ensure, require

T = TypeVar("T")
#: The numbers by which a writer makes its choices. With zeros, it writes the plainest text.
Style: TypeAlias = tuple[int, ...]
STYLE_LENGTH = 5
_CHOICES = 60  # Any count of choices up to 6 divides it.

_HEADINGS = "Player {}:", "player {}", " PLAYER{} :", "Player {}'s deck:"
_NAMES = "Player {}", "deck{}", "p{}"
_STATEMENTS = (
    "player{} = [{}];",
    "let deck{} = vec![{}];",
    "p{} = deque([\n{}\n])",
    "int hand{}[] = {{{}}};",
    "Player {}: [{}]",
)
_PAIRS = "[[{}], [{}]]", "[{}]\n[{}]", "[\n[\n{}\n],\n[\n{}\n]\n]", "Split(Deck([{}]), Deck([{}]))"
_TITLES = "", "Day 22\n", "\n2020-12-22\n\n", "Player 1 vs Player 2\n"


def _pick(choices: Sequence[T], number: int) -> T:
    return choices[number % len(choices)]


def _hands_of(split: Split, order: int) -> list[tuple[int, list[str]]]:
    """Give the number and the cards of both players, in either order."""
    hands = [(player, list(map(str, cards))) for player, cards in enumerate(position(split), 1)]
    return _pick([hands, hands[::-1]], order)


def _may_end_in_a_note(split: Split) -> bool:
    """Tell whether a deck's last cards, each on its own line, might pass for an answer or a sum."""
    decks = position(split)
    if all(len(deck) > 1 and deck[-1] == sum(deck[:-1]) for deck in decks):
        return True
    return any(
        deck[place] > sum(decks[0][:place] + decks[1][:place])
        for deck in decks
        for place in range(1, len(deck))[-2:]
    )


def _read_by(read: Callable[[Passage], Reading | None], text: str) -> Split | None:
    """Return the deal that the reader of one format finds in a text."""
    reading = read(Passage(text))
    return split_of(reading.hands, last_line=1) if reading else None


@ensure(lambda split, result: _read_by(read_puzzle, result) == split, "Reads back")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def write_puzzle(split: Split, style: Style) -> str:
    """Write each deck after its heading."""
    heading = _pick(_HEADINGS, style[1])
    gap = _pick(["\n", " ", "\t \n\n", ";"], style[2])
    joint = _pick(["\n", " ", ",", ", ", " \n\n  "] if gap != ";" else [";", "\n"], style[3])
    # A deck of one card does not show that blank lines stand between all cards.
    if "\n\n" in joint and (min(sizes(split)) == 1 or _may_end_in_a_note(split)):
        joint = "\n"
    parts = [
        heading.format(player) + gap + joint.join(cards)
        for player, cards in _hands_of(split, style[0])
    ]
    return _pick(["\n\n", "\n"], style[4]).join(parts)


@ensure(lambda split, result: _read_by(read_bare, result) == split, "Reads back")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def write_bare(split: Split, style: Style) -> str:
    """Write two lines, or two blocks."""
    joint = " " if _may_end_in_a_note(split) else _pick([" ", ",", "\t", "\n"], style[1])
    decks = [joint.join(map(str, cards)) for cards in position(split)]
    return ("\n\n" if joint == "\n" else "\n").join(decks)


@ensure(lambda split, result: _read_by(read_table, result) == split, "Reads back")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def write_table(split: Split, style: Style) -> str:
    """Write a column or a row for each player, with a delimiter or aligned."""
    name = _pick(_NAMES, style[1])
    decks = [[name.format(player), *cards] for player, cards in _hands_of(split, style[0])]
    places = list(map(str, range(max(map(len, position(split))))))
    columns = list(zip_longest(*decks, fillvalue=""))
    indexed_columns = list(zip_longest(["", *places], *decks, fillvalue=""))
    header = "player", *(f"card{place}" for place in places)
    rows = [header, *((label[-1], *cards) for label, *cards in decks)]
    table = rows if _may_end_in_a_note(split) else _pick([columns, indexed_columns, rows], style[2])
    delimiter = _pick([",", ";", "\t", " | ", "  "], style[3])
    width = max(len(cell) for row in table for cell in row)
    cell = f"{{:>{width}}}" if delimiter == "  " else _pick(["{}", '"{}"'], style[4])
    return "\n".join(delimiter.join(map(cell.format, row)) for row in table)


@ensure(lambda split, result: _read_by(read_lists, result) == split, "Reads back")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def write_lists(split: Split, style: Style) -> str:
    """Write a statement for each player, or else a pair of lists."""
    if _pick([False, True], style[4]):
        decks = [", ".join(map(str, cards)) for cards in position(split)]
        return _pick(_PAIRS, style[1]).format(*decks)
    statement = _pick(_STATEMENTS, style[2])
    hands = _hands_of(split, style[0])
    return "\n".join(statement.format(player, ", ".join(cards)) for player, cards in hands)


@ensure(lambda split, result: _read_by(read_mapping, result) == split, "Reads back")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def write_mapping(split: Split, style: Style) -> str:
    """Write a JSON object with a key for each player, or a list of one object for each place."""
    name = _pick(_NAMES, style[1])
    decks = {
        name.format(player): list(map(int, cards)) for player, cards in _hands_of(split, style[0])
    }
    indexed = {key: dict(enumerate(cards)) for key, cards in decks.items()}
    records = [dict(zip(decks, row, strict=True)) for row in zip_longest(*decks.values())]
    return json.dumps(_pick([decks, indexed, records], style[2]), indent=_pick([None, 1], style[3]))


@ensure(lambda split, result: parse_split(result) == split, "Reads back as the same deal")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def text_of(draw: st.DrawFn, split: Split) -> str:
    """Write a deal in any format, and save it as an editor might."""
    # Every format takes as many draws, so that each can shrink to the puzzle's.
    style = draw(st.tuples(*[st.integers(0, _CHOICES - 1)] * STYLE_LENGTH))
    write = draw(
        st.sampled_from([write_puzzle, write_bare, write_table, write_lists, write_mapping])
    )
    start = draw(st.sampled_from(["", "\ufeff"])) + draw(st.sampled_from(_TITLES))
    end = draw(st.sampled_from(["\n", ""]))
    text = start + write(split, style) + end
    text = text.replace("'", draw(st.sampled_from("'\u2019")))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))
