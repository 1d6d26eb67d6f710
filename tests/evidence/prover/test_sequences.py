"""Each trusted axiom is true of Python's own tuples, on all small ones."""

import operator
from itertools import accumulate, product
from math import prod

import pytest
import z3

from tests.evidence.prover.sequences import INT, Sequences

THEORY = Sequences(INT)
AXIOMS = [
    part for each in THEORY.axioms for part in (each.children() if z3.is_and(each) else [each])
]
TUPLES = [items for size in range(4) for items in product([0, 1], repeat=size)] + [(2, -1, 0, 2, 1)]
NUMBERS = range(-1, 4)
UNKNOWN = 77  # What an operation gives outside its domain. No axiom may depend on it.

MEANING = {
    "empty": tuple,
    "len": len,
    "at": lambda s, i: s[i] if 0 <= i < len(s) else UNKNOWN,
    "unit": lambda x: (x,),
    "join": operator.add,
    "slice": lambda s, a, b: s[a:b] if 0 <= a <= b <= len(s) else (UNKNOWN,),
    "alternate": lambda s, a: s[a::2] if a in (0, 1) else (UNKNOWN,),
    "equal": operator.eq,
    "difference": lambda s, t: next((i for i, x in enumerate(s) if t[i : i + 1] != (x,)), UNKNOWN),
    "count": tuple.count,
    "before": lambda s, a, x: s[:a].count(x) if 0 <= a <= len(s) else UNKNOWN,
    "index": lambda s, x: s.index(x) if x in s else UNKNOWN,
    "distinct": lambda s: len(set(s)),
    "repeated": lambda s: max(s, key=s.count, default=UNKNOWN),
    "max": lambda s: max(s, default=UNKNOWN),
    "min": lambda s: min(s, default=UNKNOWN),
    "total": lambda s, i: sum(s[:i]) if 0 <= i <= len(s) else UNKNOWN,
    "accumulate": lambda s: tuple(accumulate(s)),
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "=>": lambda premise, conclusion: not premise or conclusion,
    "if": lambda test, first, second: first if test else second,
    "=": operator.eq,
    "distinct values": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": lambda *parts: prod(parts),
    "div": operator.floordiv,
}


def as_python(term):
    """Give a function from the values of the bound variables to the value of ``term``."""
    if z3.is_var(term):
        return operator.itemgetter(-1 - z3.get_var_index(term))
    if z3.is_int_value(term):
        number = term.as_long()
        return lambda values: number
    meaning = MEANING["distinct values" if z3.is_distinct(term) else term.decl().name()]
    parts = list(map(as_python, term.children()))
    return lambda values: meaning(*(part(values) for part in parts))


def counterexample(axiom):
    bound = range(axiom.num_vars()) if z3.is_quantifier(axiom) else []
    domains = [NUMBERS if axiom.var_sort(each) == INT else TUPLES for each in bound]
    holds = as_python(axiom.body() if bound else axiom)
    return next((values for values in product(*domains) if not holds(values)), None)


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
