"""Plays a deal as a plain solver would, with or without slips."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from itertools import accumulate

from crabcards.combat.words import Cards, Position
from crabcards.contracts import WHEN_BUILT, ensure, invariant, require
from crabcards.solver.mistakes import Part, RoundCap, Slip, Variant

#: A solver without any shortcut gets through this many steps in a moment.
MAX_STEPS = 10_000

#: The round that each game in progress has reached, the outermost game first.
Rounds = tuple[int, ...]

# What a history remembers of two decks. They repeat if any one of these keys was seen before.
_Keys = Callable[[Cards, Cards], list[Hashable]]
_HISTORY_KEYS: dict[Slip | None, _Keys] = {
    None: lambda one, two: [(one, two)],
    Slip.EITHER_DECK: lambda one, two: [(1, one), (2, two)],
    Slip.ANY_DECK: lambda one, two: [one, two],
    Slip.UNORDERED: lambda one, two: [frozenset(one)],
    Slip.DECK_1_ONLY: lambda one, two: [one],
    Slip.DECK_2_ONLY: lambda one, two: [two],
    Slip.SCORES_AS_KEYS: lambda one, two: [(sum(accumulate(one)), sum(accumulate(two)))],
}
_SLIPS_IN_SCORING = {Slip.SCORES_FROM_TOP, Slip.WEIGHTS_FROM_0}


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
@invariant(
    lambda self: (self.action is Action.SCORE) == (self.rounds == ()),
    "Only the scoring happens outside a round",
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


@invariant(
    lambda self: self.steps is None or len(self.steps) == self.step_count,
    "If it keeps steps, it keeps them all",
)
class _Simulation:
    """Plays one deal. Thousands are played in a check, so it keeps the steps only if asked to."""

    @ensure(lambda self, part: part is Part.TWO or not self.recurses, "Part 1 has no sub-games")
    def __init__(self, variant: Variant, part: Part, steps: list[Step] | None) -> None:
        self.slips = variant
        self.part = part
        self.steps = steps
        self.step_count = 0
        self.depth = 0
        self.repetitions = 0
        self.round_count = 0
        self.is_endless = False
        self.cap = next((slip for slip in variant if isinstance(slip, RoundCap)), None)
        self.shared_history: set[Hashable] = set()
        history_slip = next((slip for slip in _HISTORY_KEYS if slip in variant), None)
        self.keys_of = _HISTORY_KEYS[history_slip]
        self.recurses = part is Part.TWO and Slip.NO_SUB_GAMES not in variant
        self.ignores_repetition = Slip.NO_HISTORY in variant or (
            part is Part.ONE and Slip.STOPS_CLASSIC not in variant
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
            scored = _scored_player(self.slips, winner)
            score = _score(self.slips, decks[scored - 1])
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

    # A round is not a method of its own, since its contract would cost more than playing it.
    @ensure(
        lambda one, two, result: result is None or len(one if result == 1 else two) > 0,
        "The winner has cards",
    )
    def _game(self, one: list[int], two: list[int], outer: Rounds) -> int | None:
        """Play with these decks in place. Give the winner, or None if there is no end in sight."""
        slips = self.slips
        is_sub_game = outer != ()
        if one and two and self.part is Part.TWO:
            decks = tuple(one), tuple(two)
            winner = _winner_by_shortcut(slips, decks, is_sub_game)
            if winner is not None:
                self._record((*outer, 1), decks, Action.SHORTCUT, winner)
                return winner

        history = self.shared_history if Slip.SHARED_HISTORY in slips else set()
        needs_more = Slip.NEEDS_MORE in slips or (is_sub_game and Slip.NEEDS_MORE_INSIDE in slips)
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
            if is_repeated and Slip.ROUND_ONLY not in slips:
                winner = 2 if Slip.REPETITION_TO_2 in slips else 1
                self.repetitions += 1
                self._record(rounds, decks, Action.REPETITION, winner)
                return winner

            card1, card2 = one.pop(0), two.pop(0)
            have_enough = len(one) >= card1 + spare and len(two) >= card2 + spare
            by_sub_game = self.recurses and have_enough and not is_repeated
            if by_sub_game:
                if Slip.WHOLE_DECK in slips:
                    sub_one, sub_two = one.copy(), two.copy()
                else:
                    sub_one, sub_two = one[:card1], two[:card2]
                self._record(rounds, decks, Action.SUB_GAME, tuple(sub_one), tuple(sub_two))
                winner = self._game(sub_one, sub_two, rounds)
                if winner is None:
                    return None
            elif Slip.AS_TEXT in slips:
                winner = 1 if str(card1) > str(card2) else 2
            else:
                winner = 1 if is_repeated or card1 > card2 else 2

            if Slip.LOSER_FIRST in slips:
                trick = (card2, card1) if winner == 1 else (card1, card2)
            elif Slip.PLAYER_1_FIRST in slips:
                trick = card1, card2
            elif by_sub_game and Slip.HIGHER_FIRST in slips:
                trick = max(card1, card2), min(card1, card2)
            else:
                trick = (card1, card2) if winner == 1 else (card2, card1)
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


@ensure(
    lambda decks, result: result is None or max(decks[result - 1]) == max(decks[0] + decks[1]),
    "Only the player with the highest card wins unplayed",
)
@ensure(
    lambda slips, is_sub_game, result: (
        result is None or is_sub_game or Slip.OUTER_SHORTCUT in slips
    ),
    "It takes a slip of its own to leave the outermost game unplayed",
)
@require(lambda decks: all(decks), "Both players have a card", enabled=True)
def _winner_by_shortcut(slips: Variant, decks: Position, is_sub_game: bool) -> int | None:
    """Give the player to whom the variant hands this game without playing it, if it does."""
    favourite = 1 if max(decks[0]) > max(decks[1]) else 2
    if is_sub_game and Slip.SHORTCUT_FOR_2 in slips:
        return favourite
    has_shortcut = Slip.OUTER_SHORTCUT in slips or (is_sub_game and Slip.SHORTCUT in slips)
    return 1 if has_shortcut and favourite == 1 else None


@ensure(
    lambda slips, winner, result: result == winner or slips & {Slip.SCORES_1, Slip.SCORES_2},
    "It takes a slip to score the loser",
)
@ensure(
    lambda slips, result: (Slip.SCORES_2 if result == 1 else Slip.SCORES_1) not in slips,
    "A slip never scores the player that it does not name",
)
@ensure(lambda result: result in (1, 2), "Player 1 or player 2")
def _scored_player(slips: Variant, winner: int) -> int:
    if Slip.SCORES_1 in slips:
        return 1
    if Slip.SCORES_2 in slips:
        return 2
    return winner


@ensure(
    lambda slips, deck, result: slips & _SLIPS_IN_SCORING or result == sum(accumulate(deck)),
    "Without a slip in scoring, it is the sum of the prefix sums",
)
@ensure(
    lambda slips, deck, result: (
        slips & _SLIPS_IN_SCORING != {Slip.SCORES_FROM_TOP} or result == sum(accumulate(deck[::-1]))
    ),
    "Counting from the top scores the reversed deck",
)
@ensure(
    lambda slips, deck, result: (
        slips & _SLIPS_IN_SCORING != {Slip.WEIGHTS_FROM_0} or result == sum(accumulate(deck[:-1]))
    ),
    "Weights from 0 score the deck without its bottom card",
)
def _score(slips: Variant, deck: Cards) -> int:
    cards = deck if Slip.SCORES_FROM_TOP in slips else deck[::-1]
    first_weight = 0 if Slip.WEIGHTS_FROM_0 in slips else 1
    return sum(weight * card for weight, card in enumerate(cards, start=first_weight))


@lru_cache(maxsize=4096)
@ensure(lambda result: result.step_count <= 2 * MAX_STEPS, "It stops near the limit")
@ensure(
    lambda variant, result: (
        variant
        or result.winner is None
        or result.score == sum(accumulate(result.last_decks[result.winner - 1]))
    ),
    "Without slips, the score is that of the winner's last deck",
)
@ensure(
    lambda result: result.winner is not None or result.is_endless or result.step_count > MAX_STEPS,
    "A game is given up only if it is endless or over the limit",
)
@require(lambda deal: all(deal), "Both players have a card", enabled=True)
def play_as(variant: Variant, deal: Position, part: Part) -> Playthrough:
    """Play a deal as a plain solver with these slips would."""
    return _Simulation(variant, part, steps=None).play(deal)


@ensure(
    lambda variant, deal, part, result: len(result) == play_as(variant, deal, part).step_count,
    "They are the steps of that playthrough",
)
@ensure(lambda deal, result: result[0].decks == deal, "They start from the deal")
@ensure(
    lambda variant, deal, part, result: (
        sum(step.action is Action.TRICK for step in result)
        == play_as(variant, deal, part).round_count
    ),
    "Each round ends in one trick",
)
@ensure(
    lambda variant, deal, part, result: (
        (result[-1].action is Action.SCORE) == (play_as(variant, deal, part).score is not None)
    ),
    "The scoring comes last, if the game ends",
)
@require(lambda deal: all(deal), "Both players have a card", enabled=True)
def steps_of(variant: Variant, deal: Position, part: Part) -> list[Step]:
    """Give all that happens as a variant plays a deal, in order."""
    steps: list[Step] = []
    _Simulation(variant, part, steps).play(deal)
    return steps
