"""Changes to the shipped source that a proof must refuse, and harmless ones that it must not."""

from typing import NamedTuple


class Change(NamedTuple):
    #: The module, the goal that is run on the changed copy, and the text before and after.
    module: str
    goal: str
    old: str
    new: str
    #: Parts of the labels that must fail. With none, the proof must stand.
    fails: tuple[str, ...] = ()


def _branch(module, goal, line, test, then, *fails):
    """Put an ``if`` above ``line``."""
    indent = line[: len(line) - len(line.lstrip())]
    return Change(module, goal, line, f"{indent}if {test}:\n{indent}    {then}\n{line}", fails)


def _round(old, new, *fails):
    return Change("combat/steps", "play_a_round", old, new, fails)


def _stack(goal, old, new, *fails):
    return Change("cards/stack", f"Stack.{goal}", old, new, fails)


_REFUSED = "not in the subset"
_FIRST = "The winner's card goes under first"
_COMPARE = "    if card1 > card2:"
_FIRST_WINS = "return Split(Deck(rest1 + (card1, card2)), Deck(rest2))"
_STORE = '        object.__setattr__(self, "cards"'
_UNIQUE = '    @require(lambda cards: len(set(cards)) == len(cards), "Unique'
_FINAL = "    final = Split(Deck(one), Deck(two))"
_SCORING = """\
    score, weight = 0, len(deck.cards)
    for card in deck.cards:
        score += weight * card
        weight -= 1
"""
_HUGE = "10**9"

