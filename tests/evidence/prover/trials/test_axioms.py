"""Each trusted axiom is true of Python's own tuples, on all small ones."""

from itertools import product

import pytest
import z3

from tests.evidence.prover.meaning import Meaning
from tests.evidence.prover.sequences import INT, Sequences

THEORY = Sequences(INT)
AXIOMS = [
    part for axiom in THEORY.axioms for part in (axiom.children() if z3.is_and(axiom) else [axiom])
]
TUPLES = [items for size in range(4) for items in product([0, 1], repeat=size)] + [(2, -1, 0, 2, 1)]
NUMBERS = range(-1, 4)


def counterexample(axiom):
    meaning = Meaning(symbol=None)
    if not z3.is_quantifier(axiom):
        return None if meaning(axiom) else ()
    sorts = map(axiom.var_sort, range(axiom.num_vars()))
    cases = product(*(NUMBERS if sort == INT else TUPLES for sort in sorts))
    body = axiom.body()
    return next((values for values in cases if not meaning(body, values)), None)


@pytest.mark.parametrize("number", range(len(AXIOMS)))
def test_the_axiom_is_true(number):
    assert counterexample(AXIOMS[number]) is None, AXIOMS[number]


def test_the_fact_about_an_item_is_true():
    items, place = z3.Const("items", THEORY.sort), z3.Int("place")
    assert counterexample(z3.ForAll([items, place], THEORY.occurs_at(items, place))) is None


def test_a_false_axiom_is_noticed():
    items, place = z3.Const("items", THEORY.sort), z3.Int("place")
    unguarded = THEORY.count(items, THEORY.at(items, place)) > 0
    assert counterexample(z3.ForAll([items, place], unguarded)) == ((), -1)
