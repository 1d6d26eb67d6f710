"""Plays a deal as a plain solver would, by the rules or with deviations from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from itertools import accumulate

from crabcards.combat.words import Cards, Position
from crabcards.contracts import WHEN_BUILT, ensure, invariant, require
from crabcards.solver.mistakes import Deviation, Part, RoundCap, Variant

#: A solver without any shortcut gets through this many steps in a moment.
MAX_STEPS = 10_000

#: The round that each game in progress has reached, the outermost game first.
Rounds = tuple[int, ...]

# What a history remembers of two decks. They repeat if any one of these keys was seen before.
_Keys = Callable[[Cards, Cards], list[Hashable]]
_HISTORY_KEYS: dict[Deviation | None, _Keys] = {
    None: lambda one, two: [(one, two)],
    Deviation.EITHER_DECK: lambda one, two: [(1, one), (2, two)],
    Deviation.ANY_DECK: lambda one, two: [one, two],
    Deviation.UNORDERED: lambda one, two: [frozenset(one)],
    Deviation.DECK_1_ONLY: lambda one, two: [one],
    Deviation.DECK_2_ONLY: lambda one, two: [two],
    Deviation.SCORES_AS_KEYS: lambda one, two: [(sum(accumulate(one)), sum(accumulate(two)))],
}


class Action(Enum):
    """What can happen in a step. The value words it, with a gap for each of the step's details."""

    SHORTCUT = "the game goes to player {} unplayed"
    UNENDING = "play goes on"
    GIVING_UP = "player 1 is given the game after {} rounds"
    REPETITION = "player {} wins the game by repetition"
    SUB_GAME = "a sub-game starts with {} against {}"
    TRICK = "player {} puts {} under the deck"
    SCORE = "the deck of player {} scores {}"


