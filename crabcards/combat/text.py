"""The input format of Combat, as people type and save it."""

import os
import re
from itertools import islice

from icontract import ensure, require

from crabcards.combat import layouts
from crabcards.combat.deck import Deck, Split
from crabcards.combat.layouts import MAX_CARDS, PLAYERS, Section, numbers_under
from crabcards.combat.lines import parse_lines
from crabcards.combat.words import pool, position, sizes
from crabcards.display import clipped
from crabcards.errors import InputError
from crabcards.reading import MAX_BYTES, TOO_LARGE, read_text

MAX_DIGITS = 100
_MAX_WORDS = MAX_CARDS + 1

# A quote inside a number is no separator, or else 1'234 would pass as two cards.
_WORD = re.compile(rf"(?:[^{layouts.SEPARATORS}]++|(?<=[0-9])[\"'](?=[0-9])){{1,99}}+")
_ONE_NUMBER = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){2,33}|[0-9]++,[0-9]+")
_THOUSANDS = re.compile(r"(?<![0-9])[1-9][0-9]{0,2}(?:[, ][0-9]{3}){1,33}(?![0-9])")
_PADDED = re.compile(r"(?<![0-9])0[0-9]")
# What a word among the cards may wrongly be. The first match names the cause.
_FAULTS = {
    r"[-\u2212][0-9./]*[0-9]": "is negative",
    r"[0-9]*[./][0-9]+": "is a fraction",
    r"[0-9]+[, ][0-9, ]+": "may be one number or several",
    rf"[0-9]{{{MAX_DIGITS}}}[0-9]+": f"has more than {MAX_DIGITS} digits",
    r"[0-9]*+[^0-9].*": "is not a number",
}


@ensure(lambda word, result: str(result) == (word.lstrip("0") or "0"), "Spelt as the word is")
@require(lambda word: re.fullmatch(r".+", word), "One word", enabled=True)
def _read_card(word: str, line: int) -> int:
    for pattern, fault in _FAULTS.items():
        if re.fullmatch(pattern, word):
            raise InputError(f"line {line}: {clipped(word)!r} {fault}; cards are 0, 1, 2, ...")
    return int(word)


@ensure(
    lambda row, result: all(word in row.replace('"', "") for word in result[:9] if '"' not in word),
    "Parts of the line",
)
@require(lambda row: re.fullmatch(r"[^\r\n]+", row), "One line", enabled=True)
def _words(row: str, line: int) -> list[str]:
    """Cut a line into the words that should each be a card, up to one more than a deal may have."""
    from_sheet = '"' in row or ";" in row
    cells = layouts.cells(row, ";" if ";" in row else ",", line) if from_sheet else [row]
    words = (
        found[0]
        for cell in cells
        # Within one cell of a spreadsheet, the comma of 1,5 is part of the number.
        for found in (
            _ONE_NUMBER if from_sheet and _ONE_NUMBER.fullmatch(cell) else _WORD
        ).finditer(cell)
    )
    return list(islice(words, _MAX_WORDS))


@ensure(
    lambda parts, result: len(parts) == len(result) == 2 and all(result), "Two decks with cards"
)
def _read_decks(parts: list[Section], last_line: int) -> list[list[int]]:
    decks: dict[str, list[int]] = {}
    line_of: dict[str, int] = {}
    line_of_card: dict[int, int] = {}
    for part in parts:
        if part.player in decks:
            first = line_of[part.player]
            raise InputError(f"line {part.line}: repeated heading, first on line {first}")
        if part.player not in PLAYERS:
            raise InputError(f"line {part.line}: a third heading, 'Player {clipped(part.player)}'")
        decks[part.player], line_of[part.player] = [], part.line
        for line, row in layouts.filled_lines(layouts.unbracketed(part), part.line):
            for card in (_read_card(word, line) for word in _words(row, line)):
                if card in line_of_card:
                    first = line_of_card[card]
                    raise InputError(f"line {line}: duplicate card {card}, first on line {first}")
                line_of_card[card] = line
                if len(line_of_card) > MAX_CARDS:
                    raise InputError(f"line {line}: more than {MAX_CARDS:,} cards")
                decks[part.player].append(card)
    for player in PLAYERS:
        if player not in decks:
            raise InputError(f"line {last_line}: the input ends with 'Player {player}:' missing")
        if not decks[player]:
            raise InputError(f"line {line_of[player]}: the deck of player {player} is empty")
    return [decks[player] for player in PLAYERS]


