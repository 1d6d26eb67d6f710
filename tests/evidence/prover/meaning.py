"""What a Z3 term means in Python, once its unknowns have values.

A sequence or a record is a tuple here. The axioms are tested against this meaning, and so is the
prover as a whole. It also tells a true counterexample from a mere guess of Z3's.
"""

import operator
from functools import reduce
from itertools import accumulate
from math import prod
from typing import NamedTuple

import z3

from tests.evidence.prover.caching import cached_by_terms

#: A quantifier is tried on at most so many numbers.
MOST_NUMBERS = 200


class Undecided(Exception):
    """The value cannot be worked out."""


class Table(NamedTuple):
    """An array: the pairs of a key and a value, and the value for all other keys."""

    pairs: frozenset
    default: object

    def get(self, key):
        return dict(self.pairs).get(key, self.default)

    def with_item(self, key, value):
        pairs = dict(self.pairs) | {key: value}
        return Table(
            frozenset(pair for pair in pairs.items() if pair[1] != self.default), self.default
        )


def some_value(sort):
    """What an operation gives outside its domain. No axiom may depend on it."""
    if sort.kind() == z3.Z3_DATATYPE_SORT:
        parts = sort.constructor(0)
        return tuple(some_value(parts.domain(place)) for place in range(parts.arity()))
    if sort.kind() == z3.Z3_ARRAY_SORT:
        return Table(frozenset(), some_value(sort.range()))
    return {z3.Z3_INT_SORT: 77, z3.Z3_BOOL_SORT: False}.get(sort.kind(), ())


#: The slices that a number can stand for. The first is no slice at all, as its step is 0.
SLICES = [slice(None, None, 0), slice(1, None), slice(None, None, -1), slice(-2, 10**30, 2)]


def slice_for(number):
    return SLICES[0] if number == 0 else SLICES[1 + number % (len(SLICES) - 1)]


def _first_difference(items, others):
    places = range(len(items))
    return next((i for i in places if items[i : i + 1] != others[i : i + 1]), None)


# Each gives None outside its domain.
_SEQUENCES = {
    "empty": tuple,
    "len": len,
    "at": lambda items, place: items[place] if 0 <= place < len(items) else None,
    "unit": lambda item: (item,),
    "join": operator.add,
    "slice": lambda items, start, stop: (
        items[start:stop] if 0 <= start <= stop <= len(items) else None
    ),
    "alternate": lambda items, start: items[start::2] if start in (0, 1) else None,
    "picked": lambda items, number: items[slice_for(number)] if number else None,
    "tabulated": lambda length, item: tuple(map(item, range(length))),
    "equal": operator.eq,
    "difference": _first_difference,
    "count": tuple.count,
    "before": lambda items, end, item: items[:end].count(item) if 0 <= end <= len(items) else None,
    "index": lambda items, item: items.index(item) if item in items else None,
    "distinct": lambda items: len(set(items)),
    "repeated": lambda items: max(items, key=items.count, default=None),
    "max": lambda items: max(items, default=None),
    "min": lambda items: min(items, default=None),
    "total": lambda items, end: sum(items[:end]) if 0 <= end <= len(items) else None,
    "accumulate": lambda items: tuple(accumulate(items)),
}
_Z3S_OWN = {
    z3.Z3_OP_TRUE: lambda: True,
    z3.Z3_OP_FALSE: lambda: False,
    z3.Z3_OP_NOT: operator.not_,
    z3.Z3_OP_EQ: operator.eq,
    z3.Z3_OP_DISTINCT: operator.ne,
    z3.Z3_OP_LT: operator.lt,
    z3.Z3_OP_LE: operator.le,
    z3.Z3_OP_GT: operator.gt,
    z3.Z3_OP_GE: operator.ge,
    z3.Z3_OP_ADD: lambda *parts: sum(parts),
    z3.Z3_OP_SUB: lambda *parts: reduce(operator.sub, parts),
    z3.Z3_OP_MUL: lambda *parts: prod(parts),
    z3.Z3_OP_UMINUS: operator.neg,
    # Z3's remainder is never negative.
    z3.Z3_OP_MOD: lambda number, divisor: number % abs(divisor),
    z3.Z3_OP_IDIV: lambda number, divisor: (number - number % abs(divisor)) // divisor,
    z3.Z3_OP_DT_CONSTRUCTOR: lambda *parts: parts,
    z3.Z3_OP_CONST_ARRAY: lambda default: Table(frozenset(), default),
    z3.Z3_OP_STORE: Table.with_item,
    z3.Z3_OP_SELECT: Table.get,
}


def _is_the_variable(term):
    return z3.is_var(term) and z3.get_var_index(term) == 0


