"""Finds each player's part of a text: under a heading, in a column, or else by its place.

The text is tidied, its title is blanked, and the rest is cut into sections. Every step keeps the
line breaks, so that an error can name its line.
"""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from icontract import SLOW, ensure, invariant, require

from crabcards.contracts import WHEN_BUILT
from crabcards.display import clipped
from crabcards.errors import InputError

PLAYERS = ("1", "2")
MAX_CARDS = 10_000
_MAX_CELLS = 50_000  # Wider than any spreadsheet, and it bounds the memory that a line takes.
# Enough to name what is wrong with a text, in little time and memory.
_MAX_HEADINGS, _MAX_PIECES, _SAMPLE_SIZE = 100, 5, 1000
_MAX_LINES = MAX_CARDS + 2
# What stands between cards, and what counts as blank.
SEPARATORS = r"\s,;\"'"

# In a legacy encoding, a curly apostrophe arrives as the replacement character.
_HEADING = r"(?<![^\W\d])player[^\S\n]*+_?([0-9]++)(?:['\ufffd]s deck)?[\"']?(?:[^\S\n]*+[:=])?"
HEADING = re.compile(_HEADING, re.IGNORECASE)
_STARTS_AS_HEADING = re.compile(rf"(?im)^(?:[^\S\n]|[,;\"'{{])*+{_HEADING}")
_COLUMN_HEADINGS = re.compile(rf'(?i){_HEADING}"? *+[,;\t][ ,;\t"]*+{_HEADING}[{SEPARATORS}]*+$')
_VERSUS = re.compile(r"(?i)\W*+player\s*+[0-9]+\s++(?:vs?\.?|versus|against|and|&)\s++player")

# As in `[`, `deque([`, `vec![` or `[]int{`.
_OPENERS = r"(?:[\s,]*+(?:\[\])?(?:[A-Za-z_][\w.:!<>]{0,40}+)?[\[({]){1,8}+"
_CLOSER = r"[\])}]"
_ASSIGNMENT = re.compile(rf"(?m)^([^\n=]{{1,80}}+)=(?={_OPENERS}\s*+[\"']?[0-9\])}}])")
_VARIABLE = re.compile(r"(?i)(?:player|deck|hand|cards|\bp)_?([0-9]+|one|two)(?![a-z0-9])")

_NUMBER = r"[-+\u2212]?(?:[0-9]++(?:[./][0-9]*+)?|\.[0-9]++)"
_NO_NUMBER = re.compile(rf"(?<![^{SEPARATORS}])(?!{_NUMBER}(?![^{SEPARATORS}]))[^{SEPARATORS}]")
# With no heading to go by, a line with a slip in it must not pass for a title.
_LIKE_CARDS = re.compile(
    rf"""
    ^(?:{_OPENERS})?[{SEPARATORS}]*+
    (?: [0-9]++[{SEPARATORS}]++[0-9]                 # It starts with two numbers,
      | [0-9]*+\S?[0-9]*+[{SEPARATORS}\])}}]*+$      # or is one, with at most one slip,
      | [0-9]*+\S?[0-9]*+[,;][{SEPARATORS}\[(]*+[0-9]  # or starts a list with such a one,
    ) | (?<![\w.:/-])[0-9]{{1,3}}[{SEPARATORS}]++[0-9]{{1,3}}\W*+$  # or ends with two small ones.
    """,
    re.VERBOSE,
)
_FILLED_LINE = re.compile(rf"(?m)^(?:[^\S\n]|[,;\"'])*+[^{SEPARATORS}].*")
_BLANK_LINES = rf"\n[{SEPARATORS}]*\n"