@invariant(
    lambda self: len(self.details) == self.action.value.count("{}"),
    "It has a detail for each gap in the action's words",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Step:
    """One thing that happens in a game, and the decks as the round began."""

    rounds: Rounds
    decks: Position
    action: Action
    details: tuple[int | Cards, ...]


@invariant(
    lambda self: (self.score is None) == (self.winner is None),
    "It has a score exactly if it has a winner",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: not self.is_endless or self.score is None,
    "An endless game has no score",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Playthrough:
    """How a variant plays a deal."""

    #: Both are None if the game does not end, or not within ``MAX_STEPS``.
    score: int | None
    winner: int | None
    last_decks: Position
    step_count: int
    #: How deep the games nest, which is 1 if there is no sub-game.
    depth: int
    #: How many games end by repetition.
    repetitions: int
    #: The rounds that were played, sub-games included.
    round_count: int
    #: Whether the game is known never to end, and is not just too long for us.
    is_endless: bool


class _Simulation:
    """Plays one deal. Thousands are played in a check, so it keeps the steps only if asked to."""

    def __init__(self, variant: Variant, part: Part, steps: list[Step] | None) -> None:
        self.deviations = variant
        self.part = part
        self.steps = steps
        self.step_count = 0
        self.depth = 0
        self.repetitions = 0
        self.round_count = 0
        self.is_endless = False
        self.cap = next(
            (deviation for deviation in variant if isinstance(deviation, RoundCap)), None
        )
        self.shared_history: set[Hashable] = set()
        deviation_in_history = next(
            (deviation for deviation in _HISTORY_KEYS if deviation in variant), None
        )
        self.keys_of = _HISTORY_KEYS[deviation_in_history]
        self.recurses = part is Part.TWO and Deviation.NO_SUB_GAMES not in variant
        self.ignores_repetition = Deviation.NO_HISTORY in variant or (
            part is Part.ONE and Deviation.STOPS_CLASSIC not in variant
        )

    @ensure(
        lambda deal, result: (
            result.winner is None or sorted(sum(result.last_decks, ())) == sorted(sum(deal, ()))
        ),
        "The game ends with the cards that were dealt",
    )
    def play(self, deal: Position) -> Playthrough:
        """Play the outermost game, and score it."""
        one, two = list(deal[0]), list(deal[1])
        winner = self._game(one, two, ())
        decks = tuple(one), tuple(two)
        score = None
        if winner is not None:
            scored = _scored_player(self.deviations, winner)
            score = _score(self.deviations, decks[scored - 1])
            self._record((), decks, Action.SCORE, scored, score)
        return Playthrough(
            score,
            winner,
            decks,
            self.step_count,
            self.depth,
            self.repetitions,
            self.round_count,
            self.is_endless,
        )

    def _game(self, one: list[int], two: list[int], outer: Rounds) -> int | None:
        """Play with these decks in place. Return the winner, or None if no end is in sight."""
        deviations = self.deviations
        is_sub_game = outer != ()
        if one and two and self.part is Part.TWO:
            decks = tuple(one), tuple(two)
            winner = _winner_by_shortcut(deviations, decks, is_sub_game)
            if winner is not None:
                self._record((*outer, 1), decks, Action.SHORTCUT, winner)
                return winner

        history = self.shared_history if Deviation.SHARED_HISTORY in deviations else set()
        needs_more = Deviation.NEEDS_MORE in deviations or (
            is_sub_game and Deviation.NEEDS_MORE_INSIDE in deviations
        )
        spare = 1 if needs_more else 0
        cap = self.cap if self.cap and (is_sub_game or not self.cap.spares_outermost) else None
        number = 0
        while one and two:
            number += 1
            rounds = (*outer, number)
            decks = tuple(one), tuple(two)

            if cap and number > cap.rounds:
                self._record(rounds, decks, Action.GIVING_UP, cap.rounds)
                return 1

            keys = self.keys_of(*decks)
            is_repeated = not history.isdisjoint(keys)
            history.update(keys)
            self.is_endless = is_repeated and self.ignores_repetition
            if self.is_endless or self.step_count > MAX_STEPS:
                self._record(rounds, decks, Action.UNENDING)
                return None
            if is_repeated and Deviation.ROUND_ONLY not in deviations:
                winner = 2 if Deviation.REPETITION_TO_2 in deviations else 1
                self.repetitions += 1
                self._record(rounds, decks, Action.REPETITION, winner)
                return winner

            card1, card2 = one.pop(0), two.pop(0)
            have_enough = len(one) >= card1 + spare and len(two) >= card2 + spare
            by_sub_game = self.recurses and have_enough and not is_repeated
            if by_sub_game:
                if Deviation.WHOLE_DECK in deviations:
                    sub_one, sub_two = one.copy(), two.copy()
                else:
                    sub_one, sub_two = one[:card1], two[:card2]
                self._record(rounds, decks, Action.SUB_GAME, tuple(sub_one), tuple(sub_two))
                winner = self._game(sub_one, sub_two, rounds)
                if winner is None:
                    return None
            elif Deviation.AS_TEXT in deviations:
                winner = 1 if str(card1) > str(card2) else 2
            else:
                winner = 1 if is_repeated or card1 > card2 else 2

            trick = _trick(deviations, card1, card2, winner, by_sub_game)
            winning_deck = one if winner == 1 else two
            winning_deck.extend(trick)
            self.round_count += 1
            self._record(rounds, decks, Action.TRICK, winner, trick)
        return 1 if one else 2

    def _record(
        self, rounds: Rounds, decks: Position, action: Action, *details: int | Cards
    ) -> None:
        self.step_count += 1
        if len(rounds) > self.depth:
            self.depth = len(rounds)
        if self.steps is not None:
            self.steps.append(Step(rounds, decks, action, details))


def _winner_by_shortcut(deviations: Variant, decks: Position, is_sub_game: bool) -> int | None:
    """Return the player who wins this game without playing it, or None if it is played."""
    favourite = 1 if max(decks[0]) > max(decks[1]) else 2
    if is_sub_game and Deviation.SHORTCUT_FOR_2 in deviations:
        return favourite
    has_shortcut = Deviation.OUTER_SHORTCUT in deviations or (
        is_sub_game and Deviation.SHORTCUT in deviations
    )
    return 1 if has_shortcut and favourite == 1 else None


def _trick(deviations: Variant, card1: int, card2: int, winner: int, by_sub_game: bool) -> Cards:
    """Return the two cards of a round, in the order in which they go under the winner's deck."""
    if Deviation.PLAYER_1_FIRST in deviations:
        return card1, card2
    if by_sub_game and Deviation.HIGHER_FIRST in deviations:
        return max(card1, card2), min(card1, card2)
    own, other = (card1, card2) if winner == 1 else (card2, card1)
    return (other, own) if Deviation.LOSER_FIRST in deviations else (own, other)


def _scored_player(deviations: Variant, winner: int) -> int:
    if Deviation.SCORES_1 in deviations:
        return 1
    if Deviation.SCORES_2 in deviations:
        return 2
    return winner


def _score(deviations: Variant, deck: Cards) -> int:
    cards = deck if Deviation.SCORES_FROM_TOP in deviations else deck[::-1]
    first_weight = 0 if Deviation.WEIGHTS_FROM_0 in deviations else 1
    return sum(weight * card for weight, card in enumerate(cards, start=first_weight))


@lru_cache(maxsize=4096)
@ensure(
    lambda variant, result: (
        variant
        or result.winner is None
        or result.score == sum(accumulate(result.last_decks[result.winner - 1]))
    ),
    "Without deviations, the score is that of the winner's last deck",
)
@require(lambda deal: all(deal), "Both players have a card", enabled=True)
def play_as(variant: Variant, deal: Position, part: Part) -> Playthrough:
    """Play a deal as a plain solver with these deviations would."""
    return _Simulation(variant, part, steps=None).play(deal)


@ensure(
    lambda variant, deal, part, result: (
        sum(step.action is Action.TRICK for step in result)
        == play_as(variant, deal, part).round_count
    ),
    "Each round ends in one trick",
)
def steps_of(variant: Variant, deal: Position, part: Part) -> list[Step]:
    """Return all that happens as a variant plays a deal, in order."""
    steps: list[Step] = []
    _Simulation(variant, part, steps).play(deal)
    return steps
