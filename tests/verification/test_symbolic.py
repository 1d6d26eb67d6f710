"""The stand-ins agree with Python on concrete values, and refuse what they do not model."""

from itertools import product

import pytest
import z3

from tests.verification.prover import stand_ins
from tests.verification.rebind import rebind
from tests.verification.symbolic import (
    Claim,
    Int,
    Path,
    Tuple,
    Unsupported,
    explore,
    formula,
)

TUPLES = [(), (1,), (2, 2), (0, -1, 2)]
AGREES = [
    lambda a, b, n: a[n],
    lambda a, b, n: a[n:],
    lambda a, b, n: a[:n],
    lambda a, b, n: a[n : 1 - n],
    lambda a, b, n: (n,) + a + b + (n, 3),
    lambda a, b, n: a == b,
    lambda a, b, n: (len(a) + n - 1) % 2,
    lambda a, b, n: min((len(a), n)),
    lambda a, b, n: (n < 1) and 2 or (n <= 1) and 3 or (n > 2) and 4 or (n >= 2) and n != 3,
    lambda a, b, n: (len(a), n) in [(1, -1), (2, 0)],
]
CLAIMS = [
    lambda a, b: len(set(a)) == len(a),
    lambda a, b: set(a) & set(b) == set(),
    lambda a, b: set(a) | set(b) == set(b),
    lambda a, b: set(a[1:]) <= set(b + a[:1]),
    lambda a, b: set((b + a)[1:3]) <= set(((1,) + a + (2,))[-2:] + (((1,) + b)[0],)),
    lambda a, b: all(card >= 0 for card in a),
    lambda a, b: all(len(each) > 1 for each in (a, b)),
]
REFUSED = [
    lambda a, b, n: a[::2],
    lambda a, b, n: [card for card in a],  # noqa: C416
    lambda a, b, n: sorted(a),
    lambda a, b, n: n is len(a),
    lambda a, b, n: 1 if a else 2,
    lambda a, b, n: 1 if n else 2,
    lambda a, b, n: n in a,
    lambda a, b, n: n * 2,
    lambda a, b, n: n == 1.0,
    lambda a, b, n: a != b,
    lambda a, b, n: a == [1],
    lambda a, b, n: {1: 2}[n],
    lambda a, b, n: (1, 2)[n],
    lambda a, b, n: f"{n}",
    lambda a, b, n: isinstance(n, Tuple),
    lambda a, b, n: not set(a) <= set(b),
    lambda a, b, n: len(set(a)) == len(b),
    lambda a, b, n: all(card > 0 or card < 0 for card in a),
    lambda a, b, n: all(x > y for x in a for y in b),
    lambda a, b, n: all(all(x > y for x in a) for y in b),
]


def _valid(claim):
    return not Path.current.possible(z3.Not(claim))


def _concrete(value):
    if isinstance(value, Claim):
        return _valid(value.term)
    if isinstance(value, Tuple):
        places = range(_concrete(value.size()))
        return tuple(_concrete(Int(value.at(z3.IntVal(place)))) for place in places)
    return z3.simplify(value.term).as_long() if isinstance(value, Int) else value


def _outcome(function, *arguments):
    try:
        return function(*arguments)
    except IndexError:
        return IndexError


@pytest.mark.parametrize("function", AGREES)
def test_expression_agrees_with_python(function):
    for a, b, n in product(TUPLES, [(), (1,), (0, -1, 3)], range(-4, 5)):

        def run(a=a, b=b, n=n):
            arguments = Tuple.of(a), Tuple.of(b), Int(z3.IntVal(n))
            return _concrete(_outcome(rebind(function, stand_ins()), *arguments))

        assert explore(run) == [_outcome(function, a, b, n)]


@pytest.mark.parametrize("function", CLAIMS)
def test_claim_and_trusted_lemmas_agree_with_python(function):
    for a, b in product(TUPLES, repeat=2):

        def run(a=a, b=b):
            claim = rebind(function, stand_ins())(Tuple.of(a), Tuple.of(b))
            # Of concrete tuples the lemma must be true outright, not merely assumed.
            lemmas, Path.current.facts = z3.And(*Path.current.facts), []
            assert _valid(lemmas)
            return _valid(formula(claim))

        assert explore(run) == [function(a, b)]


@pytest.mark.parametrize("function", REFUSED)
def test_what_is_not_modelled_is_refused(function):
    def run():
        return rebind(function, stand_ins())(Tuple.fresh("a"), Tuple.fresh("b"), Int(z3.Int("n")))

    with pytest.raises((Unsupported, TypeError)):
        explore(run)


def test_both_sides_of_an_open_branch_are_explored():
    assert explore(lambda: bool(Int(z3.Int("n")) > 0)) == [True, False]