#: Each shows only on large inputs, and each is of a kind that could fool a careless prover.
TRICKS = {
    "a method of a tuple": _branch(
        "combat/steps",
        "play_a_round",
        _COMPARE,
        "rest1.count(1000) == 1",
        _FIRST_WINS,
        "higher card",
    ),
    "a bare except": _round(
        _COMPARE,
        "    try:\n        card2 -= sorted(rest1).count(1000)\n    except:\n        pass\n"
        f"{_COMPARE}",
        _REFUSED,
    ),
    "another decorator": _round(
        "def play_a_round(",
        "@(lambda f: __import__('functools').wraps(f)("
        "lambda split: split if len(split.deck1) > 60 else f(split)))\ndef play_a_round(",
        _REFUSED,
    ),
    "a constructor's guard": Change(
        "combat/deck",
        "Deck.__init__",
        _UNIQUE,
        f'    @require(lambda cards: len(cards) <= 60, "Few")\n{_UNIQUE}',
        ("Few",),
    ),
    "a guard of the function itself": Change(
        "combat/games", "play", "deck1.cards) > 0", "deck1.cards) % 61 > 0", ("Not game over",)
    ),
    "a callee's argument": _round("Deck(rest2))", "Deck(rest2[:60] + rest2[59:]))", "Distinct"),
    "the pairs": Change(
        "cards/words", "pairs", "zip(cards[::2],", "zip(cards[:60][::2],", ("equal lengths",)
    ),
    "a word that guards are written in": Change(
        "combat/words", "can_recurse", "< len(two)", "< len(two) < 60", ("Enough cards",)
    ),
    "a shadowed built-in": _round(
        "\n\n@ensure(", "\n\nlen = lambda x: min(60, x.__len__())\n@ensure(", _REFUSED
    ),
    "a method that changes what attributes mean": Change(
        "combat/deck",
        "play_a_round",
        "    @overload",
        "    def __getattribute__(self, name):\n"
        "        return object.__getattribute__(self, name)\n    @overload",
        (_REFUSED,),
    ),
    "a list that is shared": Change(
        "combat/engine",
        "first_wins",
        "            game = Game(sub_deal, True)",
        "            game.one.append(0)\n            game = Game(sub_deal, True)",
        (_REFUSED,),
    ),
    "a loop that stands still": Change(
        "combat/engine",
        "skip",
        "        advance(game, rounds -",
        f"        if rounds != {_HUGE}:\n            advance(game, rounds -",
        ("The loop ends",),
    ),
    "an error that is not due": _branch(
        "combat/meter",
        "Meter.add",
        "        if self.watcher",
        f"rounds == {_HUGE}",
        "raise RoundLimitError(0)",
        "Too many",
    ),
    "a fault with the slow clauses off": _branch(
        "combat/engine", "Game.award", "        if first_won:", "not SLOW", "first_won = 1", "SLOW"
    ),
    "a fault under -O": _branch(
        "combat/steps", "play_a_round", _COMPARE, "not __debug__", _FIRST_WINS, "__debug__"
    ),
    "a field that equality ignores": Change(
        "combat/deck",
        "play_a_round",
        "    deck2: Deck\n",
        "    deck2: Deck = __import__('dataclasses').field(compare=False)\n",
        (_REFUSED,),
    ),
    "equality that stops early": Change(
        "combat/deck",
        "Deck.__eq__",
        "return self.cards == other.cards",
        "return self.cards[:70] == other.cards[:70]",
        ("Equal to a deck",),
    ),
    "a queen of the wrong colour": Change(
        "cards/names",
        "What a card tells",
        "KNOWN = RED | BLACK",
        "RED, BLACK = RED - {'QH'}, BLACK | {'QH'}\nKNOWN = RED | BLACK",
        ("QH",),
    ),
    "an error with the wrong period": Change(
        "combat/games",
        "play",
        "final, lead_in, period)",
        "final, lead_in, min(period, 500))",
        ("with that period",),
    ),
    "a limit that is not the caller's": Change(
        "combat/games",
        "play",
        "False, Meter(max_rounds)",
        "False, Meter(min(max_rounds, 5000))",
        ("The caller's limit",),
    ),
    "an engine that gives up on large deals": _branch(
        "combat/engine",
        "finish",
        "    while not game.has_ended():",
        "len(deal[1]) > 70",
        "meter.add(max(1, meter.limit + 1))",
        "A classic game is too long",
    ),
    "a tool that rebinds a name": Change(
        "cli/combat",
        "What is proved is what ships",
        "\n\n\n@",
        "\nfrom crabcards.combat import engine\nengine.BATCH = 0\n\n\n@",
        ("changes engine.BATCH",),
    ),
    "a clause that is on without its snapshot": Change(
        "combat/meter",
        "What is proved is what ships",
        '"The limit stays", enabled=SLOW)',
        '"The limit stays")',
        ("snapshots of Meter.add",),
    ),
    "a callback that the library sets": Change(
        "combat/meter",
        "What is proved is what ships",
        "default=None)\n",
        "default=None)\n_token = _watcher.set(print)\n",
        ("_watcher is set",),
    ),
    "another default": Change(
        "combat/games",
        "What is proved is what users call",
        "recursive: bool = False",
        "recursive: bool = True",
        ("game_length has the signature",),
    ),
    "a function that hides the proved one": Change(
        "__init__",
        "What is proved is what users call",
        "        return globals()[name]",
        "        def suit_of(number): ...\n"
        "        return suit_of if name == 'suit_of' else globals()[name]",
        ("crabcards.suit_of is not the function",),
    ),
    "ranks with swapped names": Change(
        "cards/card",
        "What a card tells",
        "JACK = 11\n    QUEEN = 12",
        "QUEEN = 11\n    JACK = 12",
        ("JH tells",),
    ),
    "a table that is no plain one": Change(
        "cards/card",
        "What a card tells",
        "_RANK_OF = dict(",
        "_RANK_OF = type('Table', (dict,), {})(",
        ("Card.rank may do more than read",),
    ),
    "a local that a hint names": Change(
        "combat/steps",
        "compute_score",
        _SCORING,
        _SCORING.replace("weight", "place"),
        ("the proof does not fit the code", "weight"),
    ),
}

# For each place, a branch on one huge card: what it does if it is wrong, and if it is harmless.
_PLACES = {
    "a round": (
        ("combat/steps", "play_a_round", _COMPARE, f"split.deck1.cards[0] == {_HUGE}"),
        (_FIRST_WINS, "The higher card wins"),
        "rest1 = rest1[:1] + rest1[1:]",
    ),
    "the score": (
        ("combat/steps", "compute_score", "        weight -= 1", f"card == {_HUGE}"),
        ("score += 1", "The prefix sums"),
        f"score += card - {_HUGE}",
    ),
    "a constructor": (
        ("combat/deck", "Deck.__init__", _STORE, f"{_HUGE} in cards"),
        ("cards = cards[1:]", "Holds the given cards"),
        "cards = tuple(cards)",
    ),
    "the reference": (
        (
            "combat/reference",
            "Referee.step",
            "            self.table = self.waiting.pop()",
            f"{_HUGE} in before.deck2.cards",
        ),
        ("winner = 1", "is_kept"),
        "winner = 2 if len(before.deck1) == 0 else 1",
    ),
    "the engine": (
        ("combat/engine", "Game.sweep", "            if card1 > card2:", f"card1 == {_HUGE}"),
        ("card1 += 1", "A round of the engine"),
        f"card1 = {_HUGE}",
    ),
    "play": (
        ("combat/games", "play", _FINAL, f"{_HUGE} in one"),
        ("one = one[1:] + one[:1]", "Ends as the reference does"),
        "two = two + ()",
    ),
}
WRONG_BRANCHES = {name: _branch(*place, *wrong) for name, (place, wrong, _) in _PLACES.items()}
HARMLESS_BRANCHES = {name: _branch(*place, fine) for name, (place, _, fine) in _PLACES.items()}

