"""What follows from the rules alone: conservation, composition and cycles."""

from itertools import count

from icontract import ensure, require

from tests.evidence.proofs.rules import (
    RECURSIVE,
    Position,
    at,
    cycles,
    goes_on,
    is_over,
    is_valid,
    lasts,
    repeats,
    size,
    step,
    stops,
    sub_game,
    survives,
)
from tests.evidence.prover.language import definition, lemma


def unfold(mention):
    """Do nothing. To mention a definition is enough to tell Z3 what it stands for there."""


@definition
def same_cards(p: Position, q: Position) -> bool:
    one, other = p[0] + p[1], q[0] + q[1]
    return size(p) == size(q) and all(one.count(card) == other.count(card) for card in one + other)


@definition
def leads(p: Position) -> bool:
    """Player 1 holds the highest card."""
    return max(p[0] + p[1]) in p[0]


@lemma
@require(lambda p: is_valid(p))
@ensure(lambda p, r: is_valid(step(p, r)) and same_cards(p, step(p, r)))
def a_round_conserves(p: Position, r: bool):
    pass


@lemma(measure=lambda k: k)
@require(lambda p: is_valid(p))
@ensure(lambda p, r, k: is_valid(at(p, r, k)) and same_cards(p, at(p, r, k)))
def conserves(p: Position, r: bool, k: int):
    if k > 0:
        conserves(p, r, k - 1)
        a_round_conserves(at(p, r, k - 1), r)
        assert same_cards(p, at(p, r, k - 1)) and same_cards(at(p, r, k - 1), at(p, r, k))


@lemma
@require(lambda p: is_valid(p) and not is_over(p))
@ensure(lambda p: is_valid(sub_game(p)))
def a_sub_game_is_valid(p: Position):
    pass


@lemma(measure=lambda b: b)
@require(lambda a, b: a >= 0 and b >= 0)
@ensure(lambda p, r, a, b: at(at(p, r, a), r, b) == at(p, r, a + b))
def composes(p: Position, r: bool, a: int, b: int):
    composes(p, r, a, b - 1)


@lemma
@require(lambda p, r, i, j, n: min(i, j, n) >= 0 and at(p, r, i) == at(p, r, j))
@ensure(lambda p, r, i, j, n: at(p, r, i + n) == at(p, r, j + n))
def fixes_what_follows(p: Position, r: bool, i: int, j: int, n: int):
    """The first half of fact 4."""
    composes(p, r, i, n)
    composes(p, r, j, n)


@lemma(measure=lambda k: k)
@require(lambda p, r, j, k: 0 <= j <= k and is_over(at(p, r, j)))
@ensure(lambda p, r, j, k: at(p, r, k) == at(p, r, j))
def stays_over(p: Position, r: bool, j: int, k: int):
    stays_over(p, r, j, k - 1)
    unfold(step(at(p, r, k - 1), r))


@lemma
@require(lambda p, r, n: not is_over(at(p, r, n - 1)))
@ensure(lambda p, r, n: goes_on(p, r, n))
def went_on(p: Position, r: bool, n: int):
    stays_over(p, r, next(k for k in range(n) if is_over(at(p, r, k))), n - 1)


@lemma(measure=lambda k: k)
@require(lambda p, r, i, j: 0 <= i < j and at(p, r, i) == at(p, r, j) and not is_over(at(p, r, j)))
@require(lambda k: k >= 0)
@ensure(lambda p, r, k: not is_over(at(p, r, k)))
def cycles_for_ever(p: Position, r: bool, i: int, j: int, k: int):
    """The second half of fact 4."""
    stays_over(p, r, k, j)
    fixes_what_follows(p, r, i, j, k - j)
    cycles_for_ever(p, r, i, j, k - (j - i))


def first_out(p):
    """The first round at which player 1 is out of cards, if there is one."""
    return next(k for k in count() if len(at(p, RECURSIVE, k)[0]) == 0)


@lemma
@require(lambda k: k >= 0)
@ensure(lambda p, k: survives(p) == survives(at(p, RECURSIVE, k)))
def keeps_its_winner(p: Position, k: int):
    early, late = first_out(p), first_out(at(p, RECURSIVE, k))
    composes(p, RECURSIVE, k, late)
    composes(p, RECURSIVE, k, early)
    stays_over(p, RECURSIVE, early, k + early)


