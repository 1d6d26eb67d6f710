"""For each precondition, calls that it must refuse, as Python source.

It uses no ``assert``, so that it runs under ``python -O`` too.
"""

from collections import deque
from random import Random

import numpy
from icontract import ensure, invariant

import crabcards
import crabcards.testing
from tests.contracts.calling import resolve
from tests.contracts.package import DEFINED


# The library's own postconditions are gone under ``python -O``. This one stays.
@ensure(lambda result: result > 0, enabled=True)
def _positive(number):
    return number


@invariant(lambda self: self.size() > 0, enabled=True)
class _Box:
    def size(self):
        return 1


def _game(function):
    return {
        "A split": [f"{function}(([1], [2]))"],
        "Not game over for player 1": [f"{function}(split([], [1]))"],
        "Not game over for player 2": [f"{function}(split([1], []))"],
    }


def _limited(function):
    return _game(function) | {
        "An integer limit": [
            f"{function}(game, max_rounds={limit})" for limit in (1e6, None, True)
        ],
        "No negative limit": [f"{function}(game, max_rounds=-1)"],
    }


def _sized(function):
    return {"Sizes in order": [f"{function}(min_size=5, max_size=4)", f"{function}(min_size=-1)"]}


_DEAL = "Distinct cards, none negative"
_BOTH = "Both players have a card"
PRECONDITIONS = {
    "values_of": {
        "Neither of the names that icontract reserves": [
            "values_of(positive, [], {'_ARGS': 1})",
            "values_of(positive, [], {'_KWARGS': 1})",
        ]
    },
    "Rehearsal.holds": {
        "A result, if the clause names one, or it would seem to refuse everything": [
            "Rehearsal(positive, [1], {}).holds(postconditions(positive)[0])"
        ]
    },
    "Rehearsal.running": {"A method has its instance": ["Rehearsal(Box.size, [], {}).running()"]},
    "Rehearsal._stand_in": {
        "A body, and no wrapper": ["Rehearsal(suit_of, [1], {})._stand_in(suit_of, 1)"]
    },
    "Deck.__init__": {
        "A sequence of cards": [
            f"Deck({cards})"
            for cards in [
                "''",
                "'12'",
                "b'12'",
                "{1}",
                "{0: 1}",
                "iter([1])",
                "3",
                "numpy.array(3)",
            ]
        ],
        "Integer cards": [
            f"Deck([{card}])" for card in ["True", "1.0", "'1'", "[1]", "numpy.True_"]
        ],
        "No negative cards": ["Deck([1, -1])"],
        "Unique cards": ["Deck([1, 2, 1])"],
    },
    "Deck.__add__": {
        "Adds a deck": ["Deck([1]) + [2]"],
        "Unique cards after the addition": ["Deck([1, 2]) + Deck([2])"],
    },
    "Split.__init__": {
        "Two decks": ["Split([1], Deck([2]))", "Split(Deck([1]), [2])"],
        "No overlapping cards": ["split([1, 2], [2])"],
    },
    "play_a_round": _game("play_a_round"),
    "rounds": _game("rounds"),
    "play": _limited("play"),
    "play_recursive": _limited("play_recursive"),
    "deal_sub_game": {
        "Both players have a card": ["deal_sub_game(split([], [0]))"],
        "Both players have enough cards": [
            "deal_sub_game(split([2, 5], [1, 6]))",
            "deal_sub_game(split([1, 5], [2, 6]))",
        ],
    },
    "award_round": {
        "Both players have a card": ["award_round(split([1], []), 1)"],
        "Player 1 or player 2": ["award_round(game, 0)", "award_round(game, 3)"],
    },
    "compute_score": {"A deck": ["compute_score([1, 2])"]},
    "EndlessGameError.__init__": {
        "A count of rounds": ["EndlessGameError(endless, cycle, -1, 6)"],
        "The deal leads to the split": [
            "EndlessGameError(endless, cycle, 2, 6)",
            "EndlessGameError(split([2], [1]), split([2, 1], []), 2, 6)",
        ],
        "The split first comes back after one period": [
            *(f"EndlessGameError(endless, cycle, 3, {period})" for period in (0, 5, 12)),
            "EndlessGameError(game, game, 0, 100)",
        ],
        "No earlier split comes back": ["EndlessGameError(endless, cycle, 9, 6)"],
    },
    "parse_lines": {
        "A sequence of strings": [
            "parse_lines('Player 1:')",
            "parse_lines(['Player 1:', 1, 2, 3])",
        ],
        "More than three lines": ["parse_lines(['Player 1:', '1', 'Player 2:'])"],
        "Player 1 comes first": ["parse_lines(['', 'Player 1:', 'Player 2:', '1'])"],
        "Player 2 follows": ["parse_lines(['Player 1:', '1', '2', '3'])"],
        "Each line is a heading, a card or blank": [
            f"parse_lines(['Player 1:', {line!r}, 'Player 2:', '2'])"
            for line in ["01", "-1", " 1", "1\n", "x", "\N{ARABIC-INDIC DIGIT ONE}"]
        ],
        "No repeated heading": [
            f"parse_lines(['Player 1:', '1', 'Player 2:', 'Player {player}:'])" for player in "12"
        ],
    },
    "parse_split": {"A string": ["parse_split(b'Player 1:')"]},
    "read_split": {"A path": ["read_split(0)"]},
    "format_split": {
        "A split": ["format_split(Deck([1]))"],
        "Both players have a card": ["format_split(split([1], []))"],
        "At most 10,000 cards": ["format_split(split([0], range(1, 10_001)))"],
        "At most 100 digits a card": ["format_split(split([0], [10**100]))"],
    },
    "Stack.__init__": {
        "A list or a tuple": ["Stack('AS')", "Stack('')", "Stack({'AS'})", "Stack(stack)"],
        "Only the 52 cards": [
            f"Stack([{card!r}])" for card in ["as", "TH", "1S", "AS ", 5, ["AS"]]
        ],
        "Unique cards": ["Stack(['AS', 'KH', 'AS'])"],
    },
    "Stack.draw": {
        "An integer": ["stack.draw(True)", "stack.draw(1.0)", "stack.draw('1')"],
        "From none to a full deck": ["stack.draw(-1)", "stack.draw(53)"],
        "No more cards than the stack has": ["stack.draw(4)"],
    },
    "Stack.deal": {"An even number of cards": ["stack.deal()"]},
    "Stack.__add__": {
        "Adds a stack": ["stack + ['2C']"],
        "No shared cards": ["stack + stack", "stack + Stack(['2C', 'KH'])"],
    },
    "Stack.parse": {"A string": ["Stack.parse(['AS'])"]},
    "Stack.shuffled": {"A random.Random": ["stack.shuffled(7)"]},
    "suit_of": {
        "An integer": ["suit_of(True)", "suit_of(1.5)"],
        "From 1 to 52": ["suit_of(0)", "suit_of(53)"],
    },
    "count_suits": {
        "An integer": ["count_suits(1e3)"],
        "No negative number of deals": ["count_suits(-1)"],
        "A random.Random, if any": [
            "count_suits(1, 7)",
            "count_suits(1, numpy.random.RandomState())",
        ],
    },
    "suit_fairness": {
        "A count for each suit": ["suit_fairness({Suit.CLUBS: 1})", "suit_fairness(list(Suit))"],
        "Whole, non-negative counts": [
            f"suit_fairness(dict.fromkeys(Suit, {n}))" for n in (-1, 0.5)
        ],
    },
    "patterns_by_pile_size": {"From none to a full deck": ["patterns_by_pile_size(27)"]},
    "decks": _sized("decks") | {"Enough distinct cards": ["decks(max_size=5, max_card=3)"]},
    "splits": _sized("splits")
    | {
        "Enough distinct cards": ["splits(max_size=5, max_card=3)"],
        "Room for a card in each deck": ["splits(max_size=1)"],
    },
    "stacks": {
        "Sizes in order, up to 52": ["stacks(max_size=53)", "stacks(min_size=2, max_size=1)"]
    },
    "input_texts": _sized("input_texts") | {"A deal that can be read": ["input_texts(max_size=1)"]},
    "all_splits": {
        "No negative size": ["all_splits(-1)"],
        "No negative cards": ["all_splits(2, lowest=-1)"],
    },
    "game_length": _limited("game_length"),
    "clipped": {"No negative limit": ["clipped('a', -1)"]},
    "Clause.evaluate": {
        "A value that the condition names": ["preconditions(play)[0].evaluate({})"]
    },
    "invariants": {"A class": ["invariants(play)"]},
    "noting_checks": {"It has contracts": ["noting_checks(len)"]},
    "watched": {"A function to call": ["watched(3)"]},
    "events": {_BOTH: ["events(over, True)"]},
    "course": {_BOTH: ["course(over, True, 1)"], "At least one step": ["course(game, True, 0)"]},
    "Table.__init__": {"Games count from 1": ["Table(0, game)"]},
    "Table.move_to": {
        "No new cards": ["Table(1, game).move_to(endless)"],
        "The highest card never changes hands": ["Table(1, game).move_to(split([2, 3], [1, 4]))"],
    },
    "Referee.step": {"The game goes on": ["Referee(over, True).step()"]},
    "Passage.part": {"No negative place": ["Passage('').part(-1)"]},
    "Passage.below_title": {"No negative place": ["Passage('').below_title(-1)"]},
    "Passage.cells": {
        "A delimiter": ["Passage('1').cells(' ')"],
        "One line": ["Passage('1\\n').cells(',')"],
    },
    "words_in": {"One line": ["words_in(Passage('1\\n'))"]},
    "in_order": {"Two decks": ["in_order([[Passage('1')], []], 'two lines')"]},
    "_doubt_in_layout": {"Two decks": ["_doubt_in_layout([Passage('1')], [])"]},
    "_doubt_in_title": {"Two lines of cards or more": ["_doubt_in_title(Passage(''), [])"]},
    "_cut_at_spaces": {"A header": ["_cut_at_spaces([])"]},
    "Row.cell": {"No negative place": ["Row(1, ['1']).cell(-1)"]},
    "_has_another_reading": {"A row": ["_has_another_reading(Row(1, ['a']), [])"]},
    "_rows_of": {"A header": ["_rows_of(Passage(',,'))"]},
    "Card.__new__": {
        "One of the 52 names, such as 'AS' or '10H'": ["Card('as')", "Card('1S')"],
        "A string": ["Card(['AS'])"],
    },
}
# Those of the words and of the engine's inner steps, which wait for ICONTRACT_SLOW.
_PLAYER, _GOES_ON, _COUNT = "Player 1 or player 2", "Both have a card", "No negative count"
_GAME, _ENDED = "Game(((1, 3), (2, 4, 5)), True)", "Game(((1,), ()), True)"
SLOW_PRECONDITIONS = {
    "hand": {_PLAYER: ["hand(game, 0)"]},
    "top": {_PLAYER: ["top(game, 3)"], "That player has a card": ["top(over, 2)"]},
    "opponent": {_PLAYER: ["opponent(0)"]},
    "holder": {"A card in play": ["holder(game, 9)"]},
    "higher": {_BOTH: ["higher(over)"]},
    "trick": {_PLAYER: ["trick(game, 0)"], _BOTH: ["trick(over, 1)"]},
    "can_recurse": {_BOTH: ["can_recurse(over)"]},
    "favourite": {"There is a card": ["favourite(split([], []))"]},
    "turn_over": {
        _BOTH: ["turn_over(deque([1]), deque())"],
        "Two queues": ["turn_over(*[deque([1, 2])] * 2)"],
    },
    "after": {_COUNT: ["after(game, -1)"]},
    "Meter.__init__": {"No negative limit": ["Meter(-1)"]},
    "Meter.add": {"At least one round": ["Meter(1).add(0)"]},
    "Game.sub_deal": {_GOES_ON: [f"{_ENDED}.sub_deal()"]},
    "Game.sweep": {
        "At most a batch": [f"{_GAME}.sweep(0, None)"],
        _GOES_ON: [f"{_ENDED}.sweep(1, None)"],
        "No sub-game comes first": [f"{_GAME}.sweep(1, None)"],
    },
    "Game.award": {_GOES_ON: [f"{_ENDED}.award(True, None)"]},
    "Game._drop": {
        "At least one round": [f"{_GAME}._drop(0, None)"],
        "In time": [f"{_GAME}._drop(99, None)"],
    },
    "is_locked": {"Unique cards": ["is_locked([1], [1])"]},
    "is_decided": {"Recursive Combat": ["is_decided(Game(((1,), (2,)), False))"]},
    "advance": {
        "At least one round": [f"advance({_GAME}, 0, None)"],
        _GOES_ON: [f"advance({_ENDED}, 1, None)"],
    },
    "Game.__init__": {_DEAL: ["Game(((1,), (1,)), True)"]},
    "first_wins": {_DEAL: ["first_wins(((), (-1,)), None)"]},
    "finish": {_DEAL: ["finish(((1, 1), (2,)), True, None)"]},
    "skip": {
        _COUNT: ["skip(((1,), (2,)), True, -1, None)"],
        _DEAL: ["skip(((-1,), (2,)), True, 1, None)"],
    },
    "first_to_return": {"The kept position is back": [f"first_to_return({_GAME}, None)"]},
    "spellings": {"One of the 52": ["spellings('1S')"]},
    "pairs": {"An even number of cards": ["pairs(('AS',))"]},
    "pile": {"An even number of cards": ["pile(('AS',), frozenset())"]},
    "deal_pair": {"Two of the 52 cards": ["deal_pair(((), ()), ('AS', '1S'))"]},
    "quarter_counts": {"No negative number of deals": ["quarter_counts(rng, -1)"]},
    "chi_square_tail": {"A finite statistic": ["chi_square_tail(-1)"]},
}

