"""The deals that a solver is tried on, and the smaller ones to which a failing deal is shrunk."""

from collections import Counter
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
from crabcards.contracts import WHEN_BUILT, ensure, invariant, require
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


@invariant(lambda self: len(self.parts) > 0, "There is a part to check", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Scope:
    """The parts that a solver is checked on, and the deals that it has to cope with."""

    parts: frozenset[Part]
    shape: Shape


@ensure(lambda deal, result: result == len(deal[0] + deal[1]), "It counts the cards of both decks")
def size_of(deal: Position) -> int:
    """Give the number of cards in a deal."""
    return sum(map(len, deal))


@ensure(
    lambda deal, shape, result: (
        shape is not Shape.ANY
        or result == (all(deal) and size_of(deal) == len({*deal[0], *deal[1]}))
    ),
    "Any shape asks only for two decks, and for no card twice",
)
@ensure(
    lambda deal, shape, result: (
        shape is not Shape.REGULAR
        or result
        == (
            len(deal[0]) == len(deal[1]) > 0
            and {*deal[0], *deal[1]} == set(range(1, size_of(deal) + 1))
        )
    ),
    "A regular deal has the cards 1..n in equal halves",
)
@ensure(
    lambda deal, shape, result: (
        shape is not Shape.FULL_SIZE
        or result
        == (
            len(deal[0]) == len(deal[1])
            and sorted(deal[0] + deal[1]) == list(range(1, FULL_SIZE + 1))
        )
    ),
    "A deal of full size has the cards 1..50 in equal halves",
)
def has_shape(deal: Position, shape: Shape) -> bool:
    """Tell whether the deal's cards are of that shape. It does not play them."""
    one, two = deal
    cards = sorted(one + two)
    if not one or not two:
        return False
    if shape is Shape.ANY:
        return len(set(cards)) == len(cards)
    if shape is Shape.FULL_SIZE and len(cards) != FULL_SIZE:
        return False
    return len(one) == len(two) and cards == list(range(1, len(cards) + 1))


@ensure(
    lambda deal, scope, result: (
        not result or all(play_as(RULES, deal, part).score is not None for part in scope.parts)
    ),
    "On a fair deal, each part that is checked soon has a score",
)
@ensure(
    lambda deal, scope, result: (
        not result or scope.shape is Shape.ANY or not all(play_as(RULES, deal, Part.TWO).last_decks)
    ),
    "Only under any shape may a repetition end the outermost game",
)
@ensure(
    lambda deal, result: (
        result
        or size_of(deal) > SMALL_SIZE
        or any(
            all(play_as(RULES, deal, part).last_decks) or play_as(RULES, deal, part).score is None
            for part in Part
        )
    ),
    "A small deal is fair if a player takes all the cards in each part",
)
def is_fair(deal: Position, scope: Scope) -> bool:
    """Tell whether every right solver gets through this deal, even a slow one."""
    one, two = deal
    if len(one) + len(two) > SMALL_SIZE:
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


@ensure(
    lambda scope, result: all(has_shape(deal, scope.shape) for deal in result),
    "All have the shape that was asked for",
)
@ensure(lambda result: result == sorted(result, key=size_of), "The smaller come first")
@ensure(lambda result: len(set(result)) == len(result), "None comes twice")
@ensure(lambda result: set(chosen("probe")) <= set(result), "The probes are among them")
def draw_deals(scope: Scope, rng: Random) -> list[Position]:
    """Give random deals and the chosen ones."""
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


@ensure(
    lambda shape, result: all(has_shape(deal, shape) for deal in result),
    "All have the shape that was asked for",
)
@ensure(lambda result: set(chosen("probe")) < set(result), "They are the probes and some more")
@ensure(lambda result: len(set(result)) == len(result), "None comes twice")
def telling_deals(shape: Shape) -> list[Position]:
    """Give the chosen deals, which between them tell all known mistakes apart."""
    return [*chosen("probe"), *chosen("full" if shape is Shape.FULL_SIZE else "small")]


@ensure(
    lambda size, count, result: [size_of(deal) for deal in result] == [size] * count,
    "There are so many, of that size",
)
@ensure(
    lambda scope, result: (
        scope.shape is Shape.ANY or all(has_shape(deal, Shape.REGULAR) for deal in result)
    ),
    "They are regular, unless any shape will do",
)
@ensure(
    lambda scope, result: all(
        play_as(RULES, deal, part).score is not None for deal in result for part in scope.parts
    ),
    "Each has a score in each part that is checked",
)
def _deals_of_size(size: int, count: int, scope: Scope, rng: Random) -> list[Position]:
    if count == factorial(size) and scope.shape is not Shape.ANY:
        half = size // 2
        return [(cards[:half], cards[half:]) for cards in permutations(range(1, size + 1))]
    if Part.TWO in scope.parts and size <= SMALL_SIZE:
        drawn = [_fair_deal(size, scope, rng) for _ in range(count * _DRAWN_PER_PICK)]
        return _most_eventful(drawn, count)
    return [_fair_deal(size, scope, rng) for _ in range(count)]


@ensure(lambda size, result: size_of(result) == size, "It has so many cards")
@ensure(
    lambda scope, result: has_shape(
        result, Shape.ANY if scope.shape is Shape.ANY else Shape.REGULAR
    ),
    "It is regular, unless any shape will do",
)
@ensure(
    lambda scope, result: all(
        play_as(RULES, result, part).score is not None for part in scope.parts
    ),
    "It has a score in each part that is checked",
)
def _fair_deal(size: int, scope: Scope, rng: Random) -> Position:
    while True:
        values = range(1, size + 1)
        cut = size // 2
        if scope.shape is Shape.ANY:
            values = rng.choice([values, range(size), range(2 * size + 10)])
            cut = rng.choice([cut, rng.randint(1, size - 1)])
        cards = tuple(rng.sample(values, size))
        deal = cards[:cut], cards[cut:]
        if is_fair(deal, scope):
            return deal


@ensure(
    lambda deals, result: (
        max(play_as(RULES, deal, Part.TWO).step_count for deal in deals)
        == play_as(RULES, result[0], Part.TWO).step_count
    ),
    "The longest game is picked first",
)
@ensure(lambda deals, result: Counter(result) <= Counter(deals), "No deal is picked twice")
@ensure(lambda count, result: len(result) == count, "There are so many")
@ensure(
    lambda deals, count, result: (
        count < 2
        or max(play_as(RULES, deal, Part.TWO).depth for deal in deals)
        == max(play_as(RULES, deal, Part.TWO).depth for deal in result[:2])
    ),
    "The deepest game is among the first two",
)
@require(
    lambda deals, count: 1 <= count <= len(deals), "There are enough to pick from", enabled=True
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
    """Yield the fair deals that are one step smaller, in random order."""
    reduced = _with_cards_taken_out(deal, scope.shape)
    rng.shuffle(reduced)
    for decks in reduced:
        smaller = decks if scope.shape is Shape.ANY else _renumbered(decks)
        if all(smaller) and is_fair(smaller, scope):
            yield smaller


@ensure(
    lambda deal, result: all(1 <= size_of(deal) - size_of(decks) <= 2 for decks in result),
    "Each has one or two cards fewer",
)
@ensure(
    lambda shape, result: shape is not Shape.FULL_SIZE or result == [],
    "A deal that must be of full size does not shrink",
)
@ensure(
    lambda deal, result: all(
        rest == tuple(card for card in deck if card in rest)
        for decks in result
        for rest, deck in zip(decks, deal, strict=True)
    ),
    "The other cards stay in their decks, in order",
)
@ensure(
    lambda deal, shape, result: (
        shape is Shape.FULL_SIZE
        or len(
            {
                decks
                for decks in result
                if len(decks[0]) < len(deal[0]) and len(decks[1]) < len(deal[1])
            }
        )
        == len(deal[0]) * len(deal[1])
    ),
    "Each pair of a card from each deck is taken out",
)
@ensure(
    lambda deal, shape, result: (
        sum(size_of(decks) == size_of(deal) - 1 for decks in result)
        == (size_of(deal) if shape is Shape.ANY else 0)
    ),
    "Under any shape, and only then, each card is also taken out alone",
)
@ensure(lambda result: len(set(result)) == len(result), "None comes twice")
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
    one, two = decks
    rank = {card: number for number, card in enumerate(sorted(one + two), start=1)}
    return tuple(rank[card] for card in one), tuple(rank[card] for card in two)