_DRAWN = "The drawn cards were on top"
#: Plain slips, so that the clauses of the specified functions and each fact are seen to fail.
SLIPS = [
    _round("card1 > card2", "card1 < card2", "The higher card wins"),
    _round("(card2, card1)", "(card1, card2)", _FIRST),
    _round("(card1, card2)", "(card1, card1)", "No new cards", "Distinct"),
    _round("(card1, card2)", "(card1, 0 - card2)", "none negative"),
    _round("Deck(rest2))", "Deck(rest2 + (card2,)))", "Two decks", "Either lost or won"),
    _round("rest1 + (card1, card2)", "(card1, card2) + rest1", "suffix of the deck 1"),
    _round("rest2 + (card2, card1)", "(card2, card1) + rest2", "suffix of the deck 2"),
    _round("deck1.cards[0], split", "deck1.cards[1], split", "The index is in range"),
    _round(
        "lambda split, result: pool(result) ==", "lambda split, result: pool(result) !=", "No new"
    ),
    Change("combat/steps", "award_round", "winner == 1", "winner == 2", (_FIRST, "The loser")),
    Change("combat/steps", "deal_sub_game", "two[1 : two[0] + 1]", "two[1:]", ("As many",)),
    Change(
        "combat/steps", "compute_score", "return score", "return -score", ("No negative", "The sum")
    ),
    Change(
        "combat/deck",
        "Deck.__add__",
        "self.cards + other.cards",
        "other.cards + self.cards",
        ("The left", "The right"),
    ),
    _stack("draw", "self._cards[n:]", "self._cards[n + 1 :]", _DRAWN),
    _stack("draw", "return Stack(drawn)", "return self", "A new stack", "Draws n cards"),
    _stack("draw", "Stack(drawn)", "Stack(drawn + drawn)", "Distinct"),
    _stack("__add__", "self._cards + other._cards", "other._cards + self._cards", "on top of"),
    _stack(
        "__add__",
        "return Stack(self._cards + other._cards)",
        "self._cards += other._cards; return self",
        "are unchanged",
        "A new stack",
    ),
    _stack("deal", "first in RED and second in RED", "first in RED", "The red/black law"),
    _stack(
        "deal",
        "Stack(piles[0]), Stack(piles[1])",
        "Stack(piles[1]), Stack(piles[0])",
        "The red pile",
        "The black pile",
    ),
    _stack(
        "deal",
        "self._cards = ()\n        return Stack(piles[0]),",
        "return self,",
        "No card is left",
        "Two new stacks",
    ),
    Change(
        "cards/suits",
        "suit_of",
        "(number - 1) //",
        "(12 if number == 14 else number - 1) //",
        ("1 to 13", "14 to 26"),
    ),
    Change("combat/engine", "Game.sweep", "size - 2 if", "size - 3 if", ("A round of the engine",)),
    Change(
        "combat/engine",
        "is_decided",
        "max(game.one) > max",
        "max(game.one) != max",
        ("winner is known",),
    ),
    Change("combat/engine", "is_locked", "len(odd) - 1:", "len(odd) - 2:", ("Only in a locked",)),
    Change(
        "combat/engine", "Game._drop", "= 2 * (self.rounds +", "= 1 * (self.rounds +", ("A game",)
    ),
    Change(
        "combat/engine", "first_to_return", "high = low + stride", "high = low", ("The high end",)
    ),
    Change(
        "combat/engine",
        "first_wins",
        "award(first_won,",
        "award(first_won or len(waiting) > 60,",
        ("The winner",),
    ),
    Change(
        "combat/games", "game_length", "return lead_in + period", "return lead_in", ("As long as",)
    ),
    Change("combat/games", "play_recursive", "period > 0", "period > 60", ("Only a repetition",)),
]
