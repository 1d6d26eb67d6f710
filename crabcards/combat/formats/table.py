"""A table with a header, as a spreadsheet or pandas saves it: a column or a row for each player."""

import re
from dataclasses import dataclass

from icontract import SLOW, ensure, invariant, require

from crabcards.combat.formats.passage import LINE_OF_NUMBERS, SEPARATORS, Passage
from crabcards.combat.formats.players import NAME, PLAYERS, Hand, Reading, player_named
from crabcards.combat.formats.puzzle import HEADING_LINE, SEVERAL_DEALS
from crabcards.contracts import WHEN_BUILT
from crabcards.display import clipped

_DELIMITERS = ",;\t"
_MISSING = "NA", "NaN", "nan"
_ADVICE = "name the columns or the rows 'Player 1' and 'Player 2'"

_NAMED_CELL = rf"\"?{NAME}(?:.s deck)? ?[:=]?\"?"
_PLAYERS_HEADER = re.compile(
    rf"(?im)^(?:[^\n=]*[,;\t])? *+{_NAMED_CELL}[ ,;\t\"]++{_NAMED_CELL}(?:[,;\t][^\n=]*| *)$"
)
# pandas leaves the corner empty, and numbers the columns that have no names.
_NUMBERED_HEADER = re.compile(r"(?m)^(?:\"\")?[,;\t]0[,;\t]1.*\n++[^,;\t]")
# Any other line with two cells may be a header, unless it is code or a sentence.
_TWO_CELLS = re.compile(r"[^,;\t][,;\t]++[^,;\t]")
_CODE_OR_SENTENCE = re.compile(r"[\[{]|\([^)]*+$|\S \S++ \S++, |, \S++ \S++ \S")
_PLAYER_COLUMN = re.compile(r"(?i)(?:player|deck|hand)s?")
_SPACED_HEADER = re.compile(r"(?i) *+player(?: ++[^\W\d]\w*+){2,}+")