def _conjuncts(term):
    if not z3.is_and(term):
        return [term]
    return [part for child in term.children() for part in _conjuncts(child)]


class Meaning:
    """Evaluates terms. ``bound`` holds the values of the quantified variables, innermost last."""

    def __init__(self, symbol):
        #: Gives the value of any other constant or function, from its declaration and arguments.
        self.symbol = symbol

    def __call__(self, term, bound=()):
        return _compile(term)((self.symbol, *bound))


@cached_by_terms
def _compile(term):
    """Give the function from a scope to the value of the term.

    A scope starts with the ``symbol`` of a ``Meaning``. The values of the variables follow.
    """
    if z3.is_var(term):
        return operator.itemgetter(-1 - z3.get_var_index(term))
    if z3.is_int_value(term):
        number = term.as_long()
        return lambda scope: number
    if z3.is_quantifier(term):
        return _compile_quantifier(term)
    parts = list(map(_compile, term.children()))
    declaration = term.decl()
    match declaration.kind():
        case z3.Z3_OP_AND:
            return lambda scope: all(part(scope) for part in parts)
        case z3.Z3_OP_OR:
            return lambda scope: any(part(scope) for part in parts)
        case z3.Z3_OP_IMPLIES:
            return lambda scope: not parts[0](scope) or parts[1](scope)
        case z3.Z3_OP_ITE:
            return lambda scope: parts[1](scope) if parts[0](scope) else parts[2](scope)
    if declaration.kind() == z3.Z3_OP_UNINTERPRETED and declaration.name() not in _SEQUENCES:
        return _compile_symbol(declaration, parts)
    operation = _operation(declaration)
    return lambda scope: operation(*(part(scope) for part in parts))


def _compile_symbol(declaration, parts):
    def value_in(scope):
        symbol = scope[0]
        return symbol(declaration, *(part(scope) for part in parts))

    return value_in


@cached_by_terms
def _operation(declaration):
    if declaration.kind() == z3.Z3_OP_DT_ACCESSOR:
        record = declaration.domain(0)
        places = range(record.constructor(0).arity())
        return operator.itemgetter(
            next(place for place in places if record.accessor(0, place).eq(declaration))
        )
    if declaration.kind() != z3.Z3_OP_UNINTERPRETED:
        return _Z3S_OWN[declaration.kind()]
    partial, otherwise = _SEQUENCES[declaration.name()], some_value(declaration.range())

    def total(*arguments):
        result = partial(*arguments)
        return otherwise if result is None else result

    return total


def _compile_quantifier(term):
    body = term.body()
    holds = _compile(body)
    if term.is_lambda():
        return lambda scope: lambda value: holds((*scope, value))

    def for_all(scope):
        inner = (*scope, None)
        if z3.is_implies(body):
            members = _members(body.arg(0), inner)
        else:  # Two sets are compared.
            members = _union(body.children(), inner)
        if members is not None:
            return all(holds((*scope, member)) for member in members)
        is_number = term.var_sort(0).kind() == z3.Z3_INT_SORT
        if is_number and not all(holds((*scope, number)) for number in range(MOST_NUMBERS)):
            return False
        raise Undecided

    return for_all


def _union(tests, scope):
    members = [_members(test, scope) for test in tests]
    return None if None in members else [member for part in members for member in part]


def _members(test, scope):
    """List values of the innermost variable, such that no other passes. None if it cannot."""
    if z3.is_false(test):
        return []
    if z3.is_or(test):
        return _union(test.children(), scope)
    if z3.is_and(test):
        parts = _conjuncts(test)
        found = [_range(parts, scope), *(_members(part, scope) for part in parts)]
        return next((members for members in found if members is not None), None)
    if z3.is_select(test) and _is_the_variable(test.arg(1)):
        table = _compile(test.arg(0))(scope)
        return None if table.default else [key for key, _ in table.pairs]
    if z3.is_gt(test) and z3.is_app(test.arg(0)) and test.arg(0).decl().name() == "count":
        items, item = test.arg(0).children()
        if _is_the_variable(item) and test.arg(1).eq(z3.IntVal(0)):
            return _compile(items)(scope)
    return None


def _range(tests, scope):
    """The prover writes a range as ``And(variable >= 0, variable < end)``."""
    if len(tests) < 2 or not (z3.is_ge(tests[0]) and _is_the_variable(tests[0].arg(0))):
        return None
    if z3.is_lt(tests[1]) and _is_the_variable(tests[1].arg(0)):
        start, end = _compile(tests[0].arg(1))(scope), _compile(tests[1].arg(1))(scope)
        return range(start, end) if end - start <= MOST_NUMBERS else None
    return None
