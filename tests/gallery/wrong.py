"""Plausible mistakes, each as one change to ``right/plain.py`` or ``solvers/solver.py``."""

from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
PLAIN = HERE / "right/plain.py"
SOLVER = HERE / "solvers/solver.py"
NAMES = "Deck", "Split", "play_a_round", "play", "compute_score", "parse_lines", "Stack", "suit_of"


class Mistake(NamedTuple):
    #: The specified name that goes wrong, and the clause that should say so.
    name: str
    clause: str
    old: str
    new: str

    def source(self):
        """Give the plain solution with this mistake. Its other names are ours, to save time."""
        # Our Deck would refuse a doubled card before the checker saw it.
        kept = {self.name, *(["Deck", "Split"] if self.name == "play_a_round" else [])}
        others = sorted(set(NAMES) - kept)
        return f"{changed(PLAIN, self.old, self.new)}\nfrom crabcards import {', '.join(others)}\n"


def changed(file, old, new):
    source = file.read_text(encoding="utf-8")
    assert source.count(old) == 1, old
    return source.replace(old, new)


_FIRST = "The winner's card goes under first"
_SCORE = "The sum of the prefix sums"
_DRAWN = "The drawn cards were on top of those that are left"
_WHILE = "while len(split.deck1) > 0 and len(split.deck2) > 0:"
_RED_PILE = "The red pile is the red pairs, the last on top"

