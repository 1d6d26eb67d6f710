"""The deals that a solver of the puzzle is tried on, from the smallest size up."""

from collections.abc import Iterator
from itertools import permutations
from math import factorial
from random import Random

from icontract import ensure, invariant, require

from crabcards import (
    Deck,
    EndlessGameError,
    RoundLimitError,
    Split,
    compute_score,
    play,
    play_recursive,
)
from crabcards.checker.chosen import chosen
from crabcards.checker.solver.mistakes import MAX_ROUNDS, RULES, play_as
from crabcards.combat.engine import finish
from crabcards.combat.meter import Meter
from crabcards.combat.words import Position

FULL_SIZE = 50
# Random deals of each size. Ten is the least even size with cycles, which many mistakes need.
SAMPLES = {2: 2, 4: 24, 6: 20, 8: 30, 10: 70, 12: 25, 14: 10, 16: 10, 20: 10, 30: 4, 40: 2, 50: 2}
_ODD_SAMPLES = {3: 10, 5: 30, 7: 30, 9: 30}
_FULL_SAMPLES = {FULL_SIZE: 12}
# Up to this size, part 2 picks its deals from more, for the rare events that trip solvers.
_PICKED_UP_TO, _DRAWN_PER_PICK = 12, 8


@ensure(lambda deal, part, result: result is not None or part == 1, "Part 2 always has one")
def answer(deal: Position, part: int) -> int | None:
    """Give the score that a solver should print, or None for an endless deal."""
    split = Split(Deck(deal[0]), Deck(deal[1]))
    if part == 2:
        return play_recursive(split).score
    try:
        final = play(split)
    except EndlessGameError:
        return None
    return compute_score(final.deck1 if final.deck1.cards else final.deck2)


@ensure(lambda deal, result: result or min(map(min, deal)) >= 0, "Only of a deal")
def has_sub_game(deal: Position) -> bool:
    """Tell whether the two parts play this deal differently."""
    return any(len(path) > 1 for path, *_ in play_as(RULES, deal, 2).log)


@invariant(lambda self: len(self.parts) > 0 and set(self.parts) <= {1, 2}, "Part 1, part 2 or both")
class Deals:
    """A source of deals: like the puzzle's own, only of its size, or of any shape."""

    @require(lambda any_deal, full_only: not (any_deal and full_only), "One kind", enabled=True)
    def __init__(self, parts: list[int], seed: int, any_deal: bool, full_only: bool) -> None:
        self.parts, self.rng, self.any_deal, self.full_only = (
            parts,
            Random(seed),
            any_deal,
            full_only,
        )

    @ensure(lambda result: len(result) >= 30 and all(map(all, result)), "Many playable deals")
    def draw_all(self) -> list[Position]:
        """Give the random deals and the chosen ones, the smaller first."""
        samples = (
            _FULL_SAMPLES if self.full_only else SAMPLES | (_ODD_SAMPLES if self.any_deal else {})
        )
        deals = [deal for size, count in samples.items() for deal in self._of_size(size, count)]
        deals += [*chosen("probe"), *(chosen("full") if self.full_only else chosen("small"))]
        return sorted(dict.fromkeys(deals), key=lambda deal: len(deal[0] + deal[1]))

    @ensure(lambda count, result: len(result) == count, "So many")
    def _of_size(self, size: int, count: int) -> list[Position]:
        if count == factorial(size) and not self.any_deal:
            half = size // 2
            return [(cards[:half], cards[half:]) for cards in permutations(range(1, size + 1))]
        if 2 not in self.parts or size > _PICKED_UP_TO:
            return [self._draw(size) for _ in range(count)]
        # Take turns between the deal with the most of each kind of event, and any deal at all.
        left = [
            (_events(deal), deal)
            for deal in (self._draw(size) for _ in range(count * _DRAWN_PER_PICK))
        ]
        picked = []
        for turn in range(count):
            scores = [(*events, 0)[turn % (len(events) + 1)] for events, _ in left]
            picked.append(left.pop(scores.index(max(scores)))[1])
        return picked

    @ensure(lambda size, result: len({*result[0], *result[1]}) == size, "So many distinct cards")
    def _draw(self, size: int) -> Position:
        while True:
            values, cut = range(1, size + 1), size // 2
            if self.any_deal:
                values = self.rng.choice([values, range(size), range(2 * size + 10)])
                cut = self.rng.choice([cut, self.rng.randint(1, size - 1)])
            cards = tuple(self.rng.sample(values, size))
            if self._is_fair(deal := (cards[:cut], cards[cut:])):
                return deal

    @require(lambda deal: all(deal), "Both players have a card", enabled=True)
    def _is_fair(self, deal: Position) -> bool:
        if len(deal[0] + deal[1]) > _PICKED_UP_TO:
            try:  # Most large deals take too long, and the engine finds that out soonest.
                finish(deal, True, Meter(MAX_ROUNDS // 10))
            except RoundLimitError:
                return False
        # A real deal ends in both parts, and many solvers play both whichever is asked.
        if not (self.any_deal and self.parts == [2]) and play_as(RULES, deal, 1).score is None:
            return False
        game = play_as(RULES, deal, 2)
        return game.score is not None and (self.any_deal or not all(game.log[-1][1]))

    @require(lambda deal: all(deal), "Both players have a card", enabled=True)
    def smaller(self, deal: Position) -> Iterator[Position]:
        """Yield the fair deals that are left when a card, or one of each deck, is taken out."""
        ones, twos = ([cards[:at] + cards[at + 1 :] for at in range(len(cards))] for cards in deal)
        pairs = [(first, second) for first in ones for second in twos if not self.full_only]
        if self.any_deal:
            pairs += [(first, deal[1]) for first in ones] + [(deal[0], second) for second in twos]
        self.rng.shuffle(pairs)
        for first, second in pairs:
            cards = first + second
            if not self.any_deal:
                cards = tuple(sorted(cards).index(card) + 1 for card in cards)
            if (
                first
                and second
                and self._is_fair(less := (cards[: len(first)], cards[len(first) :]))
            ):
                yield less


@ensure(lambda result: result[0] >= result[1] > 0, "Each level of games takes a round")
def _events(deal: Position) -> tuple[int, int, int]:
    """Count the rounds, the depth, and the games that end by repetition."""
    log = play_as(RULES, deal, 2).log
    return (
        len(log),
        max(len(path) for path, *_ in log),
        sum("repetition" in each[2] for each in log),
    )
