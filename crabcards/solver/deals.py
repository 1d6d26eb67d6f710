"""The deals that a solver is tried on, and the smaller ones to which a failing deal is shrunk."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import cycle, islice, permutations, product
from math import factorial
from operator import attrgetter
from random import Random

from crabcards import RoundLimitError
from crabcards.combat.engine import finish
from crabcards.combat.meter import Meter
from crabcards.combat.words import Position
from crabcards.contracts import ensure, require
from crabcards.samples.chosen import chosen
from crabcards.solver.mistakes import RULES, Part
from crabcards.solver.simulation import MAX_STEPS, play_as

FULL_SIZE = 50
#: A deal of up to this many cards is played in a moment, whatever the mistake.
SMALL_SIZE = 12
# Random deals of each size. Ten is the least even size with cycles, which many mistakes need.
SAMPLES = {2: 2, 4: 24, 6: 20, 8: 30, 10: 70, 12: 25, 14: 10, 16: 10, 20: 10, 30: 4, 40: 2, 50: 2}
_ODD_SAMPLES = {3: 10, 5: 30, 7: 30, 9: 30}
_FULL_SAMPLES = {FULL_SIZE: 12}
_DRAWN_PER_PICK = 8
# What makes a game of part 2 likely to trip a solver. None stands for no preference.
_MEASURES = attrgetter("step_count"), attrgetter("depth"), attrgetter("repetitions"), None


class Shape(Enum):
    """What the deals look like."""

    #: Like the puzzle's own but of any size: the cards 1..n, in equal halves.
    REGULAR = auto()
    #: Like the puzzle's own, and of 50 cards.
    FULL_SIZE = auto()
    #: Also unequal decks, card 0, gaps between the values, and repetition in the outermost game.
    ANY = auto()


@dataclass(frozen=True)
class Scope:
    """The parts that a solver is checked on, and the deals that it has to cope with."""

    parts: frozenset[Part]
    shape: Shape


def size_of(deal: Position) -> int:
    """Return the number of cards in a deal."""
    return sum(map(len, deal))


def is_suitable(deal: Position, scope: Scope) -> bool:
    """Tell whether every right solver gets through this deal quickly, even a slow one."""
    if size_of(deal) > SMALL_SIZE:
        try:  # Most large deals take too long, and the engine finds that out soonest.
            finish(deal, True, Meter(MAX_STEPS // 10))
        except RoundLimitError:
            return False
    # A real deal ends in both parts, and many solvers play both whichever is asked.
    may_be_endless = scope.shape is Shape.ANY and Part.ONE not in scope.parts
    if not may_be_endless and play_as(RULES, deal, Part.ONE).score is None:
        return False
    game = play_as(RULES, deal, Part.TWO)
    if game.score is None:
        return False
    ends_by_repetition = all(game.last_decks)
    return scope.shape is Shape.ANY or not ends_by_repetition


def draw_deals(scope: Scope, rng: Random) -> list[Position]:
    """Return random deals and the chosen ones, the smaller first."""
    if scope.shape is Shape.FULL_SIZE:
        samples = _FULL_SAMPLES
    elif scope.shape is Shape.ANY:
        samples = SAMPLES | _ODD_SAMPLES
    else:
        samples = SAMPLES
    # Of one size, the chosen ones go first, since we can foretell each mistake on them.
    deals = telling_deals(scope.shape)
    for size, count in samples.items():
        deals += _deals_of_size(size, count, scope, rng)
    return sorted(dict.fromkeys(deals), key=size_of)


def telling_deals(shape: Shape) -> list[Position]:
    """Return the chosen deals, which between them tell all known mistakes apart."""
    return [*chosen("trial"), *chosen("full" if shape is Shape.FULL_SIZE else "small")]


def _deals_of_size(size: int, count: int, scope: Scope, rng: Random) -> list[Position]:
    """Return ``count`` deals of ``size`` cards, or all that there are if that is no more."""
    if count == factorial(size) and scope.shape is not Shape.ANY:
        half = size // 2
        return [(cards[:half], cards[half:]) for cards in permutations(range(1, size + 1))]
    if Part.TWO in scope.parts and size <= SMALL_SIZE:
        drawn = [_random_deal(size, scope, rng) for _ in range(count * _DRAWN_PER_PICK)]
        return _most_eventful(drawn, count)
    return [_random_deal(size, scope, rng) for _ in range(count)]


def _random_deal(size: int, scope: Scope, rng: Random) -> Position:
    while True:
        values = range(1, size + 1)
        cut = size // 2
        if scope.shape is Shape.ANY:
            values = rng.choice([values, range(size), range(2 * size + 10)])
            cut = rng.choice([cut, rng.randint(1, size - 1)])
        cards = tuple(rng.sample(values, size))
        deal = cards[:cut], cards[cut:]
        if is_suitable(deal, scope):
            return deal


@require(
    lambda deals, count: 1 <= count <= len(deals),
    "The count is from 1 to the number of deals",
    enabled=True,
)
def _most_eventful(deals: list[Position], count: int) -> list[Position]:
    """Pick by turns the longest game, the deepest, that with the most repetitions, and any."""
    left = list(deals)
    games = [play_as(RULES, deal, Part.TWO) for deal in deals]
    picked = []
    for measure in islice(cycle(_MEASURES), count):
        best = 0
        if measure is not None:
            values = [measure(game) for game in games]
            best = values.index(max(values))
        picked.append(left.pop(best))
        del games[best]
    return picked


def smaller_deals(deal: Position, scope: Scope, rng: Random) -> Iterator[Position]:
    """Yield the suitable deals that have one or two cards fewer, in random order."""
    reduced = _with_cards_taken_out(deal, scope.shape)
    rng.shuffle(reduced)
    for decks in reduced:
        smaller = decks if scope.shape is Shape.ANY else _renumbered(decks)
        if all(smaller) and is_suitable(smaller, scope):
            yield smaller


@ensure(
    lambda deal, result: all(
        rest == tuple(card for card in deck if card in rest)
        for decks in result
        for rest, deck in zip(decks, deal, strict=True)
    ),
    "The other cards stay in their decks, in order",
)
def _with_cards_taken_out(deal: Position, shape: Shape) -> list[Position]:
    """Take a card out of each deck in every way, and for any shape also out of just one deck."""
    if shape is Shape.FULL_SIZE:
        return []
    one, two = deal
    shorter_ones = [one[:index] + one[index + 1 :] for index in range(len(one))]
    shorter_twos = [two[:index] + two[index + 1 :] for index in range(len(two))]
    reduced = list(product(shorter_ones, shorter_twos))
    if shape is Shape.ANY:
        reduced += [(shorter, two) for shorter in shorter_ones]
        reduced += [(one, shorter) for shorter in shorter_twos]
    return reduced


@ensure(
    lambda decks, result: (
        [new for _, new in sorted(zip(decks[0] + decks[1], result[0] + result[1], strict=True))]
        == list(range(1, size_of(decks) + 1))
    ),
    "The lowest card becomes 1, the next 2, and so on",
)
def _renumbered(decks: Position) -> Position:
    """Return the decks with the cards 1..n in place of theirs, in the same order of value."""
    one, two = decks
    rank = {card: number for number, card in enumerate(sorted(one + two), start=1)}
    return tuple(rank[card] for card in one), tuple(rank[card] for card in two)
