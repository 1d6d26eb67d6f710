"""The catalogue of known mistakes, each as a variant of the rules that can be played."""

from dataclasses import dataclass
from enum import IntEnum, auto

from crabcards.contracts import WHEN_BUILT, invariant


class Part(IntEnum):
    """Part 1 is classic Combat, and part 2 is Recursive Combat. A part prints as its number."""

    ONE = 1
    TWO = 2


class Deviation(IntEnum):
    """One way to play otherwise than the plain rules say. ``CATALOGUE`` puts each into words."""

    # These two change no right answer, but they change what a mistake leads to.
    SHORTCUT = auto()  # Player 1 wins a sub-game at once by holding its highest card.
    STOPS_CLASSIC = auto()  # A repetition ends a game of part 1 too.

    SCORES_1 = auto()
    SCORES_2 = auto()
    SCORES_FROM_TOP = auto()
    WEIGHTS_FROM_0 = auto()
    LOSER_FIRST = auto()
    PLAYER_1_FIRST = auto()
    AS_TEXT = auto()
    NO_SUB_GAMES = auto()
    OUTER_SHORTCUT = auto()
    NEEDS_MORE = auto()
    NEEDS_MORE_INSIDE = auto()
    HIGHER_FIRST = auto()
    WHOLE_DECK = auto()
    SHORTCUT_FOR_2 = auto()
    NO_HISTORY = auto()
    SHARED_HISTORY = auto()
    EITHER_DECK = auto()
    ANY_DECK = auto()
    UNORDERED = auto()
    DECK_1_ONLY = auto()
    DECK_2_ONLY = auto()
    SCORES_AS_KEYS = auto()
    ROUND_ONLY = auto()
    REPETITION_TO_2 = auto()


@dataclass(frozen=True)
class RoundCap:
    """A deviation in which player 1 is given any game that is not over after so many rounds."""

    rounds: int
    spares_outermost: bool = False


#: A way to play: the rules with these deviations.
Variant = frozenset[Deviation | RoundCap]
RULES: Variant = frozenset()
WITH_SHORTCUT: Variant = frozenset({Deviation.SHORTCUT})

_HARMLESS_IN = {Part.ONE: Deviation.STOPS_CLASSIC, Part.TWO: Deviation.SHORTCUT}


@invariant(
    lambda self: (
        len(self.deviations) > 0 and set(self.deviations).isdisjoint(_HARMLESS_IN.values())
    ),
    "There is a deviation, and none is harmless",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Mistake:
    """What a solver does, the rule that this breaks, and the ways in which it can be written."""

    title: str
    rule: str
    #: Each of these alone is one way to make the mistake.
    deviations: tuple[Deviation | RoundCap, ...]
    parts: tuple[Part, ...] = (Part.TWO,)

    def variants(self, part: Part) -> list[Variant]:
        """Return each way to make this mistake in a part, without and with a harmless deviation."""
        if part not in self.parts:
            return []
        variants: list[Variant] = []
        for deviation in self.deviations:
            # The shortcut changes no score under a cap, and without it such games take too long.
            if isinstance(deviation, Deviation):
                variants.append(frozenset({deviation}))
            variants.append(frozenset({deviation, _HARMLESS_IN[part]}))
        return variants


_BOTH = (Part.ONE, Part.TWO)
_SCORE = "The winner's bottom card counts once, the next one twice, and so on."
_UNDER = "The winner of a round puts their own card under their deck first, then the loser's."
_RECURSE = (
    "A sub-game decides a round if each player has as many cards left as the value drawn, or more."
)
_REPEAT = (
    "Player 1 wins a game if this same game has had both of these decks before, in this order."
)
_HIGHEST = "The highest card settles only a sub-game, and only if player 1 holds it."
_ROUND_NUMBERS = 100, 200, 300, 500, 1000
# A loop may play one round more or fewer than its limit says. That shows in the outermost game.
_CAPS = (
    *(RoundCap(rounds + error) for rounds in _ROUND_NUMBERS for error in (0, 1, -1)),
    *(RoundCap(rounds, spares_outermost=True) for rounds in _ROUND_NUMBERS),
)
GIVES_UP = Mistake(
    "A game is given up after a fixed number of rounds",
    "Only a repetition shows that a game is endless, however many rounds it has taken.",
    _CAPS,
)
CATALOGUE = [
    Mistake(
        "The same player's deck is always scored",
        "The deck that is scored is the winner's.",
        (Deviation.SCORES_1, Deviation.SCORES_2),
        _BOTH,
    ),
    Mistake("The score is counted from the top", _SCORE, (Deviation.SCORES_FROM_TOP,), _BOTH),
    Mistake("The weights of the score start at 0", _SCORE, (Deviation.WEIGHTS_FROM_0,), _BOTH),
    Mistake("The loser's card goes under first", _UNDER, (Deviation.LOSER_FIRST,), _BOTH),
    Mistake("Player 1's card always goes under first", _UNDER, (Deviation.PLAYER_1_FIRST,), _BOTH),
    Mistake(
        "Cards are compared as text",
        "Cards are numbers, so 10 beats 9.",
        (Deviation.AS_TEXT,),
        _BOTH,
    ),
    Mistake("No sub-game is ever played", _RECURSE, (Deviation.NO_SUB_GAMES,)),
    Mistake("A sub-game needs more cards than the value drawn", _RECURSE, (Deviation.NEEDS_MORE,)),
    Mistake(
        "Inside a sub-game, a further one needs more cards than the value drawn",
        _RECURSE,
        (Deviation.NEEDS_MORE_INSIDE,),
    ),
    Mistake(
        "The sub-game gets the whole remaining deck",
        "A sub-game gets only as many cards of each deck as the value that its player drew.",
        (Deviation.WHOLE_DECK,),
    ),
    Mistake("The higher card goes under first after a sub-game", _UNDER, (Deviation.HIGHER_FIRST,)),
    Mistake(
        "The highest-card shortcut ends the outermost game too",
        _HIGHEST,
        (Deviation.OUTER_SHORTCUT,),
    ),
    Mistake(
        "The highest card decides a sub-game for player 2 as well",
        _HIGHEST,
        (Deviation.SHORTCUT_FOR_2,),
    ),
    Mistake("Repetition is not checked", _REPEAT, (Deviation.NO_HISTORY,)),
    Mistake("One history is shared by all games", _REPEAT, (Deviation.SHARED_HISTORY,)),
    Mistake(
        "Either deck seen before counts as a repetition",
        _REPEAT,
        (Deviation.EITHER_DECK, Deviation.ANY_DECK),
    ),
    Mistake("The history ignores the order of the cards", _REPEAT, (Deviation.UNORDERED,)),
    Mistake(
        "The history holds only one player's deck",
        _REPEAT,
        (Deviation.DECK_1_ONLY, Deviation.DECK_2_ONLY),
    ),
    Mistake("The history holds the decks' scores", _REPEAT, (Deviation.SCORES_AS_KEYS,)),
    Mistake("A repetition wins only the round", _REPEAT, (Deviation.ROUND_ONLY,)),
    Mistake("A repetition is player 2's win", _REPEAT, (Deviation.REPETITION_TO_2,)),
    GIVES_UP,
]
