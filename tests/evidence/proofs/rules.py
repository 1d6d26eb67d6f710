"""The rules of both games, as mathematics. This is what "the rules give" means.

The reference and the engine are each proved to agree with these definitions, and so with each
other. A position is a pair of tuples, and a game that is over stays where it is.
"""

from itertools import count

from icontract import ensure

from tests.evidence.prover.language import definition

Cards = tuple[int, ...]
Position = tuple[Cards, Cards]


def size(p):
    return len(p[0]) + len(p[1])


def is_over(p):
    return len(p[0]) == 0 or len(p[1]) == 0


def recurses(p, recursive):
    return recursive and p[0][0] < len(p[0]) and p[1][0] < len(p[1])


def sub_game(p):
    return p[0][1 : p[0][0] + 1], p[1][1 : p[1][0] + 1]


def paid(p, to_first):
    one, two = p
    if_first = one[1:] + (one[0], two[0]), two[1:]
    return if_first if to_first else (one[1:], two[1:] + (two[0], one[0]))


@definition(measure=lambda p: (size(p), 0, 0))
def first_takes(p: Position, recursive: bool) -> bool:
    """Player 1 takes the next round."""
    return not is_over(p) and (
        survives(sub_game(p)) if recurses(p, recursive) else p[0][0] > p[1][0]
    )


@definition(measure=lambda p: (size(p), 1, 0))
@ensure(lambda p, result: size(result) == size(p))
def step(p: Position, recursive: bool) -> Position:
    """The position after the next round."""
    return p if is_over(p) else paid(p, first_takes(p, recursive))


@definition(measure=lambda p, k: (size(p), 2, k))
@ensure(lambda p, result: size(result) == size(p))
def at(p: Position, recursive: bool, k: int) -> Position:
    """The position after k rounds."""
    return p if k <= 0 else step(at(p, recursive, k - 1), recursive)


@definition(measure=lambda p: (size(p), 3, 0))
def survives(p: Position) -> bool:
    """Player 1 never runs out of cards in Recursive Combat, and so wins it."""
    return all(len(at(p, True, k)[0]) > 0 for k in count())


@definition
def repeats(p: Position, recursive: bool, k: int) -> bool:
    """The position after k rounds has been there before."""
    return any(at(p, recursive, j) == at(p, recursive, k) for j in range(k))


@definition
def stops(p: Position, recursive: bool, k: int) -> bool:
    return is_over(at(p, recursive, k)) or repeats(p, recursive, k)


@definition
def lasts(p: Position, recursive: bool, n: int) -> bool:
    """The game ends after exactly n rounds."""
    return n >= 0 and stops(p, recursive, n) and not any(stops(p, recursive, k) for k in range(n))


@definition
def goes_on(p: Position, recursive: bool, n: int) -> bool:
    """Both players have cards before each of the first n rounds."""
    return not any(is_over(at(p, recursive, k)) for k in range(n))


@definition
def is_valid(p: Position) -> bool:
    """The cards are distinct, and none is negative: what ``Deck`` and ``Split`` accept."""
    return all((p[0] + p[1]).count(card) == 1 and card >= 0 for card in p[0] + p[1])


@definition
def same_cards(p: Position, q: Position) -> bool:
    one, other = p[0] + p[1], q[0] + q[1]
    return size(p) == size(q) and all(one.count(card) == other.count(card) for card in one + other)


@definition
def leads(p: Position) -> bool:
    """Player 1 holds the highest card."""
    return max(p[0] + p[1]) in p[0]
