"""The input format of Combat, as people type and save it."""

import os
import re
from collections.abc import Iterator

from icontract import ensure, require

from crabcards.combat.deck import Deck, Split
from crabcards.combat.lines import parse_lines
from crabcards.combat.words import numbers_under, pool, position, sizes
from crabcards.errors import InputError, clipped
from crabcards.reading import LINE_BREAK, MAX_BYTES, TOO_LARGE, read_text

MAX_CARDS = 10_000
MAX_DIGITS = 100

_PLAYERS = ("1", "2")
_HEADING = re.compile(r"\s*player\s*([0-9]+)(?:'s deck)?\s*:?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+\u2212]?(?:[0-9]+(?:[./][0-9]*)?|\.[0-9]+)")
# What a token among the cards may wrongly be. The first match names the cause.
_FAULTS = {
    r"[-\u2212][0-9./]*[0-9]": "is negative",
    r"[0-9]*[./][0-9]+": "is a fraction",
    rf"[0-9]{{{MAX_DIGITS}}}[0-9]+": f"has more than {MAX_DIGITS} digits",
    r"0[0-9]+": "has a leading zero",  # Or else "1,000" would pass as the cards 1 and 0.
    r"[0-9]*[^0-9].*": "is not a number",
}


def _split_line(line: str) -> tuple[str | None, list[str]]:
    """Give the player whom the line's heading names, if it has one, and the other tokens."""
    heading = _HEADING.match(line)
    player, rest = (heading[1], line[heading.end() :]) if heading else (None, line)
    return player, rest.replace(",", " ").split()


def _below_title(text: str) -> Iterator[tuple[int, str | None, list[str]]]:
    """Yield the number, the heading's player and the tokens of each line below the title."""
    lines = [_split_line(line) for line in LINE_BREAK.split(text)]
    numeric = [all(map(_NUMBER.fullmatch, tokens)) for _, tokens in lines]
    # "Player 1 vs Player 2" is a title, unless it is the only heading that player 1 has.
    headless = set(_PLAYERS) - {lines[i][0] for i, is_numeric in enumerate(numeric) if is_numeric}
    in_title = True
    for index, (player, tokens) in enumerate(lines):
        if player in headless or (numeric[index] and (player or tokens)):
            in_title = False
        if not in_title:
            yield index + 1, player, tokens


def _read_card(token: str, line: int) -> int:
    for pattern, fault in _FAULTS.items():
        if re.fullmatch(pattern, token):
            raise InputError(f"line {line}: {clipped(token)!r} {fault}; cards are 0, 1, 2, ...")
    return int(token)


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
    text = text.lstrip("\ufeff")
    if not text.strip():
        raise InputError("line 1: the input is empty")
    decks: dict[str, list[int]] = {}
    line_of: dict[str, int] = {}
    line_of_card: dict[int, int] = {}
    deck = None
    for line, player, tokens in _below_title(text):
        if player in decks:
            raise InputError(f"line {line}: repeated heading, first on line {line_of[player]}")
        if player in _PLAYERS:
            deck = decks[player] = []
            line_of[player] = line
        elif player:
            raise InputError(f"line {line}: a third heading, 'Player {clipped(player)}'")
        if deck is None:
            raise InputError(f"line {line}: cards above the first heading, such as 'Player 1:'")
        for token in tokens:
            card = _read_card(token, line)
            if card in line_of_card:
                first = line_of_card[card]
                raise InputError(f"line {line}: duplicate card {card}, first on line {first}")
            line_of_card[card] = line
            if len(line_of_card) > MAX_CARDS:
                raise InputError(f"line {line}: more than {MAX_CARDS:,} cards")
            deck.append(card)
    for player in _PLAYERS:
        if player not in decks:
            last = len(LINE_BREAK.split(text.rstrip()))
            raise InputError(f"line {last}: the input ends with 'Player {player}:' missing")
        if not decks[player]:
            raise InputError(f"line {line_of[player]}: the deck of player {player} is empty")
    return Split(*(Deck(decks[player]) for player in _PLAYERS))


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