MISTAKES = {
    "deck sorts its cards": Mistake(
        "Deck",
        "Holds the given cards in order",
        "self.cards = list(cards)",
        "self.cards = sorted(cards)",
    ),
    "deck refuses card 0": Mistake(
        "Deck",
        "Raises nothing on valid input",
        "self.cards = list(cards)",
        "assert all(cards); self.cards = list(cards)",
    ),
    "slice is a list": Mistake(
        "Deck", "Returns the specified type", "Deck(self.cards[index])", "self.cards[index]"
    ),
    "decks add upside down": Mistake(
        "Deck",
        "The left deck is on top",
        "Deck(self.cards + other.cards)",
        "Deck(other.cards + self.cards)",
    ),
    "adding grows the left deck": Mistake(
        "Deck",
        "Nothing else changes",
        "return Deck(self.cards + other.cards)",
        "self.cards += other.cards; return self",
    ),
    "equality ignores order": Mistake(
        "Deck", "Equal by cards and order", "self.cards == other.cards", "set(self) == set(other)"
    ),
    "split swaps the decks": Mistake(
        "Split", "Each player holds the given deck", "= deck1, deck2", "= deck2, deck1"
    ),
    "lower card wins": Mistake("play_a_round", "The higher card wins", "if a > b:", "if a < b:"),
    "cards compared as text": Mistake(
        "play_a_round", "The higher card wins", "if a > b:", "if str(a) > str(b):"
    ),
    "player 1's card always first": Mistake(
        "play_a_round", _FIRST, "theirs += [b, a]", "theirs += [a, b]"
    ),
    "won cards go on top": Mistake(
        "play_a_round",
        "Only the prefix and the suffix of the deck 1 change",
        "mine += [a, b]",
        "mine[:0] = [a, b]",
    ),
    "loser's card vanishes": Mistake(
        "play_a_round", "Either lost or won two cards", "mine += [a, b]", "mine += [a]"
    ),
    "winner's card doubled": Mistake(
        "play_a_round", "Unique cards", "mine += [a, b]", "mine += [a, a]"
    ),
    "game stops a card early": Mistake(
        "play",
        "One player has all the cards",
        _WHILE,
        "while min(len(split.deck1), len(split.deck2)) > 1:",
    ),
    "game gives up after 100 rounds": Mistake(
        "play",
        "One player has all the cards",
        _WHILE,
        "for _ in range(100):\n        if not (split.deck1 and split.deck2):\n            break",
    ),
    "winner's deck comes out sorted": Mistake(
        "play",
        "Ends as the reference does",
        "    return split\n",
        "    return Split(*(Deck(sorted(d)[::-1]) for d in (split.deck1, split.deck2)))\n",
    ),
    "game gives up after 10,000 rounds": Mistake(
        "play",
        "One player has all the cards",
        _WHILE,
        "for _ in range(10_000):\n        if not (split.deck1 and split.deck2):\n            break",
    ),
    "game recurses once a round": Mistake(
        "play",
        "Raises nothing on valid input",
        "split = play_a_round(split)",
        "return play(play_a_round(split))",
    ),
    "game remembers only deck 2": Mistake(
        "play",
        "One player has all the cards",
        _WHILE,
        f"seen = []\n    {_WHILE[:-1]} and list(split.deck2) not in seen:\n"
        "        seen.append(list(split.deck2))",
    ),
    "equality compares the ends": Mistake(
        "Deck",
        "Equal by cards and order",
        "self.cards == other.cards",
        "(len(self), self.cards[:1], self.cards[-1:]) == (len(other), "
        "other.cards[:1], other.cards[-1:])",
    ),
    "equality by identity": Mistake(
        "Deck",
        "Equal by cards and order",
        "self.cards == other.cards",
        "list(map(id, self)) == list(map(id, other))",
    ),
    "every negative index is the last": Mistake(
        "Deck",
        "The card or cards at the index",
        "return self.cards[index]",
        "return self.cards[max(-1, index)]",
    ),
    "score remembers earlier decks": Mistake(
        "compute_score",
        _SCORE,
        "(deck):\n    return sum((len(deck) - place) * card for place, card in enumerate(deck))",
        "(deck, terms=[]):\n    terms += [(len(deck) - at) * card for at, card in "
        "enumerate(deck)]\n    return sum(terms)",
    ),
    "score counts from the top": Mistake(
        "compute_score", _SCORE, "(len(deck) - place)", "(place + 1)"
    ),
    "score weights start at 0": Mistake(
        "compute_score", _SCORE, "(len(deck) - place)", "(len(deck) - place - 1)"
    ),
    "score has only ten weights": Mistake(
        "compute_score", _SCORE, "(len(deck) - place)", "min(10, len(deck) - place)"
    ),
    "parser reads one digit": Mistake(
        "parse_lines",
        "Deck 1 spells out the lines under its heading",
        "first = [int(line)",
        "first = [int(line[0])",
    ),
    "parser keeps strings": Mistake(
        "parse_lines",
        "Deck 2 spells out the lines under its heading",
        "second = [int(line)",
        "second = [line",
    ),
    "parser needs the blank line": Mistake(
        "parse_lines",
        "Deck 1 spells out the lines under its heading",
        "lines[1:middle]",
        "lines[1 : middle - 1]",
    ),
    "colour from the second character": Mistake(
        "Stack", "The red/black law", "card[-1] in", "card[1] in"
    ),
    "pairs go under the pile": Mistake("Stack", _RED_PILE, "red = pair + red", "red = red + pair"),
    "deal keeps the cards": Mistake(
        "Stack",
        "No card is left",
        "        red, black = Stack([]), Stack([])\n",
        "        red, black, self = Stack([]), Stack([]), Stack(self.pile)\n",
    ),
    "both piles are one object": Mistake(
        "Stack", "Two new stacks", "red, black = Stack([]), Stack([])", "red = black = Stack([])"
    ),
    "odd stacks are dealt": Mistake(
        "Stack", "An even number of cards", 'len(self.pile) % 2 == 0, "odd', 'True, "odd'
    ),
    "draw leaves the cards": Mistake(
        "Stack", _DRAWN, "drawn, self.pile = self.pile[:n], self.pile[n:]", "drawn = self.pile[:n]"
    ),
    "draw refuses the last card": Mistake(
        "Stack", "Raises nothing on valid input", "n <= len(self.pile)", "n < len(self.pile)"
    ),
    "draw empties before it refuses": Mistake(
        "Stack",
        "Nothing else changes",
        "assert n <= len(self.pile),",
        "assert n <= len(self.pile) or self.pile.clear(),",
    ),
    "wrong message": Mistake(
        "Stack", "No more cards than the stack has", '"invalid number of cards"', '"too many cards"'
    ),
    "duplicates pass": Mistake("Stack", "Unique cards", "len(set(cards)) == len(cards)", "True"),
    "any iterable passes": Mistake(
        "Stack", "A list or a tuple", "isinstance(cards, (list, tuple))", "True"
    ),
    "adding changes the left stack": Mistake(
        "Stack",
        "The operands are unchanged",
        "return Stack(self.pile + other.pile)",
        "self.pile = Stack(self.pile + other.pile).pile; return Stack(self.pile)",
    ),
    "length is remembered": Mistake(
        "Stack",
        "Counts each card once",
        "        self.pile = list(cards)\n\n    def __len__(self):\n        return len(self.pile)",
        "        self.pile, self.n = list(cards), len(cards)\n    def __len__(self): return self.n",
    ),
    "repr shows a tuple": Mistake(
        "Stack",
        "Builds an equal stack from a list",
        "Stack({self.pile})",
        "Stack({tuple(self.pile)})",
    ),
    "str has commas": Mistake(
        "Stack", "The cards from the top, with one space between them", '" ".join', '", ".join'
    ),
    "14 is a club": Mistake("suit_of", "1 to 13 are clubs", "number <= 13", "number <= 14"),
    "hearts and spades swapped": Mistake(
        "suit_of",
        "27 to 39 are hearts",
        '"hearts" if number <= 39 else "spades"',
        '"spades" if number <= 39 else "hearts"',
    ),
}

