"""The facts at the top of ``crabcards/combat/engine.py``, as lemmas about the rules.

Fact 4 is in ``laws``. Fact 5 is about the engine, and is the invariant ``engine.is_watchful``.
"""

from icontract import ensure, require

from tests.evidence.proofs.laws import (
    a_round_conserves,
    conserves,
    first_out,
    leads,
    same_cards,
    unfold,
)
from tests.evidence.proofs.rules import (
    RECURSIVE,
    Cards,
    Position,
    at,
    first_takes,
    is_over,
    is_valid,
    recurses,
    size,
    step,
    survives,
)
from tests.evidence.prover.language import definition, lemma


@lemma
@require(lambda p: not is_over(p) and recurses(p, RECURSIVE))
@ensure(lambda p: p[0][0] + p[1][0] <= size(p) - 2, "Fact 1")
def only_low_cards_recurse(p: Position):
    pass


@lemma(measure=lambda top: top + 1)
@require(lambda cards, top: all(cards.count(card) == 1 and 0 <= card <= top for card in cards))
@require(lambda top: top >= -1)
@ensure(lambda cards, top: len(cards) <= top + 1)
def pigeonhole(cards: Cards, top: int):
    if top == -1:
        assert len(cards) == 0 or cards[0] in cards
    elif top in cards:
        above, below = cards[: cards.index(top)], cards[cards.index(top) + 1 :]
        assert cards == above + (top,) + below
        pigeonhole(above + below, top - 1)
    else:
        pigeonhole(cards, top - 1)


@lemma
@require(lambda p: is_valid(p))
@ensure(lambda p, r: leads(step(p, r)) == leads(p), "Fact 2")
def the_highest_card_stays(p: Position, r: bool):
    if not is_over(p):
        highest, q = max(p[0] + p[1]), step(p, r)
        pigeonhole(p[0] + p[1], highest)
        assert highest >= size(p) - 1
        only_low_cards_recurse(p)
        a_round_conserves(p, r)
        assert same_cards(p, q) and max(q[0] + q[1]) == highest
        unfold(first_takes(p, r))


@lemma(measure=lambda k: k)
@require(lambda p: is_valid(p))
@ensure(lambda p, r, k: leads(at(p, r, k)) == leads(p))
def the_highest_card_always_stays(p: Position, r: bool, k: int):
    if k > 0:
        the_highest_card_always_stays(p, r, k - 1)
        conserves(p, r, k - 1)
        the_highest_card_stays(at(p, r, k - 1), r)


@lemma
@require(lambda p: is_valid(p) and leads(p))
@ensure(lambda p: survives(p), "Fact 3")
def the_highest_card_wins(p: Position):
    out = first_out(p)
    the_highest_card_always_stays(p, RECURSIVE, out)
    unfold(leads(at(p, RECURSIVE, out)))


@definition
def takes_turns(even: Cards, odd: Cards, bar: int) -> bool:
    """A locked position, in which ``bar`` parts the winners from the other cards."""
    return (
        (len(even) % 2 == 0 and len(odd) % 2 == 1 and len(even) > 1 and len(odd) > 1)
        and all(card > bar and card >= len(even) for card in even[::2])
        and all(card > bar and card >= len(odd) - 1 for card in odd[1::2])
        and all(card <= bar for card in even[1::2] + odd[::2])
    )


def locked_at(p, bar):
    return takes_turns(p[0], p[1], bar) or takes_turns(p[1], p[0], bar)


@lemma
@require(lambda even, odd, bar: takes_turns(even, odd, bar))
@ensure(lambda even, odd: even[0] > odd[0] and even[0] >= len(even))
@ensure(lambda even, odd, bar: takes_turns(odd[1:], even[1:] + (even[0], odd[0]), bar))
def the_roles_swap(even: Cards, odd: Cards, bar: int):
    new_even, new_odd = odd[1:], even[1:] + (even[0], odd[0])
    assert even[::2][0] == even[0] and odd[::2][0] == odd[0]
    assert new_even[::2] == odd[1::2] and new_even[1::2] == odd[::2][1:]
    assert new_odd[1::2] == even[::2][1:] + (even[0],)
    assert new_odd[::2] == even[1::2] + (odd[0],)


@lemma(measure=lambda k: k)
@require(lambda p, bar: locked_at(p, bar))
@ensure(lambda p, bar, k: locked_at(at(p, RECURSIVE, k), bar))
def stays_locked(p: Position, bar: int, k: int):
    if k > 0:
        stays_locked(p, bar, k - 1)
        one, two = last = at(p, RECURSIVE, k - 1)
        unfold(step(last, RECURSIVE))
        unfold(first_takes(last, RECURSIVE))
        the_roles_swap(one, two, bar)
        the_roles_swap(two, one, bar)


@lemma
@require(lambda p, bar: locked_at(p, bar))
@ensure(lambda p: survives(p), "Fact 6")
def a_lock_wins(p: Position, bar: int):
    out = first_out(p)
    stays_locked(p, bar, out)
    locked_at(at(p, RECURSIVE, out), bar)