_STACK_ERRORS = {"Stack.__init__": "invalid stack", "Stack.__add__": "invalid stack"}
_STACK_ERRORS |= {"Stack.draw": "invalid number of cards", "Stack.deal": "odd number of cards"}


def split(one, two):
    return crabcards.Split(crabcards.Deck(one), crabcards.Deck(two))


def refusal_of(source):
    """Give what ``source`` raises, and whether it left the stack at hand as it was."""
    cards = ["AS", "KH", "2D"]
    names = (
        {name: getattr(crabcards, name) for name in crabcards.__all__}
        | {each.name: resolve(*each[:2]) for each in DEFINED if each.in_library}
        | vars(crabcards.testing)
        | {
            "numpy": numpy,
            "positive": _positive,
            "Box": _Box,
            "split": split,
            "deque": deque,
            "rng": Random(0),
            "over": split([1], []),
            "stack": crabcards.Stack(cards),
            "game": split([1, 4], [2, 3]),
            "endless": split([1, 3, 5], [2, 4]),
            "cycle": split([5, 2], [1, 4, 3]),
        }
    )
    try:
        eval(source, names)
    except Exception as error:
        return error, list(names["stack"]) == cards
    return None, False


def complaint(name, label, source):
    """Say what is wrong with the refusal of ``source``, if anything is."""
    error, unchanged = refusal_of(source)
    if label.startswith("Adds a"):
        right = type(error) is TypeError and str(error).startswith(
            "unsupported operand type(s) for +: '"
        )
    elif name in _STACK_ERRORS:
        right = type(error) is AssertionError and str(error) == _STACK_ERRORS[name]
    else:
        right = isinstance(error, AssertionError) and f"\n{label}: " in str(error)
    return None if right and unchanged else f"{source} gave {error!r}"


CASES = [
    (name, label, source)
    for name, labels in (PRECONDITIONS | SLOW_PRECONDITIONS).items()
    for label, sources in labels.items()
    for source in sources
]

if __name__ == "__main__":
    always = [case for case in CASES if case[0] in PRECONDITIONS]
    print(*filter(None, (complaint(*case) for case in always)), f"{len(always)} tried", sep="\n")
