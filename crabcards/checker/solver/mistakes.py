"""The catalogue of known mistakes, each as a variant of the rules that can be played."""

from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any

from icontract import ensure, invariant, require

from crabcards.combat.words import Position
from crabcards.contracts import WHEN_BUILT

# A solver without any shortcut plays this many rounds in a moment.
MAX_ROUNDS = 10_000


class Slip(IntEnum):
    """One departure from the plain rules."""

    # These two change no right answer, but they change what a mistake leads to.
    SHORTCUT = auto()
    STOPS_CLASSIC = auto()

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
    ROUND_ONLY = auto()
    REPETITION_TO_2 = auto()


Variant = frozenset[Slip]
RULES: Variant = frozenset()


@invariant(
    lambda self: self.rule.endswith(".") and len(self.slips) > 0,
    "A rule and a slip",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Mistake:
    """What a solver does, the rule that this breaks, and the ways in which it can be written."""

    title: str
    rule: str
    slips: tuple[Slip, ...]
    parts: tuple[int, ...] = (2,)

    @ensure(lambda self, part, result: bool(result) == (part in self.parts), "In its own parts")
    def variants(self, part: int) -> list[Variant]:
        """Give each way to make this mistake in that part."""
        harmless = Slip.SHORTCUT if part == 2 else Slip.STOPS_CLASSIC
        ways = [frozenset({slip, *more}) for slip in self.slips for more in ([], [harmless])]
        return ways if part in self.parts else []


_SCORE = "The winner's bottom card counts once, the next one twice, and so on."
_UNDER = "The winner of a round puts their own card under their deck first, then the loser's."
_RECURSE = (
    "A sub-game decides a round if each player has as many cards left as the value drawn, or more."
)
_REPEAT = (
    "Player 1 wins a game if this same game has had both of these decks before, in this order."
)
_HIGHEST = "The highest card settles only a sub-game, and only if player 1 holds it."
CATALOGUE = [
    Mistake(
        "The same player's deck is always scored",
        "The deck that is scored is the winner's.",
        (Slip.SCORES_1, Slip.SCORES_2),
        (1, 2),
    ),
    Mistake("The score is counted from the top", _SCORE, (Slip.SCORES_FROM_TOP,), (1, 2)),
    Mistake("The weights of the score start at 0", _SCORE, (Slip.WEIGHTS_FROM_0,), (1, 2)),
    Mistake("The loser's card goes under first", _UNDER, (Slip.LOSER_FIRST,), (1, 2)),
    Mistake("Player 1's card always goes under first", _UNDER, (Slip.PLAYER_1_FIRST,), (1, 2)),
    Mistake(
        "Cards are compared as text", "Cards are numbers, so 10 beats 9.", (Slip.AS_TEXT,), (1, 2)
    ),
    Mistake("No sub-game is ever played", _RECURSE, (Slip.NO_SUB_GAMES,)),
    Mistake("A sub-game needs more cards than the value drawn", _RECURSE, (Slip.NEEDS_MORE,)),
    Mistake(
        "The sub-game gets the whole remaining deck",
        "A sub-game gets only as many cards of each deck as the value that its player drew.",
        (Slip.WHOLE_DECK,),
    ),
    Mistake("The higher card goes under first after a sub-game", _UNDER, (Slip.HIGHER_FIRST,)),
    Mistake(
        "The highest-card shortcut ends the outermost game too", _HIGHEST, (Slip.OUTER_SHORTCUT,)
    ),
    Mistake(
        "The highest card decides a sub-game for player 2 as well", _HIGHEST, (Slip.SHORTCUT_FOR_2,)
    ),
    Mistake("Repetition is not checked", _REPEAT, (Slip.NO_HISTORY,)),
    Mistake("One history is shared by all games", _REPEAT, (Slip.SHARED_HISTORY,)),
    Mistake(
        "Either deck seen before counts as a repetition", _REPEAT, (Slip.EITHER_DECK, Slip.ANY_DECK)
    ),
    Mistake("The history ignores the order of the cards", _REPEAT, (Slip.UNORDERED,)),
    Mistake(
        "The history holds only one player's deck", _REPEAT, (Slip.DECK_1_ONLY, Slip.DECK_2_ONLY)
    ),
    Mistake("A repetition wins only the round", _REPEAT, (Slip.ROUND_ONLY,)),
    Mistake("A repetition is player 2's win", _REPEAT, (Slip.REPETITION_TO_2,)),
]

# What a history remembers of a position. It repeats if any one of these was seen before.
_KEYS: dict[Slip | None, Any] = {
    None: lambda one, two: [(tuple(one), tuple(two))],
    Slip.EITHER_DECK: lambda one, two: [(1, tuple(one)), (2, tuple(two))],
    Slip.ANY_DECK: lambda one, two: [tuple(one), tuple(two)],
    Slip.UNORDERED: lambda one, two: [frozenset(one)],
    Slip.DECK_1_ONLY: lambda one, two: [tuple(one)],
    Slip.DECK_2_ONLY: lambda one, two: [tuple(two)],
}

#: The round of each game in progress, its decks, and what happens there, as words and numbers.
Event = tuple[tuple[int, ...], Position, str, tuple[object, ...]]


@invariant(
    lambda self: self.score is None or self.score >= 0, "No negative score", check_on=WHEN_BUILT
)
@dataclass(frozen=True)
class Playing:
    """How a variant plays a deal."""

    #: None if the game does not end, or not within the limit.
    score: int | None
    log: list[Event] = field(repr=False)


@ensure(lambda one, two, result: result == 0 or (one, two)[result - 1], "The winner has cards")
def _game(
    one: list[int],
    two: list[int],
    part: int,
    slips: Variant,
    log: list[Event],
    above: tuple[int, ...],
    shared: set[object],
) -> int:
    """Play in place, and give the winner, or 0 if that would take too long."""
    if one and two and part == 2:
        leader = 1 if max(one) > max(two) else 2
        skips = {Slip.SHORTCUT, Slip.OUTER_SHORTCUT} if above else {Slip.OUTER_SHORTCUT}
        if (above and Slip.SHORTCUT_FOR_2 in slips) or (leader == 1 and skips & slips):
            log.append(
                (
                    (*above, 1),
                    (tuple(one), tuple(two)),
                    "the game goes to player {} unplayed",
                    (leader,),
                )
            )
            return leader
    keys_of = next((_KEYS[slip] for slip in slips if slip in _KEYS), _KEYS[None])
    seen = shared if Slip.SHARED_HISTORY in slips else set()
    endless = Slip.NO_HISTORY in slips or (part == 1 and Slip.STOPS_CLASSIC not in slips)
    recursive, spare = part == 2 and Slip.NO_SUB_GAMES not in slips, Slip.NEEDS_MORE in slips
    number = 0
    while one and two:
        number += 1
        where, keys = ((*above, number), (tuple(one), tuple(two))), keys_of(one, two)
        repeated = not seen.isdisjoint(keys)
        seen.update(keys)
        if len(log) > MAX_ROUNDS or (repeated and endless):
            log.append((*where, "play goes on", ()))
            return 0
        if repeated and Slip.ROUND_ONLY not in slips:
            winner = 2 if Slip.REPETITION_TO_2 in slips else 1
            log.append((*where, "player {} wins the game by repetition", (winner,)))
            return winner
        card1, card2 = one.pop(0), two.pop(0)
        recurses = (
            recursive and not repeated and len(one) >= card1 + spare and len(two) >= card2 + spare
        )
        if recurses:
            sub1, sub2 = (
                (one[:], two[:]) if Slip.WHOLE_DECK in slips else (one[:card1], two[:card2])
            )
            log.append((*where, "a sub-game starts with {} against {}", (tuple(sub1), tuple(sub2))))
            winner = _game(sub1, sub2, part, slips, log, where[0], shared)
            if not winner:
                return 0
        elif Slip.AS_TEXT in slips:
            winner = 1 if str(card1) > str(card2) else 2
        else:
            winner = 1 if repeated or card1 > card2 else 2
        trick = (card1, card2) if winner == 1 else (card2, card1)
        if Slip.LOSER_FIRST in slips:
            trick = trick[1], trick[0]
        elif Slip.PLAYER_1_FIRST in slips:
            trick = card1, card2
        elif recurses and Slip.HIGHER_FIRST in slips:
            trick = max(trick), min(trick)
        (one if winner == 1 else two).extend(trick)
        log.append((*where, "player {} puts {} under the deck", (winner, trick)))
    return 1 if one else 2


@ensure(lambda result: len(result.log) <= 2 * MAX_ROUNDS, "It stops near the limit")
@require(lambda deal: all(deal), "Both players have a card", enabled=True)
@require(lambda part: 1 <= part <= 2, "Part 1 or part 2", enabled=True)
def play_as(slips: Variant, deal: Position, part: int) -> Playing:
    """Play a deal as a plain solver with these slips would."""
    one, two, log = list(deal[0]), list(deal[1]), list[Event]()
    winner = _game(one, two, part, slips, log, (), set())
    if not winner:
        return Playing(None, log)
    scored = 1 if Slip.SCORES_1 in slips else 2 if Slip.SCORES_2 in slips else winner
    deck = (one, two)[scored - 1][:: 1 if Slip.SCORES_FROM_TOP in slips else -1]
    score = sum(n * card for n, card in enumerate(deck, start=Slip.WEIGHTS_FROM_0 not in slips))
    log.append(((), (tuple(one), tuple(two)), "the deck of player {} scores {}", (scored, score)))
    return Playing(score, log)
