"""The arguments for the functions that read the formats of a deal."""

import json
from types import SimpleNamespace

from hypothesis import strategies as st

from crabcards.combat.formats import bare, table
from crabcards.combat.formats.passage import Passage
from crabcards.combat.formats.players import Hand, Reading
from crabcards.combat.formats.puzzle import read_puzzle
from crabcards.samples import texts
from crabcards.testing import input_texts, splits

_DEALS = splits(max_size=8)
_STYLES = st.tuples(*[st.integers(0, 59)] * texts.STYLE_LENGTH)
_LINE_NUMBERS = st.integers(1, 9)


@st.composite
def _written(draw, write):
    return Passage(write(draw(_DEALS), draw(_STYLES)), draw(_LINE_NUMBERS))


def _passages(contents):
    return st.builds(Passage, contents, _LINE_NUMBERS)


def _as_columns(rows):
    players = [table.player_named(cell) for cell in rows[0].cells]
    return {"header": rows[0], "rows": rows[1:], "players": players}


def _rows(text):
    header, *rows = table._rows_of(Passage(text))
    return {"header": header, "rows": rows}


def _ending(first, last, lines):
    line_of = dict(zip(first + last, lines, strict=True))
    return {"first": first, "last": last, "line_of": line_of, "top": 1}


_NOISE = st.text('Player 12:,;"[]\n x0')
_PASSAGES = _passages(_NOISE | st.text("1 \n"))
_LINES = _passages(st.text('12,; "\tx', min_size=1) | st.text("12 ", min_size=1))
_CELLS = st.lists(_passages(st.sampled_from(["", "1", "22"])), max_size=4)
_CARD_LINES = st.sampled_from(
    ["1\n2", "1\n2\n\n3", "7\n\n1 2\n3 4", "7\n1 2\n\n3", "1\n\n2\n\n3", "1 2\n3\n4", "1"]
).map(lambda text: Passage(text, 2).filled_lines())
_BLOCKS = st.sampled_from(["1", "7", "1\n2", "1 2\n3 4", "7\n1 2"]).map(
    lambda text: Passage(text, 2).filled_lines()
)
_TITLES = st.sampled_from(["", "Day 22\n", "9 # top\n", "Me: 9\n", "P2\n"]).map(Passage)
_HANDS = _written(texts.write_puzzle).map(lambda text: read_puzzle(text).hands)
_TABLES = _written(texts.write_table)
_HEADERS = st.lists(st.sampled_from(["card1", "card2", "a1", "a2", "b"]), min_size=1, max_size=3)
_MAPPINGS = _written(texts.write_mapping)
_JSON = _MAPPINGS.map(lambda passage: passage.text)
_DECK_VALUES = st.sampled_from([[3, 1], [3, None], {"0": 3, "1": 1}, "3 1", []])