_SUB_GAME = "game(one[:a], two[:b], True) == 1"
_SUB_GAME_RULE = (
    "recurses = recursive and len(one) >= a and len(two) >= b\n"
    "        first_wins = game(one[:a], two[:b], True)"
)
_STATE = "(tuple(one), tuple(two))"
_TRICK = "[a, b] if first_wins else [b, a]"
_WINNING = "one if game(one, two, part == 2) == 1 else two"
_REPEATS = "if recursive and state in seen:\n            return 1"
#: Each mistake of the catalogue, written into the solver as somebody might.
SOLVER_MISTAKES = {
    "The same player's deck is always scored": (_WINNING, "game(one, two, part == 2) and one"),
    "The score is counted from the top": ("reversed(winning)", "winning"),
    "The weights of the score start at 0": (", start=1", ""),
    "The loser's card goes under first": (_TRICK, "[b, a] if first_wins else [a, b]"),
    "Player 1's card always goes under first": (_TRICK, "[a, b]"),
    "Cards are compared as text": ("else a > b", "else str(a) > str(b)"),
    "No sub-game is ever played": ("recurses = recursive", "recurses = False"),
    "A sub-game needs more cards than the value drawn": (
        ">= a and len(two) >= b",
        "> a and len(two) > b",
    ),
    "Inside a sub-game, a further one needs more cards than the value drawn": (
        _SUB_GAME_RULE,
        "recurses = recursive and min(len(one) - a, len(two) - b) >= (recursive == 'inside')\n"
        "        first_wins = game(one[:a], two[:b], 'inside')",
    ),
    "The sub-game gets the whole remaining deck": ("one[:a], two[:b]", "one[:], two[:]"),
    "The higher card goes under first after a sub-game": (_TRICK, "sorted([a, b])[::-1]"),
    "The highest-card shortcut ends the outermost game too": (
        "    seen = set()",
        "    seen = set()\n    if recursive and max(one) > max(two):\n        return 1",
    ),
    "The highest card decides a sub-game for player 2 as well": (
        _SUB_GAME,
        "max(one[:a]) > max(two[:b])",
    ),
    "Repetition is not checked": ("recursive and state in seen", "False"),
    "One history is shared by all games": (
        "recursive):\n    seen = set()",
        "recursive, shared=set()):\n    seen = shared if recursive else set()",
    ),
    "Either deck seen before counts as a repetition": (
        "state in seen:\n            return 1\n        seen.add(state)",
        "seen & set(enumerate(state)):\n            return 1\n"
        "        seen |= set(enumerate(state))",
    ),
    "The history ignores the order of the cards": (_STATE, "(frozenset(one), frozenset(two))"),
    "The history holds only one player's deck": (_STATE, "tuple(one)"),
    "The history holds the decks' scores": (
        _STATE,
        "tuple(sum(i * c for i, c in enumerate(deck[::-1], 1)) for deck in (one, two))",
    ),
    "A repetition wins only the round": (
        _REPEATS,
        "if recursive and state in seen:\n            one += one.pop(0), two.pop(0)\n"
        "            continue",
    ),
    "A repetition is player 2's win": (_REPEATS, _REPEATS[:-1] + "2"),
    "A game is given up after a fixed number of rounds": (
        "recursive and state in seen",
        "recursive and (state in seen or len(seen) > 200)",
    ),
}
