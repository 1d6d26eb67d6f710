"""Turns the text of each player into cards, and refuses what is no playable deal."""

import re
from itertools import islice, pairwise

from icontract import SLOW

from crabcards.combat.deck import Deck, Split
from crabcards.combat.formats.passage import (
    MAX_CARDS,
    SEPARATORS,
    TOO_MANY_CARDS,
    Passage,
    numbers_in,
)
from crabcards.combat.formats.players import PLAYERS, Hand
from crabcards.combat.words import sizes
from crabcards.contracts import ensure, require
from crabcards.display import clipped
from crabcards.errors import InputError

MAX_DIGITS = 100
#: What spreadsheets, pandas and JSON leave below the shorter deck.
MISSING = "", "NA", "NaN", "nan", "None"
_MAX_WORDS = MAX_CARDS + 1  # Enough to tell that a line has too many.

# pandas writes 15.0 and a spreadsheet 15.00, but 15.000 may be thousands.
_CARD = re.compile(rf"[0-9]{{1,{MAX_DIGITS}}}(?:\.(?!000$)0++)?")
_FEWEST_ABOVE_AN_ANSWER = 4  # By chance, a card often exceeds the sum of fewer.
_ADVICE = "cards are 0, 1, 2, ..."
MAY_BE_A_NOTE = "may be an answer or a sum; remove it, or use the puzzle's layout with no gap"
_ONE_OR_SEVERAL = "may be one number or several"
# What else a word among the cards may be. The first match names the cause.
_FAULTS = {
    r"[-\u2212][0-9./]*[0-9]": "is negative",
    r"[0-9]*[./][0-9]+": "is a fraction",
    r"[0-9]+[, ][0-9, ]+": _ONE_OR_SEVERAL,
    r"[0-9]+": f"has more than {MAX_DIGITS} digits",
    r"(?s).*": "is not a number",
}
# A quote inside a number is no separator, or else 1'234 would pass as two cards.
_WORD = re.compile(rf"(?>[^{SEPARATORS}]++|(?<=[0-9])[\"'](?=[0-9])){{1,99}}+")
_ONE_NUMBER = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){2,33}|[0-9]++,[0-9]+")
_THOUSANDS = re.compile(r"(?<![0-9])[1-9][0-9]{0,2}(?:[, ][0-9]{3}){1,33}(?![0-9])")
_PADDED = re.compile(r"(?<![0-9])0[0-9]")


@ensure(
    lambda word, result: result is not None or re.fullmatch(r"[0-9]+(\.0+)?", word.text),
    "Only a whole number is a card",
)
def why_no_card(word: Passage) -> InputError | None:
    """Give the error for a word among the cards, unless it is one."""
    if _CARD.fullmatch(word.text):
        return None
    fault = next(fault for form, fault in _FAULTS.items() if re.fullmatch(form, word.text))
    return word.error(f"{clipped(word.text)!r} {fault}; {_ADVICE}")


@ensure(lambda row, result: all(word.line == row.line for word in result), "All are on that line")
@ensure(
    lambda row, result: (
        not re.fullmatch("[0-9 ]{1,9999}", row.text)
        or [word.text for word in result] == row.text.split()
    ),
    "Numbers are cut at the spaces",
)
@require(lambda row: re.fullmatch(r"[^\r\n]+", row.text), "One line", enabled=True)
def words_in(row: Passage) -> list[Passage]:
    """Cut a line into the words that should each be a card, up to one more than a deal may have."""
    is_from_a_spreadsheet = '"' in row.text or ";" in row.text
    cells = row.cells(";" if ";" in row.text else ",") if is_from_a_spreadsheet else [row.text]
    words: list[str] = []
    for cell in cells:
        if is_from_a_spreadsheet and _ONE_NUMBER.fullmatch(cell):
            words.append(cell)  # Within one cell, the comma of 1,5 is part of the number.
        else:
            words += [found[0] for found in islice(_WORD.finditer(cell), _MAX_WORDS)]
    return [Passage(word, row.line) for word in words[:_MAX_WORDS]]


@ensure(lambda cells, result: result == cells[: len(result)], "The first cells, in their order")
@ensure(
    lambda cells, result: all(cell.text in MISSING for cell in cells[len(result) :]),
    "Only missing values are left out",
)
@ensure(lambda result: all(cell.text not in MISSING for cell in result), "None is missing")
def cards_among(cells: list[Passage]) -> list[Passage]:
    """Give the cells or the items of one deck, which has one card in each and no gap."""
    cards = list(cells)
    while cards and cards[-1].text in MISSING:
        cards.pop()
    for card in cards:
        if card.text in MISSING:
            gap = "a missing value" if card.text else "an empty cell"
            raise card.error(f"{gap} stands among the cards")
        if re.search(f"[{SEPARATORS}]", card.text):
            raise card.error(f"{clipped(card.text)!r} is not one card of one player")
    return cards