STRATEGIES = {
    "Passage.part": {"start": st.integers(0, 9), "end": st.none() | st.integers(0, 20)},
    "Passage.below_title": {"start": st.integers(0, 9)},
    "Passage.cells": {"self": _LINES, "delimiter": st.sampled_from(",;\t|")},
    "numbers_in": {"passages": st.lists(_PASSAGES, max_size=2)},
    "player_named": {"text": st.sampled_from(["Player 1:", "deck_two", "p12", "card1", "1"])},
    "players_named_in": {"text": st.sampled_from(["p1, p2 =", "let deck_two", "me"])},
    "in_order": {
        "decks": st.lists(_CARD_LINES, min_size=2, max_size=2),
        "layout": st.just("two blocks"),
    },
    "why_no_card": {"word": _passages(st.text("012x-.", min_size=1) | st.text("012", min_size=1))},
    "words_in": {"row": _LINES},
    "_number_with_thousands": {
        "passages": st.lists(_passages(st.sampled_from(["1,000", "7", "05"])))
    },
    "_cards_of": {"line_of_card": st.builds(dict)},
    "split_of": {"hands": _HANDS, "last_line": _LINE_NUMBERS},
    "read_puzzle": {"text": _written(texts.write_puzzle) | _written(texts.write_bare)},
    "_note_in": st.sampled_from(
        [
            _ending([9], [5, 306], [1, 2, 4]),
            _ending([9, 2], [5, 8, 306], [1, 2, 3, 4, 5]),
            _ending([9, 2, 11], [5, 8, 13], [2, 3, 4, 2, 3, 4]),
            _ending([9, 2], [5, 8], [1, 2, 3, 4]),
            _ending([3, 1], [2, 4], [1, 2, 3, 7]),
        ]
    ),
    "_doubt_in_layout": {"upper": _BLOCKS, "lower": _BLOCKS},
    "_doubt_in_title": {
        "title": _TITLES,
        "lines": _written(texts.write_bare).map(Passage.filled_lines),
    },
    "doubt_about": {"title": _TITLES},
    "read_bare": {"text": _written(texts.write_bare) | _PASSAGES},
    "read_lists": {"text": _written(texts.write_lists) | _PASSAGES},
    "_lists_in": {"body": _written(texts.write_lists)},
    "_computes_the_cards": {
        "name": st.sampled_from(["range", "deque", "sorted", "List.of"]),
        "bracket": st.sampled_from("(["),
    },
    "Row.cell": {"place": st.integers(0, 4)},
    "may_hold_other_numbers": {"names": _HEADERS},
    "are_numbered": {"names": _HEADERS},
    "are_cards": {"names": _HEADERS},
    "read_table": {"text": _TABLES | _written(texts.write_bare)},
    "start_of_header": {"text": _TABLES.map(lambda passage: "Day 22\n" + passage.text) | _NOISE},
    "_rows_of": {"table": _TABLES},
    "_cut_at_spaces": {
        "lines": st.sampled_from(["p1 p2\n9 5\n2 8", "  p1  p2\n0  9   5\n1      8"]).map(
            lambda text: Passage(text).filled_lines()
        )
    },
    "cards_among": {"cells": _CELLS},
    "_by_columns": st.sampled_from(["p1,p2\n1,2\n3,", ",p2,p1\n0,4,5\n1,,6"])
    .map(lambda text: table._rows_of(Passage(text)))
    .map(_as_columns),
    "_by_rows": st.sampled_from(["player,a,a\n2,3,4\n1,5", ",0\np1,7\np2,8"]).map(_rows),
    "_of_unnamed_frame": st.sampled_from(
        [",0,1,2\n0,4,5,6\n1,7,8,9", ",0,1\n0,4,5\n1,6,7\n2,8,9", ",0,1\n0,4,5\n1,6,7"]
    ).map(_rows),
    "_has_another_reading": st.sampled_from(
        ["card1,card2\n1,5\n2,6", "a,b\n3,4\n5,6", "id,a,b\n1,3,4\n2,5,6", "a,b,c\n7,3,4\n8,5,6"]
    ).map(_rows),
    "read_mapping": {"text": _MAPPINGS | _PASSAGES},
    "_value_of": {"text": _JSON | st.sampled_from(["{1: [3], 2: [4]}", '{"a": 1, "a": 2}', "{"])},
    "_is_index": {"keys": st.lists(st.integers(0, 2), max_size=3)},
    "_digits_in": {"text": st.text("12\\u ,")},
    "_columns_of": {"value": _JSON.map(json.loads)},
    "_cards_in": {"value": _DECK_VALUES, "below_key": _passages(st.sampled_from(["3,\n1", "3 1"]))},
    "_tidied": {"text": input_texts(max_size=6) | _NOISE},
    "_stand_in_order": {
        "cards": st.lists(st.integers(0, 2), max_size=3).map(tuple),
        "text": st.text("012 "),
    },
    "_reading_of": {"text": _written(texts.write_puzzle) | _TABLES | _MAPPINGS},
    "read_deal": {"text": input_texts(max_size=12)},
}
TYPES = {
    Passage: _PASSAGES,
    Hand: _HANDS.flatmap(st.sampled_from),
    Reading: _written(texts.write_bare).map(bare.read_bare) | _HANDS.map(Reading),
    table.Row: _TABLES.map(table._rows_of).flatmap(st.sampled_from),
}


def _reading(text):
    return Reading([Hand("1", 1, [Passage(text)])])


_ONE, _THREE = Passage("1", 1), Passage("3", 3)
_TWO_COLUMNS = table.Row(1, ["a", "b"])
#: Values on which a clause is false, where spoiling those of a real call gives none.
WRONG = {
    ("_note_in", "The cards 1 to n are never in doubt"): {"line_of": {1: 1, 2: 2}, "result": 2},
    ("_number_with_thousands", "A group starts with 0"): {"result": _ONE},
    ("_number_with_thousands", "It stands in the text"): {"passages": [_ONE], "result": _THREE},
    ("read_mapping", "An escape in a string makes no new line"): {"result": _reading("1\n2")},
    ("_columns_of", "The mapping itself, or else a list for each key"): {
        "value": [],
        "result": {1: 2},
    },
    ("_cards_in", "From the top of the text down"): {"result": [_THREE, _ONE]},
    ("players_named_in", "A name names one player"): {"text": "p1", "result": ["1", "1"]},
    ("read_puzzle", "Each hand ends at the next heading"): {"result": _reading("1 Player 2: 3")},
    ("read_table", "Each cell of a deck is one word"): {"result": _reading("1 2")},
    ("_lists_in", "Innermost"): {"result": [("", Passage("[1]"))]},
    ("Row", "No empty cell at the end"): {"self": SimpleNamespace(cells=["1", ""])},
    ("_rows_of", "No row is empty"): {"result": [table.Row(1, [])]},
    ("cards_among", "None is missing"): {"result": [Passage("")]},
    ("_of_unnamed_frame", "Player 1's top card is the first cell beside the index"): {
        "rows": [table.Row(1, ["0", "7"])],
        "result": _reading("0"),
    },
    (
        "_has_another_reading",
        "Two full columns may always be the two decks, unless they are called cards",
    ): {"header": _TWO_COLUMNS, "rows": [_TWO_COLUMNS], "result": False},
    ("_reading_of", "Each hand ends on a line of the text, so that an error can name it"): {
        "text": _THREE,
        "result": _reading("1"),
    },
}