@invariant(lambda self: self.line >= 1, "Lines count from 1", check_on=WHEN_BUILT)
@invariant(lambda self: self.player.isdecimal(), "A player's number", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Section:
    """The text that should hold one player's cards, and the line on which it starts."""

    player: str
    line: int
    text: str


@ensure(
    lambda text, place, result: result == len(text[:place].split("\n")),
    "The lines up to there",
    enabled=SLOW,
)
def _line_at(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


@ensure(
    lambda body, result: body == "\n" * (result - 1) + body.lstrip("\n"),
    "Just the empty lines stand above it",
    enabled=SLOW,
)
def _first_line(body: str) -> int:
    return len(body) - len(body.lstrip("\n")) + 1


@ensure(
    lambda text, result: (
        result.count("\n") == text.count("\n") + text.count("\r") - text.count("\r\n")
    ),
    "As many lines",
)
@ensure(lambda result: "\r" not in result and "\u2019" not in result, "One line end and apostrophe")
def tidied(text: str) -> str:
    """Give all line ends and apostrophes one form, and turn ``deck1 = [`` into a heading."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\u2019", "'")
    return _ASSIGNMENT.sub(
        # A number to the left of "=" may be a card, which must not get lost.
        lambda found: found[0] if re.search(r"\b[0-9]", found[1]) else _heading_for(found[1]),
        text,
    )


@ensure(lambda result: not result or HEADING.match(result), "A heading or nothing", enabled=SLOW)
def _heading_for(variable: str) -> str:
    found = _VARIABLE.search(variable)
    number = found[1].lower().replace("one", "1").replace("two", "2") if found else ""
    return f"Player {number}:" if number else ""


@ensure(lambda text, result: text.endswith(result.lstrip("\n")), "Only the top is gone")
@ensure(lambda text, result: result.count("\n") == text.count("\n"), "As many lines")
def below_title(text: str) -> str:
    """Blank the lines above the first that is a heading or holds cards."""
    last_heading = max((found.start() for found in _STARTS_AS_HEADING.finditer(text)), default=-1)
    for found in re.finditer(r"(?m)^[^\n0-9]*+[0-9].*", text):
        line = found[0]
        if _COLUMN_HEADINGS.search(line):
            # Above headings of another kind, "Player 1, Player 2" is a title.
            later = text[last_heading:].partition("\n")[0] if last_heading > found.end() else line
            starts = bool(_COLUMN_HEADINGS.search(later))
        elif _STARTS_AS_HEADING.match(line):
            starts = not _VERSUS.match(line)
        else:
            starts = not _NO_NUMBER.search(line) or bool(
                last_heading < found.start() and _LIKE_CARDS.search(line)
            )
        if starts:
            return "\n" * text.count("\n", 0, found.start()) + text[found.start() :]
    return "\n" * text.count("\n")


@ensure(
    lambda result: [each.line for each in result] == sorted(each.line for each in result),
    "In the order of the text",
)
def sections(body: str) -> list[Section]:
    """Cut the text below the title into the parts of the players.

    :raises InputError: if it holds several deals, or it is unclear whose cards are whose.
    """
    headings = list(islice(HEADING.finditer(body), _MAX_HEADINGS))
    if not headings:
        return _by_place(body)
    lines = [_line_at(body, each.start()) for each in headings]
    if min(Counter(each[1] for each in headings)[player] for player in PLAYERS) > 1:
        raise InputError(f"line {lines[2]}: several deals in one file; give one at a time")
    first = body.split("\n", lines[0])[lines[0] - 1]
    if re.search("[0-9]", body[: headings[0].start()]):
        line = _first_line(body)
        raise InputError(f"line {line}: cards above the first heading, such as 'Player 1:'")
    if _COLUMN_HEADINGS.search(first):
        return _by_column(body.lstrip("\n"), lines[0])
    ends = [each.start() for each in headings[1:]] + [len(body)]
    return [
        Section(heading[1], line, body[heading.end() : end])
        for heading, line, end in zip(headings, lines, ends, strict=True)
    ]


@ensure(
    lambda table, result: all(each.text.count("\n") == table.count("\n") for each in result),
    "A line for each of the table's",
)
@ensure(lambda line, result: all(each.line == line for each in result), "All start at the headings")
def _by_column(table: str, line: int) -> list[Section]:
    header = table.partition("\n")[0]
    delimiter = max(",;\t", key=header.count)
    headings = map(HEADING.fullmatch, cells(header, delimiter, line))
    players = {place: found[1] for place, found in enumerate(headings) if found}
    # For each column, the card on each line.
    columns: dict[int, dict[int, str]] = {place: {} for place in players}
    for done, (number, row) in enumerate(filled_lines(table, line)[1:]):
        for place, cell in enumerate(cells(row, delimiter, number)):
            if cell and (place not in columns or re.search(f"[{SEPARATORS}]", cell)):
                raise InputError(f"line {number}: {clipped(cell)!r} is not one card of one player")
            if cell and len(columns[place]) < done:
                raise InputError(f"line {number}: an empty cell stands above {clipped(cell)!r}")
            if cell:
                columns[place][number] = cell
    numbers = range(line, line + table.count("\n") + 1)
    return [
        Section(player, line, "\n".join(columns[place].get(number, "") for number in numbers))
        for place, player in players.items()
    ]


@ensure(lambda result: len(result) in (0, len(PLAYERS)), "Both players, or nobody")
def _by_place(body: str) -> list[Section]:
    line = _first_line(body)
    lists, blocks, lines = (_pieces(body, gap) for gap in (_CLOSER, _BLANK_LINES, r"\n"))
    bracketed = re.search(_CLOSER, body) and re.search(r"[\[({]", body)
    pieces = lists if bracketed else blocks if len(blocks) > 1 else lines
    cards = [set(re.findall("[0-9]+", text[:_SAMPLE_SIZE])) for _, text in pieces[:2]]
    if len(pieces) == 2 and not (len(lines) == 4 and cards[0] == cards[1]):
        return [Section(player, *piece) for player, piece in zip(PLAYERS, pieces, strict=True)]
    if stray := _NO_NUMBER.search("" if pieces is lists else body):
        word = re.split(f"[{SEPARATORS}]", body[stray.start() :], maxsplit=1)[0]
        line = _line_at(body, stray.start())
        raise InputError(f"line {line}: {clipped(word)!r} is not a number; cards are 0, 1, 2, ...")
    if not pieces:
        return []
    if len(pieces) == 1:
        cause = "the cards of only one player"
    elif pieces is lines:
        cause = "more than two lines of cards: rows or columns, and whose?"
    else:
        cause = "several deals in one file, or more than two decks"
    raise InputError(f"line {line}: {cause} (the headings 'Player 1:' and 'Player 2:' would tell)")


@ensure(lambda body, result: all(text in body for _, text in result), "Parts of the text")
def _pieces(body: str, gap: str) -> list[tuple[int, str]]:
    """Give the first few parts that are not blank, each with its line and the gap after it."""
    pieces: list[tuple[int, str]] = []
    start, filled, ending = 0, re.compile(rf"[^{SEPARATORS}\])}}]"), re.compile(gap)
    while len(pieces) < _MAX_PIECES and (first := filled.search(body, start)):
        start = found.end() if (found := ending.search(body, first.end())) else len(body)
        pieces.append((_line_at(body, first.start()), body[first.start() : start]))
    return pieces


@ensure(lambda section, result: result.count("\n") <= section.text.count("\n"), "No new lines")
@ensure(lambda section, result: result.lstrip("\n") in section.text, "The inner part of the text")
def unbracketed(section: Section) -> str:
    """Take off the brackets around a list, as code and JSON write them."""
    opened = re.match(_OPENERS, section.text)
    start = opened.end() if opened else 0
    closed = re.compile(_CLOSER).search(section.text, start)
    if opened and not closed:
        raise InputError(f"line {section.line}: the list of player {section.player} is not closed")
    if closed and re.search(rf"[^{SEPARATORS}\])}}{{]", section.text[closed.end() :]):
        return section.text  # More follows the list, so a bracket will be refused as a card.
    inner = section.text[start : closed.start() if closed else None]
    return "\n" * section.text.count("\n", 0, start) + inner


@ensure(lambda result: len(result) <= MAX_CARDS + 2, "No more than it takes to pass the limit")
@ensure(lambda text, result: all(row in text for _, row in result[:9]), "Lines of the text")
@require(lambda line: line >= 1, "Lines count from 1", enabled=True)
def filled_lines(text: str, line: int) -> list[tuple[int, str]]:
    """Give the lines that are not blank, with their numbers. The first has the number ``line``."""
    found, above = [], 0
    for row in islice(_FILLED_LINE.finditer(text), _MAX_LINES):
        line, above = line + text.count("\n", above, row.start()), row.start()
        found.append((line, row[0]))
    return found


@ensure(lambda row, delimiter, result: len(result) <= row.count(delimiter) + 1, "No extra cell")
@require(lambda row: "\n" not in row and "\r" not in row, "One line", enabled=True)
@require(lambda delimiter: re.fullmatch(r"[,;\t]", delimiter), "A delimiter", enabled=True)
def cells(row: str, delimiter: str, line: int) -> list[str]:
    """Cut a line as a spreadsheet would."""
    if row.count(delimiter) >= _MAX_CELLS:
        raise InputError(f"line {line}: more than {_MAX_CELLS:,} cells")
    try:
        found = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None
    return [cell.strip() for cell in found]


@ensure(
    lambda text, result: all(str(card) in text for card in result[:9]),
    "Numbers of the text",
    enabled=SLOW,
)
@require(lambda player: 1 <= player <= 2, "Player 1 or player 2", enabled=SLOW)
def numbers_under(text: str, player: int) -> tuple[int, ...]:
    """Give every number in the part of ``player``, of a text that is known to be a deal."""
    body = below_title(tidied(text)).lstrip("\n")
    header, _, rows = body.partition("\n")
    _, *parts = HEADING.split(body)
    if _COLUMN_HEADINGS.search(header):
        delimiter = max(",;\t", key=header.count)
        named = [HEADING.findall(cell) for cell in cells(header, delimiter, 1)]
        rest = (cells(row, delimiter, 1) for _, row in filled_lines(rows, 1))
        own = " ".join("".join(row[named.index([str(player)]) :][:1]) for row in rest)
    elif parts:
        own = dict(zip(parts[::2], parts[1::2], strict=True))[str(player)]
    else:
        cuts = (re.split(gap, body) for gap in (_CLOSER + "+", _BLANK_LINES, r"\n+"))
        decks = ([part for part in cut if re.search("[0-9]", part)] for cut in cuts)
        own = next(each for each in decks if len(each) == 2)[player - 1]
    return tuple(map(int, re.findall(r"\b[0-9]+", own)))