@ensure(
    lambda parts: (
        any(_PADDED.search(_THOUSANDS.sub("", part.text)) for part in parts)
        or not any(_PADDED.search(part.text) for part in parts)
    ),
    "Zeros pad the cards, or no number starts with one",
)
def _refuse_thousands(parts: list[Section]) -> None:
    """Refuse 1,000 as the cards 1 and 0, unless other cards show that zeros are padding."""
    if any(_PADDED.search(_THOUSANDS.sub("", part.text)) for part in parts):
        return
    for part in parts:
        for found in _THOUSANDS.finditer(part.text):
            if _PADDED.search(found[0]):
                _read_card(found[0], part.line + part.text.count("\n", 0, found.start()))


@ensure(
    lambda result: 0 < min(sizes(result)) < sum(sizes(result)) <= MAX_CARDS,
    "Two decks, of at most 10,000 cards in all",
)
@ensure(
    lambda text, result: position(result) == (numbers_under(text, 1), numbers_under(text, 2)),
    "Each deck is the numbers under its heading",
)
@require(lambda text: isinstance(text, str), "A string", enabled=True)
def parse_split(text: str) -> Split:
    """Read a deal from text in the :doc:`input format </input>`.

    >>> parse_split("Day 22\\r\\nPLAYER 2: 5, 8\\r\\nplayer 1\\r\\n 9 2")
    Split(Deck([9, 2]), Deck([5, 8]))

    :raises InputError: with the line and the cause, if the text is not a playable deal.
    """
    if len(text) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    text = layouts.tidied(text)
    if not text.strip():
        raise InputError("line 1: the input is empty")
    parts = layouts.sections(layouts.below_title(text))
    _refuse_thousands(parts)
    return Split(*map(Deck, _read_decks(parts, text.rstrip().count("\n") + 1)))


@ensure(lambda result: min(sizes(result)) > 0, "Both players have a card")
@require(lambda path: isinstance(path, str | os.PathLike), "A path", enabled=True)
def read_split(path: str | os.PathLike[str]) -> Split:
    """Read a deal from a file, as :func:`parse_split` does from its text.

    :raises InputError: if the file is binary, too large or not a playable deal.
    :raises OSError: if the file cannot be opened.
    """
    with open(path, "rb") as stream:
        return parse_split(read_text(stream))


@ensure(
    lambda result: re.fullmatch(r"Player 1:\n(\d+\n)+\nPlayer 2:\n(\d+\n)+", result),
    "One card a line, and one blank line between the decks",
)
@ensure(
    lambda split, result: tuple(map(tuple, parse_lines(result.splitlines()))) == position(split),
    "Reads back as the same decks",
)
@require(lambda split: max(pool(split)) < 10**MAX_DIGITS, "At most 100 digits a card", enabled=True)
@require(lambda split: sum(sizes(split)) <= MAX_CARDS, "At most 10,000 cards", enabled=True)
@require(lambda split: min(sizes(split)) > 0, "Both players have a card", enabled=True)
@require(lambda split: isinstance(split, Split), "A split", enabled=True)
def format_split(split: Split) -> str:
    """Write a deal in the puzzle's own layout, which all three readers accept.

    >>> format_split(Split(Deck([9, 2]), Deck([5])))
    'Player 1:\\n9\\n2\\n\\nPlayer 2:\\n5\\n'
    """
    deck1, deck2 = ("\n".join(map(str, cards)) for cards in position(split))
    return f"Player 1:\n{deck1}\n\nPlayer 2:\n{deck2}\n"