@invariant(lambda self: self.cells[-1:] != [""], "No empty cell at the end", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Row:
    """The cells of one line."""

    line: int
    cells: list[str]

    @ensure(lambda self, result: result.line == self.line, "On this line")
    @ensure(
        lambda self, place, result: result.text == "".join(self.cells[place : place + 1]),
        "The cell at that place, and an empty one past the end",
    )
    @require(lambda place: place >= 0, "No negative place", enabled=True)
    def cell(self, place: int) -> Passage:
        """Give one cell."""
        return Passage(self.cells[place] if place < len(self.cells) else "", self.line)


@ensure(lambda names, result: result or len(set(names)) > 1, "The same names are alike")
def _are_alike(names: list[str]) -> bool:
    """Tell whether the names of columns differ only in their numbers."""
    return len({re.sub("[0-9]+", "", name) for name in names}) <= 1


@ensure(lambda names, result: not result or _are_alike(names), "Such names are alike")
def _are_cards(names: list[str]) -> bool:
    """Tell whether columns are named as in ``card1, card2``."""
    return _are_alike(names) and all(name.lower().startswith("card") for name in names)


@ensure(
    lambda text, result: result is None or any(mark in text.text for mark in _DELIMITERS),
    "Only a text with delimiters is a table",
)
def read_table(text: Passage) -> Reading | None:
    """Find out from the header whether the decks are in columns or in rows."""
    start = _start_of_header(text.text)
    if start is None:
        return None
    header, *rows = _rows_of(text.below_title(start))
    players = [player_named(cell) for cell in header.cells]
    if any(players):
        return Reading(_by_columns(header, rows, players))
    has_named_rows = all(player_named(row.cells[0]) for row in rows)
    if has_named_rows or _PLAYER_COLUMN.fullmatch(header.cells[0]):
        return Reading(_by_rows(header, rows))
    if header.cells[0] == "" and [row.cells[0] for row in rows] == list(map(str, range(len(rows)))):
        return _of_unnamed_frame(header, rows)
    if len(rows) == 2 and _has_another_reading(header, rows):
        raise header.cell(0).error(f"this header does not tell whose cards are whose; {_ADVICE}")
    return None  # It is only a title.


@ensure(lambda text, result: not result or text[result - 1] == "\n", "The header is a whole line")
def _start_of_header(text: str) -> int | None:
    players = _PLAYERS_HEADER.search(text)
    # Above headings of the puzzle's kind, "Player 1, Player 2" is a title.
    if players and not HEADING_LINE.search(text, players.end()):
        return players.start()
    numbered = _NUMBERED_HEADER.search(text)
    if numbered:
        return numbered.start()
    numbers = LINE_OF_NUMBERS.search(text)
    if numbers is None or HEADING_LINE.search(text):
        return None
    above = text[: numbers.start()].rstrip()
    start = above.rfind("\n") + 1
    line = above[start:]
    if _SPACED_HEADER.fullmatch(line):
        return start
    is_spaced_like_prose = ", " in line and ", " not in numbers[0]
    if is_spaced_like_prose or _CODE_OR_SENTENCE.search(line):
        return None
    return start if _TWO_CELLS.search(line) else None


@ensure(
    lambda table, result: (
        {row.line for row in result} <= {line.line for line in table.filled_lines()}
    ),
    "Each row keeps its line",
    enabled=SLOW,
)
@ensure(lambda result: all(row.cells for row in result), "No row is empty")
@require(lambda table: re.search(f"[^{SEPARATORS}]", table.text), "A header", enabled=True)
def _rows_of(table: Passage) -> list[Row]:
    lines = table.filled_lines()
    delimiter = max(_DELIMITERS, key=lines[0].text.count)
    if delimiter not in lines[0].text:
        raise lines[0].error("separate the columns by commas, semicolons or tabs")
    rows = []
    for line in lines:
        cells = ["" if cell in _MISSING else cell for cell in line.cells(delimiter)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(line.line, cells))
    return rows


@ensure(
    lambda cells, result: (
        result == cells[: len(result)] and not any(cell.text for cell in cells[len(result) :])
    ),
    "Only empty cells at the end are left out",
)
@ensure(lambda result: all(cell.text for cell in result), "None is empty")
def _cards_among(cells: list[Passage]) -> list[Passage]:
    """Give the cells of one deck, which has one card in each and no gap."""
    cards = [cell for cell in cells if cell.text]
    for card, cell in zip(cards, cells, strict=False):
        if re.search(f"[{SEPARATORS}]", card.text):
            raise card.error(f"{clipped(card.text)!r} is not one card of one player")
        if not cell.text:
            raise card.error(f"an empty cell stands before {clipped(card.text)!r}")
    return cards


@ensure(
    lambda players, result: [hand.player for hand in result] == list(filter(None, players))[:3],
    "A hand for each named column",
)
@ensure(
    lambda rows, result: all(
        card.text in row.cells
        for hand in result
        for card, row in zip(hand.cards, rows, strict=False)
    ),
    "The cards of a hand come row by row",
)
def _by_columns(header: Row, rows: list[Row], players: list[str | None]) -> list[Hand]:
    """Read the columns of the players. Of the others, only the first may be filled: by an index."""
    column_of = {place: player for place, player in enumerate(players) if player}
    for index, row in enumerate(rows):
        if row.cells == header.cells:
            raise row.cell(0).error(SEVERAL_DEALS)
        for place, cell in enumerate(row.cells):
            is_index = place == 0 and cell in (str(index), str(index + 1))
            if cell and place not in column_of and not is_index:
                raise row.cell(place).error(f"{clipped(cell)!r} is not one card of one player")
    return [
        Hand(player, header.line, _cards_among([row.cell(place) for row in rows]))
        for place, player in list(column_of.items())[:3]  # A third is refused anyway.
    ]


@ensure(
    lambda rows, result: (
        [[card.text for card in hand.cards] for hand in result]
        == [row.cells[1:] for row in rows[:3]]
    ),
    "A hand is the rest of its row",
)
def _by_rows(header: Row, rows: list[Row]) -> list[Hand]:
    """Read rows that start with their player."""
    if not _are_alike(header.cells[1:]):
        raise header.cell(0).error("not every column after the players seems to hold cards")
    hands = []
    for row in rows[:3]:  # A third is refused anyway.
        name = row.cells[0]
        player = name if name.isdecimal() else player_named(name)
        if player is None:
            raise row.cell(0).error(f"{clipped(name)!r} is no player; {_ADVICE}")
        cells = [row.cell(place) for place in range(1, len(row.cells))]
        hands.append(Hand(player, row.line, _cards_among(cells)))
    return hands


@ensure(lambda result: result.layout in ("two rows", "two columns"), "It tells how it was read")
def _of_unnamed_frame(header: Row, rows: list[Row]) -> Reading:
    """Read a table with an index and no players, if it has two decks in just one direction."""
    has_two_rows = len(rows) == 2
    has_two_columns = len(header.cells) == 3 and not _are_cards(header.cells[1:])
    if has_two_rows == has_two_columns:
        raise header.cell(0).error(f"the decks may be the rows or the columns; {_ADVICE}")
    if has_two_rows:
        named = [
            Row(row.line, [player, *row.cells[1:]])
            for player, row in zip(PLAYERS, rows, strict=True)
        ]
        return Reading(_by_rows(header, named), "two rows")
    return Reading(_by_columns(header, rows, [None, *PLAYERS]), "two columns")


@ensure(
    lambda header, result: not (result and _are_cards(header.cells)), "Columns of cards are clear"
)
def _has_another_reading(header: Row, rows: list[Row]) -> bool:
    """Tell whether two rows under a header could be anything but one deck each."""
    if _are_cards(header.cells):
        return False
    has_two_columns = len(header.cells) == 2 and len(rows[0].cells) == 2
    columns = [{above, below} for above, below in zip(rows[0].cells, rows[1].cells, strict=False)]
    may_have_an_index = {"0", "1"} in columns or {"1", "2"} in columns
    return has_two_columns or (may_have_an_index and not _are_alike(header.cells))
