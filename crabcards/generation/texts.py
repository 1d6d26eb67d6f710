"""Writes a deal in each of the formats that are read. Each contract is a round trip."""

import json
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import TypeVar

from hypothesis import strategies as st
from icontract import ensure, require

from crabcards import Split, parse_split
from crabcards.combat.formats.bare import read_bare
from crabcards.combat.formats.decks import split_of
from crabcards.combat.formats.lists import read_lists
from crabcards.combat.formats.mappings import read_mapping
from crabcards.combat.formats.passage import Passage
from crabcards.combat.formats.players import Reading
from crabcards.combat.formats.puzzle import read_puzzle
from crabcards.combat.formats.table import read_table
from crabcards.combat.words import position

T = TypeVar("T")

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


@ensure(lambda choices, result: any(result == choice for choice in choices), "One of them")
@require(lambda choices: len(choices) > 1, "A real choice", enabled=True)
def _one_of(draw: st.DrawFn, choices: Sequence[T]) -> T:
    return draw(st.sampled_from(choices))


@ensure(
    lambda split, result: (
        dict(result) == {1: list(map(str, split.deck1)), 2: list(map(str, split.deck2))}
    ),
    "Each player with that player's cards",
)
def _hands_of(draw: st.DrawFn, split: Split) -> list[tuple[int, list[str]]]:
    """Give the number and the cards of both players, in either order."""
    hands = [(player, list(map(str, cards))) for player, cards in enumerate(position(split), 1)]
    return _one_of(draw, [hands, hands[::-1]])


@ensure(lambda text, result: result is None or str(result.deck1[0]) in text, "Cards of the text")
def _read_by(read: Callable[[Passage], Reading | None], text: str) -> Split | None:
    reading = read(Passage(text))
    return split_of(reading.hands, last_line=1) if reading else None


@ensure(lambda split, result: _read_by(read_puzzle, result) == split, "Reads back")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def write_puzzle(draw: st.DrawFn, split: Split) -> str:
    """Write each deck after its heading."""
    heading = _one_of(draw, _HEADINGS)
    gap = _one_of(draw, ["\n", " ", "\t \n\n", ";"])
    joint = _one_of(draw, ["\n", " ", ",", ", ", " \n\n  "] if gap != ";" else [";", "\n"])
    parts = [
        heading.format(player) + gap + joint.join(cards) for player, cards in _hands_of(draw, split)
    ]
    return _one_of(draw, ["\n\n", "\n"]).join(parts)


@ensure(lambda split, result: _read_by(read_bare, result) == split, "Reads back")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def write_bare(draw: st.DrawFn, split: Split) -> str:
    """Write two lines, or two blocks."""
    joint = _one_of(draw, [" ", ",", "\t", "\n"])
    decks = [joint.join(map(str, cards)) for cards in position(split)]
    return ("\n\n" if joint == "\n" else "\n").join(decks)


@ensure(lambda split, result: _read_by(read_table, result) == split, "Reads back")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def write_table(draw: st.DrawFn, split: Split) -> str:
    """Write a column or a row for each player."""
    name = _one_of(draw, _NAMES)
    decks = [[name.format(player), *cards] for player, cards in _hands_of(draw, split)]
    places = list(map(str, range(max(map(len, position(split))))))
    columns = list(zip_longest(*decks, fillvalue=""))
    indexed_columns = list(zip_longest(["", *places], *decks, fillvalue=""))
    header = "player", *(f"card{place}" for place in places)
    rows = [header, *((label[-1], *cards) for label, *cards in decks)]
    table = _one_of(draw, [columns, indexed_columns, rows])
    delimiter = _one_of(draw, ",;\t")
    cell = _one_of(draw, ["{}", '"{}"'])
    return "\n".join(delimiter.join(map(cell.format, row)) for row in table)


@ensure(lambda split, result: _read_by(read_lists, result) == split, "Reads back")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def write_lists(draw: st.DrawFn, split: Split) -> str:
    """Write a statement for each player, or else a pair of lists."""
    if draw(st.booleans()):
        decks = [", ".join(map(str, cards)) for cards in position(split)]
        return _one_of(draw, _PAIRS).format(*decks)
    statement = _one_of(draw, _STATEMENTS)
    hands = _hands_of(draw, split)
    return "\n".join(statement.format(player, ", ".join(cards)) for player, cards in hands)


@ensure(lambda split, result: _read_by(read_mapping, result) == split, "Reads back")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def write_mapping(draw: st.DrawFn, split: Split) -> str:
    """Write a JSON object with a key for each player, or a list of one object for each place."""
    name = _one_of(draw, _NAMES)
    decks = {name.format(player): list(map(int, cards)) for player, cards in _hands_of(draw, split)}
    indexed = {key: dict(enumerate(cards)) for key, cards in decks.items()}
    records = [dict(zip(decks, row, strict=True)) for row in zip_longest(*decks.values())]
    return json.dumps(_one_of(draw, [decks, indexed, records]), indent=_one_of(draw, [None, 1]))


@ensure(lambda split, result: parse_split(result) == split, "Reads back as the same deal")
@require(lambda split: all(position(split)), "Both players have a card", enabled=True)
def text_of(draw: st.DrawFn, split: Split) -> str:
    """Write a deal in any format, and save it as an editor might."""
    start = _one_of(draw, ["", "\ufeff"]) + _one_of(draw, _TITLES)
    end = _one_of(draw, ["\n", ""])
    apostrophe = _one_of(draw, "'\u2019")
    line_end = _one_of(draw, ["\n", "\r\n", "\r"])
    write = _one_of(draw, [write_puzzle, write_bare, write_table, write_lists, write_mapping])
    text = start + write(draw, split) + end
    return text.replace("'", apostrophe).replace("\n", line_end)
