"""Two lists in brackets, as JSON and programming languages write them, with or without names."""

import re

from icontract import SLOW, ensure

from crabcards.combat.formats.passage import SEPARATORS, Passage
from crabcards.combat.formats.players import HEADING, NAME, Hand, Reading, in_order, player_named
from crabcards.combat.formats.puzzle import HEADING_LINE
from crabcards.display import clipped

# These bound the time that a text of nothing but brackets takes.
_MAX_TOKENS = 1000
_MAX_LEAD = 1000

_OPENER = r"[\[({]"
# It has no number that stands alone, since that may be a card.
_ASSIGNMENT = r"[A-Za-z_$]\w*+(?:[A-Za-z_]\w*+|[^\w\n=(){};]){0,80}+="
_KEY = r"[\"'][A-Za-z][\w ]{0,80}+[\"']\s*+:|[A-Za-z]\w*+:(?= *+\{)"
#: As in `let p1: Vec<u32> =`, `"deck1":` or `Player 1:`.
_LABEL = rf"(?i:{_ASSIGNMENT}|{_KEY}|[\"']?{HEADING}(?![\w(])|{NAME}\s*+:)"
#: As in `deque(`, `vec![` or `[]int{`.
_CALL = rf"[A-Za-z_][\w.:!<>]{{0,40}}+(?={_OPENER})(?!\(\s*+\))"
_FIRST_CARD = r"[\s\"']*+[-+\u2212]?[0-9]"

_LIST = re.compile(rf"{_OPENER}{_FIRST_CARD}[0-9.]*+[\s\"']*+[0-9,;\])}}]")
# The labels and calls before the first list may start some lines above it.
_FIRST_LINE = re.compile(
    rf"(?m)^[^\S\n]*+(?:(?>{_LABEL}|{_CALL}|\[\]|{_OPENER})\s*+){{0,12}}{_LIST.pattern}"
)
_TOKEN = re.compile(
    rf"{_OPENER}(?P<cards>{_FIRST_CARD}[^\[\](){{}}]*+)(?P<closer>[\])}}])?"
    rf"|(?P<label>{_LABEL})"
    rf"|(?P<call>{_CALL})"
    rf"|{_OPENER}|[\s,;\])}}]++"
    r"|(?P<stray>\S{1,99})"
)
_HEADING_OVER_BARE_CARDS = re.compile(rf"{HEADING_LINE.pattern}[{SEPARATORS}]*+[0-9]")
_NAME_IN_LABEL = re.compile(rf"(?i:{NAME})(?![a-z])")

# A call on numbers, such as range(1, 6), is a list of them only if its name says so.
_MAKES_A_LIST = re.compile(
    r"(?:(?i:\w*(?:deck|hand|cards|pile|stack|deque|queue|list|vec|vector|array|tuple)(?:of)?)"
    r"|of|c|Seq)(?:<.*>)?!?"
)
# A call on a list, such as deque([1, 6]), leaves it as it is unless its name says otherwise.
_REORDERS = re.compile(r"(?i)sort|rev|flip|shuffl|sampl|permut|rand|choice|range|roll|rotat|set")


@ensure(
    lambda text, result: (
        result is None
        or re.findall("[0-9]+", result.hands[-1].cards[0].text)[-1]
        == re.findall("[0-9]+", text.text)[-1]
    ),
    "The last list goes on to the last number",
    enabled=SLOW,
)
def read_lists(text: Passage) -> Reading | None:
    """Find the innermost lists. Only labels, calls and brackets may stand around them."""
    any_list = _LIST.search(text.text)
    if any_list is None:
        return None
    first = _FIRST_LINE.search(text.text, max(0, any_list.start() - _MAX_LEAD))
    if first is None or _HEADING_OVER_BARE_CARDS.search(text.text):
        return None
    body = text.below_title(first.start())
    lists = _labelled_lists(body)
    named = [Hand(player, cards.line, [cards]) for player, cards in lists if player]
    if len(lists) > 2:
        raise lists[2][1].error("several deals in one file, or more than two decks")
    if len(named) == len(lists):
        return Reading(named)
    if len(lists) == 1:
        raise body.error("the cards of only one player")
    if named:
        raise body.error("only one list is named after a player; name both, or neither")
    return in_order([[cards] for _, cards in lists], "two lists")


@ensure(
    lambda body, result: all(cards.text in body.text for _, cards in result),
    "Each list stands in the text",
)
@ensure(
    lambda result: not any(re.search(r"[\[\](){}]", cards.text) for _, cards in result),
    "Each is an innermost list",
)
def _labelled_lists(body: Passage) -> list[tuple[str | None, Passage]]:
    """Give the inside of each list, after the player that its label names."""
    lists: list[tuple[str | None, Passage]] = []
    player = None
    for count, token in enumerate(_TOKEN.finditer(body.text)):
        if token["stray"] or count == _MAX_TOKENS:
            raise body.part(token.start()).error(f"{clipped(token[0])!r} is no part of a list")
        if token["call"] and _computes_the_cards(token["call"], body.text[token.end() :]):
            cause = f"the cards come from {clipped(token['call'])!r}; write them out in a list"
            raise body.part(token.start()).error(cause)
        name = _NAME_IN_LABEL.search(token["label"] or "")
        if name:
            player = player_named(name[0])
        if token["cards"]:
            cards = body.part(*token.span("cards"))
            if not token["closer"]:
                raise cards.error(f"the list of player {player or len(lists) + 1} is not closed")
            lists.append((player, cards))
            player = None
    return lists


@ensure(
    lambda name, rest, result: result or not (name + rest).startswith("range("),
    "A range is no list of its two ends",
)
@ensure(lambda rest, result: rest.startswith("(") or not result, "Only a call computes")
def _computes_the_cards(name: str, rest: str) -> bool:
    """Tell whether a call would give other cards than those that follow its name."""
    if not rest.startswith("("):
        return False
    if re.match(rf"\({_FIRST_CARD}", rest):
        return not _MAKES_A_LIST.fullmatch(re.sub(r"^(?:\w+(?:\.|::))+", "", name))
    return bool(_REORDERS.search(name))
