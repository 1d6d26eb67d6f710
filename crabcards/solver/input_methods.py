"""The ways to hand a deal to a solver, and the layouts in which it may be written."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from crabcards import InputError, parse_split
from crabcards.combat.words import Position, pool, position
from crabcards.contracts import ensure

#: The puzzle's example, on which some solvers test themselves first.
EXAMPLE: Position = (9, 2, 6, 3, 1), (5, 8, 4, 7, 10)
#: In a shell line, this stands for the path of the deal.
PATH_MARK = "{}"
# Numbers without headings count as a deal only if there are as many as in the example.
_LEAST_BARE_CARDS = 10


@dataclass(frozen=True)
class Layout:
    """The text around the decks and between two cards. By default, that is the puzzle's own."""

    start: str = "Player 1:\n"
    middle: str = "\n\nPlayer 2:\n"
    end: str = "\n"
    separator: str = "\n"

    def write(self, deal: Position) -> str:
        """Return the text of a deal."""
        one, two = (self.separator.join(map(str, deck)) for deck in deal)
        return self.start + one + self.middle + two + self.end


PUZZLE = Layout()
#: People often save their input so, and then their solver may break on a final newline.
WITHOUT_FINAL_NEWLINE = replace(PUZZLE, end="")


@dataclass(frozen=True)
class InputMethod:
    """One way to hand over a deal: as a path in the line, or on standard input and in files."""

    line: str
    #: Whether the path of the deal takes the place of each ``{}`` in the line.
    has_path: bool = False
    #: The layout of the deal at that path, or on standard input.
    layout: Layout = PUZZLE
    #: The user's files that hold the deal in the copy, each with its layout.
    files: dict[Path, Layout] = field(default_factory=dict)


def with_a_path(command: str, layout: Layout) -> InputMethod:
    """Return the method that puts the deal's path in place of ``{}``, or else at the end."""
    line = command if PATH_MARK in command else f"{command.rstrip()} {PATH_MARK}"
    return InputMethod(line, has_path=True, layout=layout)


def deal_in(text: str) -> Position | None:
    """Return the deal in a text, or None. Without headings, it must have the cards 1 to n."""
    if not re.fullmatch(r"(?i)(?>[\W\d]|player)+", text):
        return None
    try:
        split = parse_split(text)
    except InputError:
        return None
    cards = pool(split)
    is_numbered_from_1 = cards == set(range(1, len(cards) + 1))
    if "player" in text.lower() or (is_numbered_from_1 and len(cards) >= _LEAST_BARE_CARDS):
        return position(split)
    return None


@ensure(
    lambda text, result: result == PUZZLE or result.write(deal_in(text)) == text,
    "A layout that was found writes the deal back as the same text",
)
def layout_of(text: str) -> Layout:
    """Return the layout of the deal in a file's text, or the puzzle's if it shows none."""
    deal = deal_in(text)
    if deal is None or len(deal[0]) < 2:
        return PUZZLE
    first, second = deal[0][:2]
    for separator in re.findall(rf"(?=\b{first}(\D+){second}\b)", text):
        one, two = (re.escape(separator.join(map(str, deck))) for deck in deal)
        if found := re.fullmatch(rf"(?s)(.*)\b{one}\b(.*)\b{two}\b(.*)", text):
            return Layout(found[1], found[2], found[3], separator)
    return PUZZLE
