"""Cards without headings: two lines of them, or two blocks with a blank line between."""

import re
from itertools import pairwise

from icontract import SLOW, ensure, require

from crabcards.combat.formats.decks import card_in, words_in
from crabcards.combat.formats.passage import GAP, LINE_OF_NUMBERS, Passage
from crabcards.combat.formats.players import Reading, in_order
from crabcards.display import clipped
from crabcards.errors import InputError

_LINES_TO_CHECK = 100
_ADVICE = "(the headings 'Player 1:' and 'Player 2:' would tell)"
_WITH_A_SLIP = r"(?:[0-9]++\S?[0-9]*+|\S[0-9]++)"
# A line with a slip in it must not pass for a title, or its cards would be lost.
_LINE_OF_CARDS = re.compile(
    rf"""(?mx)
    {LINE_OF_NUMBERS.pattern.removeprefix("(?m)")}
    | ^{GAP}*+[0-9]++{GAP}++[0-9]                                 # 4 1 six
    | ^{GAP}*+{_WITH_A_SLIP}{GAP}*+$                              # 4x
    | ^{GAP}*+{_WITH_A_SLIP}[,;]{GAP}*+[0-9]                      # 4x, 1
    | ^.*(?<![\w.:/-])[0-9]{{1,3}}{GAP}++[0-9]{{1,3}}[^\w\n]*+$   # Me: 4 1
    """
)
# A line that may be a title, or else one card with a remark.
_REMARK = re.compile(
    r"""(?ix)
    ^\W*+[0-9]{1,3}(?![0-9]|[-./][0-9]|\ cards|.*[0-9]{4})   # 19 is on top
    | (?:[:=]|\btop|\bfirst)\ *[0-9]{1,3}\b(?!\ cards)  # top: 19
    """
)


@ensure(lambda lines, result: sum(result, []) == lines, "Each line is in one block, in order")
@ensure(
    lambda result: all(block[-1].line - block[0].line == len(block) - 1 for block in result),
    "No blank line is inside a block",
)
@ensure(
    lambda result: all(below[0].line > above[-1].line + 1 for above, below in pairwise(result)),
    "A blank line is between any two",
)
def _blocks_of(lines: list[Passage]) -> list[list[Passage]]:
    blocks: list[list[Passage]] = []
    for line in lines:
        if blocks and blocks[-1][-1].line == line.line - 1:
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


@ensure(lambda blocks, result: result is None or any(result in block for block in blocks), "A line")
@require(lambda blocks: len(blocks) == 2 and all(blocks), "Two blocks", enabled=True)
def _line_that_may_be_no_cards(blocks: list[list[Passage]]) -> Passage | None:
    """Find a number, such as a year or a count, without which the rest is a tidier deal."""
    for block, other in blocks, blocks[::-1]:
        widths = [len(words_in(line)) for line in block[:2]]
        other_widths = [len(words_in(line)) for line in other[:3]]
        is_above_longer_lines = len(widths) == 2 and widths[0] == 1 < widths[1]
        is_beside_two_decks = widths == [1] and len(other) == 2 and max(other_widths) > 1
        if is_above_longer_lines or is_beside_two_decks:
            return block[0]
    return None


@ensure(lambda title, result: result is None or result.text in title.text, "A line of the title")
def _card_with_a_remark(title: Passage, blocks: list[list[Passage]]) -> Passage | None:
    """Give the last line of the title, if it may be the first card of a deal with one a line."""
    above = title.text.rstrip()
    last = title.part(above.rfind("\n") + 1, len(above))
    if not _REMARK.search(last.text):
        return None
    would_join_a_block = len(blocks) == 2 and last.line + 1 == blocks[0][0].line
    lines = blocks[0]
    would_be_a_deck = len(blocks) == 1 and all(len(words_in(line)) == 1 for line in lines[:2])
    return last if would_join_a_block or would_be_a_deck else None


@ensure(
    lambda text, result: not result.hands or text.filled_lines()[-1] == result.hands[1].cards[-1],
    "The second deck goes on to the end of the text",
    enabled=SLOW,
)
def read_bare(text: Passage) -> Reading:
    """Take two lines, or else two blocks, for the two decks."""
    first = _LINE_OF_CARDS.search(text.text)
    if first is None:
        return Reading([])
    lines = text.part(first.start()).filled_lines()
    blocks = _blocks_of(lines)
    error = _why_no_deal(lines, blocks) or _why_in_doubt(text.part(0, first.start()), blocks)
    if error:
        for line in lines[:_LINES_TO_CHECK]:
            for word in words_in(line):
                card_in(word)  # A stray word is the likelier cause, and this raises for it.
        raise error
    if len(lines) == 2:
        return in_order([[line] for line in lines], "two lines")
    return in_order(blocks, "two blocks")


@ensure(
    lambda lines, blocks, result: result is not None or 2 in (len(lines), len(blocks)),
    "Only two lines or two blocks are a deal",
)
def _why_no_deal(lines: list[Passage], blocks: list[list[Passage]]) -> InputError | None:
    words = [{word.text for line in block[:2] for word in words_in(line)} for block in blocks[:2]]
    is_dealt_twice = list(map(len, blocks)) == [2, 2] and words[0] == words[1]
    if len(blocks) > 2 or is_dealt_twice:
        return lines[0].error(f"several deals in one file, or more than two decks {_ADVICE}")
    if len(lines) == 1:
        return lines[0].error(f"the cards of only one player {_ADVICE}")
    if len(lines) > 2 and len(blocks) == 1:
        return lines[0].error(
            f"more than two lines of cards: rows or columns, and whose? {_ADVICE}"
        )
    return None


@ensure(lambda result: result is None or _ADVICE in str(result), "It tells what would help")
def _why_in_doubt(title: Passage, blocks: list[list[Passage]]) -> InputError | None:
    doubtful = _card_with_a_remark(title, blocks)
    if doubtful is None and len(blocks) == 2:
        doubtful = _line_that_may_be_no_cards(blocks)
    if doubtful is None:
        return None
    return doubtful.error(f"{clipped(doubtful.text)!r} may or may not be cards {_ADVICE}")