@ensure(
    lambda passages, result: (
        result is None or any(result.text in passage.text for passage in passages)
    ),
    "It stands in the text",
)
@ensure(lambda result: result is None or re.search("[, ]0", result.text), "A group starts with 0")
def _number_with_thousands(passages: list[Passage]) -> Passage | None:
    """Find a number such as 1,000, unless other cards show that zeros are only padding."""
    if any(_PADDED.search(_THOUSANDS.sub("", passage.text)) for passage in passages):
        return None
    for passage in passages:
        for found in _THOUSANDS.finditer(passage.text):
            if _PADDED.search(found[0]):
                return passage.part(*found.span())
    return None


@ensure(
    lambda line_of_card, result: list(line_of_card)[len(line_of_card) - len(result) :] == result,
    "Just these cards were noted last, in their order",
)
@ensure(
    lambda hand, result: list(map(str, result)) == numbers_in(hand.cards),
    "All the numbers of the hand",
    enabled=SLOW,
)
def _cards_of(hand: Hand, line_of_card: dict[int, int]) -> list[int]:
    """Read the cards of a hand, and note the line of each to find duplicates."""
    cards = []
    rows = [row for passage in hand.cards for row in passage.filled_lines()]
    for row in rows:
        for word in words_in(row):
            error = why_no_card(word)
            if error:
                raise error
            card = int(word.text.partition(".")[0])
            if card in line_of_card:
                raise word.error(f"duplicate card {card}, first on line {line_of_card[card]}")
            if len(line_of_card) == MAX_CARDS:
                raise word.error(TOO_MANY_CARDS)
            line_of_card[card] = word.line
            cards.append(card)
    return cards


@ensure(lambda last, result: result is None or result in last[1:], "Below the last deck's top")
@ensure(
    lambda line_of, result: result is None or 0 in line_of or max(line_of) > len(line_of),
    "The cards 1 to n are never in doubt",
)
def _note_in(first: list[int], last: list[int], line_of: dict[int, int], top: int) -> int | None:
    """Find an answer or a sum in the deck that ends last, whose heading is on line ``top``."""
    if len(last) == 1 or set(line_of) == set(range(1, len(line_of) + 1)):
        return None
    # How many lines down each card stands from the one before it.
    steps = [line_of[card] - line_of[above] for above, card in pairwise(last)]
    steps_of_first = {line_of[card] - line_of[above] for above, card in pairwise(first)} - {0}
    below_heading = max(1, line_of[last[0]] - top)
    spacing = min(steps_of_first or [steps[0], below_heading])
    for card, step in zip(last[1:], steps, strict=True):
        if step > spacing:  # It is set apart.
            return card
        if step > 0 and card in last[-2:]:
            above = [other for other in line_of if line_of[other] < line_of[card]]
            if len(above) >= _FEWEST_ABOVE_AN_ANSWER and card > sum(above):  # It is too high.
                return card
    has_sums = any(card == sum(first[:size]) for size, card in enumerate(first) if size > 0)
    for size, step in enumerate(steps, start=1):
        is_likely = (step > 0 and size == len(steps)) or size >= _FEWEST_ABOVE_AN_ANSWER
        if has_sums and is_likely and last[size] == sum(last[:size]):
            return last[size]
    return None


@ensure(
    lambda result: 0 < min(sizes(result)) < sum(sizes(result)) <= MAX_CARDS,
    "Two decks, of at most 10,000 cards in all",
)
@ensure(
    lambda hands, result: (
        {hand.player: numbers_in(hand.cards) for hand in hands}
        == {"1": list(map(str, result.deck1.cards)), "2": list(map(str, result.deck2.cards))}
    ),
    "Each deck is all the numbers of its player's hand",
)
def split_of(hands: list[Hand], last_line: int) -> Split:
    """Give the deal, or raise ``InputError`` for the first fault in the hands."""
    doubtful = _number_with_thousands([passage for hand in hands for passage in hand.cards])
    if doubtful:
        raise doubtful.error(f"{clipped(doubtful.text)!r} {_ONE_OR_SEVERAL}; {_ADVICE}")
    decks: dict[str, list[int]] = {}
    line_of_card: dict[int, int] = {}
    for hand in hands:
        if hand.player in decks:
            earlier = next(other.line for other in hands if other.player == hand.player)
            raise InputError(f"line {hand.line}: repeated heading, first on line {earlier}")
        if hand.player not in PLAYERS:
            which = "a third heading" if len(decks) == 2 else "a heading for neither player"
            raise InputError(f"line {hand.line}: {which}, 'Player {clipped(hand.player)}'")
        decks[hand.player] = _cards_of(hand, line_of_card)
        if not decks[hand.player]:
            raise InputError(f"line {hand.line}: the deck of player {hand.player} is empty")
    for player in PLAYERS:
        if player not in decks:
            raise InputError(f"line {last_line}: the input ends with 'Player {player}:' missing")
    first, last = sorted(hands, key=lambda hand: line_of_card[decks[hand.player][-1]])
    note = _note_in(decks[first.player], decks[last.player], line_of_card, last.line)
    if last.is_open and note is not None:
        raise InputError(f"line {line_of_card[note]}: '{clipped(str(note))}' {MAY_BE_A_NOTE}")
    return Split(Deck(decks["1"]), Deck(decks["2"]))