@lemma
@require(
    lambda p, i, n: (
        is_over(at(p, RECURSIVE, n)) or (0 <= i < n and at(p, RECURSIVE, i) == at(p, RECURSIVE, n))
    )
)
@require(lambda n: n >= 0)
@ensure(lambda p, n: survives(p) == (len(at(p, RECURSIVE, n)[0]) > 0))
def shows_its_winner(p: Position, i: int, n: int):
    """At an empty deck or a repetition, player 1 has won unless out of cards."""
    out = first_out(p)
    cycles_for_ever(p, RECURSIVE, i, n, out)
    stays_over(p, RECURSIVE, out, n)
    stays_over(p, RECURSIVE, n, out)


@lemma(measure=lambda i, j: j - i + 1)
@require(lambda p, r, i, d: i >= 0 and d > 0 and at(p, r, i) == at(p, r, i + d))
@require(lambda p, r, j, e: j >= 0 and e > 0 and at(p, r, j) == at(p, r, j + e))
@ensure(lambda p, r, i, e: at(p, r, i) == at(p, r, i + e))
def shares_periods(p: Position, r: bool, i: int, d: int, j: int, e: int):
    """A position that comes back at all comes back after each period that the game has."""
    if i >= j:
        fixes_what_follows(p, r, j, j + e, i - j)
    else:
        fixes_what_follows(p, r, i, i + d, d)
        fixes_what_follows(p, r, i, i + d, e)
        fixes_what_follows(p, r, j, j + e, i + d - j)
        shares_periods(p, r, i + d, d, j, e)


@definition
def stays_away(p: Position, r: bool, start: int, n: int) -> bool:
    """The position after ``start`` rounds is not back before round n."""
    return not any(at(p, r, k) == at(p, r, start) for k in range(n) if k > start)


def first_stop(p, r, n):
    return next(k for k in range(n) if stops(p, r, k))


def earlier(p, r, k):
    """The first round with the position that round k has."""
    return next(j for j in range(k) if at(p, r, j) == at(p, r, k))


@lemma
@require(lambda p, r, n: n >= 0 and is_over(at(p, r, n)) and goes_on(p, r, n))
@ensure(lambda p, r, n: lasts(p, r, n))
def ends_by_an_empty_deck(p: Position, r: bool, n: int):
    k = first_stop(p, r, n)
    unfold(repeats(p, r, k))
    cycles_for_ever(p, r, earlier(p, r, k), k, n)
    assert stops(p, r, n)


@lemma
@require(lambda p, r, kept, period: period > 0 and at(p, r, kept) == at(p, r, kept + period))
@require(lambda p, r, kept, period: stays_away(p, r, kept, kept + period))
@require(lambda p, r, kept: kept >= 0 and not is_over(at(p, r, kept)))
@require(lambda p, r, low, period: low >= 0 and at(p, r, low) == at(p, r, low + period))
@require(lambda p, r, low, period: low == 0 or at(p, r, low - 1) != at(p, r, low - 1 + period))
@ensure(lambda p, r, low, period: cycles(p, r, low, period))
def ends_by_repetition(p: Position, r: bool, kept: int, low: int, period: int):
    end = low + period
    k = first_stop(p, r, end)
    cycles_for_ever(p, r, kept, kept + period, k)
    cycles_for_ever(p, r, kept, kept + period, end)
    if 0 <= k < end and stops(p, r, k):
        assert repeats(p, r, k)
        j = earlier(p, r, k)
        shares_periods(p, r, j, k - j, kept, period)
        fixes_what_follows(p, r, j, j + period, low - 1 - j)
        assert j >= low
        shares_periods(p, r, kept, period, j, k - j)
    assert repeats(p, r, end) and stops(p, r, end) and lasts(p, r, end)


@lemma
@require(lambda p, r, i, j: 0 <= i < j and at(p, r, i) == at(p, r, j) and not is_over(at(p, r, j)))
@require(lambda n: n >= 1)
@ensure(lambda p, r, n: goes_on(p, r, n))
def goes_on_for_ever(p: Position, r: bool, i: int, j: int, n: int):
    cycles_for_ever(p, r, i, j, n - 1)
    went_on(p, r, n)
