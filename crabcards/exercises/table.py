"""The one table of the specified interface. The cases, items and headings come from it.

Rows are checked, and items are shown, in this order. ``Operation`` explains the columns.

To add an item for a method, add a row, and a function in ``examples/`` that returns tuples of
arguments, ``self`` first and the smallest first. The library must have that method, with
postconditions that accept every right answer and are false on a wrong one without raising. Those of
``Deck.__hash__`` and ``Deck.__repr__`` do not: they describe only our own answers. Arguments are
written by their ``repr``, so they must be plain values or our own. An example that a precondition
forbids tests the refusal. For a script, a row names a function of ``scripts/items.py``.
"""

import copyreg

from crabcards import Deck, Split, Stack, compute_score, parse_lines, play, play_a_round, suit_of
from crabcards.exercises.assignments import Assignment
from crabcards.exercises.examples import combat, decks, stacks
from crabcards.exercises.examples.example import Examples
from crabcards.exercises.interface.kinds import (
    DECK,
    INTEGER,
    LIST,
    SPLIT,
    STACK,
    SUIT,
    TEXT,
    TRUTH,
    TWO_LISTS,
    TWO_STACKS,
)
from crabcards.exercises.interface.operations import Item, Operation
from crabcards.exercises.scripts import items as scripts
from crabcards.exercises.scripts.items import ScriptItem

_DECK = Item("Deck")

TABLE: dict[str, list[Operation | ScriptItem]] = {
    "combat": [
        # The constructor comes first, or else its faults would be blamed on the methods.
        Operation(Deck.__init__, "Deck({})", DECK, _DECK, decks.CONSTRUCTIONS),
        Operation(Deck.__iter__, "list({}.cards)", LIST, _DECK, decks.ALONE),
        Operation(Deck.__iter__, "list({})", LIST, _DECK, decks.ALONE),
        Operation(Deck.__len__, "len({})", INTEGER, _DECK, decks.ALONE),
        Operation(Deck.__getitem__, "{}[{}]", INTEGER, _DECK, decks.INDEXES),
        Operation(Deck.__getitem__, "{}[{}]", DECK, _DECK, decks.SLICES),
        Operation(Deck.__add__, "{} + {}", DECK, _DECK, decks.SUMS),
        Operation(Deck.__eq__, "{} == {}", TRUTH, _DECK, decks.COMPARISONS),
        Operation(Split.__init__, "Split({}, {})", SPLIT, Item("Split"), combat.PAIRS_OF_DECKS),
        Operation(
            play_a_round,
            "play_a_round({})",
            SPLIT,
            Item("play_a_round", heading="round"),
            combat.ROUNDS,
        ),
        Operation(play, "play({})", SPLIT, Item("play"), combat.GAMES),
        # A solution with contracts on each round needs about ten seconds for these.
        Operation(play, "play({})", SPLIT, Item("play"), combat.LONG_GAMES, time_factor=6),
        Operation(
            compute_score,
            "compute_score({})",
            INTEGER,
            Item("compute_score", heading="score"),
            combat.SCORES,
        ),
        Operation(
            parse_lines,
            "parse_lines({})",
            TWO_LISTS,
            Item("parse_lines", heading="parse"),
            combat.INPUT_LINES,
        ),
    ],
    "stack": [
        Operation(
            Stack.__init__,
            "Stack({})",
            STACK,
            Item("constructor", heading="new"),
            stacks.CONSTRUCTIONS,
            refusal_item=Item("constructor_refusals", heading="new!"),
        ),
        # A row without examples is a query. It is asked of each stack at the end of each case.
        Operation(Stack.__len__, "len({})", INTEGER, Item("len")),
        Operation(Stack.__str__, "str({})", TEXT, Item("str")),
        Operation(Stack.__repr__, "repr({})", TEXT, Item("repr")),
        Operation(
            Stack.draw,
            "{}.draw({})",
            STACK,
            Item("draw"),
            Examples(stacks.draws),
            refusal_item=Item("draw_refusal", heading="draw!"),
        ),
        Operation(
            Stack.deal,
            "{}.deal()",
            TWO_STACKS,
            Item("deal"),
            Examples(stacks.deals),
            refusal_item=Item("deal_refusal", heading="deal!"),
        ),
        Operation(Stack.__add__, "{} + {}", STACK, Item("add"), stacks.MIXES),
    ],
    "suits": [
        ScriptItem(Item("range"), "Draws from 1 to 52", scripts.judge_range),
        ScriptItem(Item("deals"), "Deals 1,000 cards", scripts.judge_deals),
        ScriptItem(Item("suits"), "Each number is counted as its suit", scripts.judge_suits),
        ScriptItem(Item("counts"), "Prints the four counts", scripts.judge_counts),
        Operation(
            suit_of,
            "suit_of({})",
            SUIT,
            Item("suits", heading="suit"),
            Examples(lambda: [(number,) for number in [*range(1, 53), 0, 53]]),
        ),
    ],
}

ASSIGNMENTS = {name: Assignment(rows) for name, rows in TABLE.items()}
#: What a file may define, by name.
DEFINITIONS = {
    definition.name: definition
    for assignment in ASSIGNMENTS.values()
    for definition in assignment.definitions
}
OPERATIONS = [row for rows in TABLE.values() for row in rows if isinstance(row, Operation)]
SCRIPT_ITEMS = [row for rows in TABLE.values() for row in rows if isinstance(row, ScriptItem)]


def operation_at(place: int) -> Operation:
    """Return an operation by its index. ``pickle`` cannot copy the lambdas of its clauses."""
    return OPERATIONS[place]


copyreg.pickle(Operation, lambda operation: (operation_at, (OPERATIONS.index(operation),)))
