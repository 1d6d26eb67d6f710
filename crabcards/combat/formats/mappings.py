"""A JSON object or a Python dictionary with a key for each player, also as pandas writes one."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from icontract import ensure

from crabcards.combat.formats.passage import MAX_CARDS, Passage
from crabcards.combat.formats.players import PLAYERS, Hand, Reading, player_named
from crabcards.display import clipped

# Python's parser takes hundreds of bytes for each item. A longer dictionary is read as lists.
_MAX_LITERAL_LENGTH = 50_000
_MAX_KEYS = 100
_FIRST_LINE = re.compile(r"(?m)^[^\S\n]*+(?:\[\s*+)?\{\s*+[\"'12]")
_DIGITS = re.compile(r"\\u....|([0-9]+)")
_MISSING = "None", "nan"


@ensure(lambda text, result: result is None or "{" in text.text, "Only a text with braces")
def read_mapping(text: Passage) -> Reading | None:
    """Take the value under each player's key. Another key may have one value, but no list."""
    first = _FIRST_LINE.search(text.text)
    if first is None:
        return None
    columns = _columns_of(_value_of(text.text[first.start() :]))
    keys = list(map(str, columns))
    players = keys if sorted(keys) == list(PLAYERS) else list(map(player_named, keys[:_MAX_KEYS]))
    if not any(players) or len(keys) > _MAX_KEYS:
        return None
    body = text.below_title(first.start())
    hands = []
    for key, player, value in zip(keys, players, columns.values(), strict=True):
        below_key = body.part(max(0, body.text.find(key)))
        if player:
            hands.append(Hand(player, below_key.line, _cards_in(value, below_key)))
            continue
        has_numbers = isinstance(value, list | tuple | dict) and re.search("[0-9]", str(value))
        if has_numbers and key != "index":
            raise below_key.error(f"the numbers under {clipped(key)!r} are no player's")
    return Reading(hands)


@ensure(
    lambda text, result: not isinstance(result, dict) or len(result) <= text.count(":"),
    "Each key stands in the text",
)
def _value_of(text: str) -> Any:
    """Give the value that a text spells, or None. In JSON, numbers stay as they are written."""
    value = None
    with suppress(ValueError, RecursionError):
        value = json.loads(text, parse_int=str, parse_float=str)
    if value is None and len(text) <= _MAX_LITERAL_LENGTH and "\\" not in text:  # It could warn.
        with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            value = ast.literal_eval(text.strip())
    # Both parsers drop the first of two equal keys in silence.
    return value if _count_numbers(repr(value)) == _count_numbers(text) else None


@ensure(lambda text, result: 0 <= result <= sum(map(text.count, "0123456789")), "Each has a digit")
def _count_numbers(text: str) -> int:
    return sum(1 for found in _DIGITS.finditer(text) if found[1])


@ensure(
    lambda value, result: (
        result is value or all(isinstance(column, list) for column in result.values())
    ),
    "The mapping itself, or else a list for each key",
)
def _columns_of(value: Any) -> dict[Any, Any]:
    """Give what stands under each key. pandas can also write a table row by row."""
    match value:
        case {"columns": list(names), "data": list(rows)} if all(
            isinstance(row, list) and len(row) == len(names) for row in rows
        ):
            records = [dict(zip(map(str, names), row, strict=True)) for row in rows]
        case {"schema": _, "data": list(records)}:
            pass
        case {"0": dict()} if list(value) == list(map(str, range(len(value)))):
            records = list(value.values())
        case dict():
            return value
        case list():
            records = value
        case _:
            return {}
    if not records or not all(
        isinstance(record, dict) and record.keys() == records[0].keys() for record in records
    ):
        return {}
    return {key: [record[key] for record in records] for key in records[0]}


@ensure(
    lambda value, result: (
        not isinstance(value, list)
        or [card.text for card in result] == list(map(str, value[: len(result)]))
    ),
    "The items of a list, in their order",
)
@ensure(
    lambda value, result: (
        not isinstance(value, list)
        or len(value) > MAX_CARDS
        or all(str(item) in _MISSING for item in value[len(result) :])
    ),
    "Only missing values at the end are left out",
)
@ensure(
    lambda result: [card.line for card in result] == sorted(card.line for card in result),
    "From the top of the text down",
)
def _cards_in(value: Any, below_key: Passage) -> list[Passage]:
    """Give the items of a deck as text, each on the next line that has it."""
    if isinstance(value, dict):
        if list(map(str, value)) != list(map(str, range(len(value)))):
            raise below_key.error("the keys of a deck must count its cards: 0, 1, 2, ...")
        value = list(value.values())
    items = value if isinstance(value, list | tuple) else [value]
    words = [str(item) for item in items[: MAX_CARDS + 1]]
    while words and words[-1] in _MISSING and len(items) <= MAX_CARDS:
        words.pop()
    cards = []
    line = below_key.line
    place = 0
    for word in words:
        found = max(place, below_key.text.find(word, place))
        line += below_key.text.count("\n", place, found)
        place = found
        cards.append(Passage(word, line))
    return cards
