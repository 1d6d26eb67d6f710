"""What Z3 is told about tuples and lists. These axioms are trusted, and tested against Python.

Z3's own sequences time out on our goals. So a sequence is an opaque value here, and each axiom
names the terms that set it off.
"""

from functools import cache

import z3
from z3 import And, If, Implies, Or

from tests.evidence.prover.caching import symbol

INT, BOOL = z3.IntSort(), z3.BoolSort()


def _all(variables, body, *triggers):
    patterns = [z3.MultiPattern(*each) if isinstance(each, tuple) else each for each in triggers]
    # One quantifier for each, since Z3 is slow to try a second trigger of several terms.
    return And([z3.ForAll(variables, body, patterns=[pattern]) for pattern in patterns])


class Sequences:
    """The operations on sequences of one sort of item."""

    def __init__(self, item):
        self.item = item
        self.sort = seq = z3.DeclareSort(f"{item}s")
        self.empty = z3.Const("empty", seq)
        self.len = symbol("len", seq, INT)
        self.at = symbol("at", seq, INT, item)
        self.unit = symbol("unit", item, seq)
        self.join = symbol("join", seq, seq, seq)
        self.slice = symbol("slice", seq, INT, INT, seq)
        self.alternate = symbol("alternate", seq, INT, seq)  # items[start::2]
        self.picked = symbol("picked", seq, INT, seq)  # items[the slice with that number]
        self.equal = symbol("equal", seq, seq, BOOL)
        self.difference = symbol("difference", seq, seq, INT)  # A place where they differ.
        self.count = symbol("count", seq, item, INT)
        self.before = symbol("before", seq, INT, item, INT)  # items[:end].count(item)
        self.index = symbol("index", seq, item, INT)
        self.distinct = symbol("distinct", seq, INT)  # len(set(items))
        self.repeated = symbol("repeated", seq, item)  # An item that occurs twice.
        self.max, self.min = symbol("max", seq, item), symbol("min", seq, item)
        self.total = symbol("total", seq, INT, INT)  # sum(items[:end])
        self.accumulate = symbol("accumulate", seq, seq)
        self.shapes = list(self._shapes())
        self.axioms = [*self.shapes, *self._counts(), *(self._sums() if item == INT else [])]

    def _shapes(self):
        s, t = z3.Consts("s t", self.sort)
        x, (i, a, b) = z3.Const("x", self.item), z3.Ints("i a b")
        size, at = self.len, self.at
        joined, part, half = self.join(s, t), self.slice(s, a, b), self.alternate(s, a)
        inside, equal = And(a >= 0, a <= b, b <= size(s)), self.equal(s, t)
        yield size(self.empty) == 0
        yield _all([s], And(size(s) >= 0, Implies(size(s) == 0, s == self.empty)), size(s))
        yield _all([x], And(size(self.unit(x)) == 1, at(self.unit(x), 0) == x), self.unit(x))
        yield _all([s, t], size(joined) == size(s) + size(t), joined)
        fork = If(i < size(s), at(s, i), at(t, i - size(s)))
        within = And(i >= 0, i < size(joined))
        yield _all([s, t, i], Implies(within, at(joined, i) == fork), at(joined, i))
        whole = Implies(And(a == 0, b == size(s)), part == s)
        yield _all([s, a, b], Implies(inside, And(size(part) == b - a, whole)), part)
        within = And(inside, i >= 0, i < b - a)
        yield _all([s, a, b, i], Implies(within, at(part, i) == at(s, a + i)), at(part, i))
        yield _all([s, a], Implies(Or(a == 0, a == 1), size(half) == (size(s) - a + 1) / 2), half)
        within = And(Or(a == 0, a == 1), i >= 0, i < size(half))
        yield _all([s, a, i], Implies(within, at(half, i) == at(s, a + 2 * i)), at(half, i))
        place = self.difference(s, t)
        differ = And(place >= 0, place < size(s), at(s, place) != at(t, place))
        yield _all([s, t], And(equal == (s == t), Or(equal, size(s) != size(t), differ)), equal)

    def _counts(self):
        s, t = z3.Consts("s t", self.sort)
        (x, y), (a, b) = z3.Consts("x y", self.item), z3.Ints("a b")
        size, count, before = self.len, self.count, self.before
        joined, part, unit = self.join(s, t), self.slice(s, a, b), self.unit(y)
        yield _all([s, x], And(count(s, x) >= 0, count(s, x) <= size(s)), count(s, x))
        yield _all([x, y], count(unit, x) == If(x == y, 1, 0), count(unit, x))
        yield _all(
            [s, t, x],
            count(joined, x) == count(s, x) + count(t, x),
            count(joined, x),
            (joined, count(s, x)),
            (joined, count(t, x)),
        )
        yield _all(
            [s, a, b, x],
            Implies(
                And(a >= 0, a <= b, b <= size(s)),
                count(part, x) == before(s, b, x) - before(s, a, x),
            ),
            count(part, x),
            (part, count(s, x)),
        )
        some = before(s, a, x)
        laws = And(
            And(some >= 0, some <= count(s, x)),
            Implies(a == 0, some == 0),
            Implies(a == 1, some == If(self.at(s, 0) == x, 1, 0)),
            Implies(a == size(s), some == count(s, x)),
        )
        yield _all([s, a, x], Implies(And(a >= 0, a <= size(s)), laws), some)
        picked = count(self.picked(s, a), x)
        yield _all([s, a, x], picked <= count(s, x), picked)
        place = self.index(s, x)
        found = And(place >= 0, place < size(s), self.at(s, place) == x)
        yield _all([s, x], Implies(count(s, x) > 0, found), place)
        unique = self.distinct(s) == size(s)
        yield _all([s], Or(unique, count(s, self.repeated(s)) > 1), self.distinct(s))
        yield _all([s, x], Implies(unique, count(s, x) <= 1), (self.distinct(s), count(s, x)))

    def _sums(self):
        s, (x, i, j) = z3.Const("s", self.sort), z3.Ints("x i j")
        size, count, total, sums = self.len, self.count, self.total, self.accumulate(s)
        for best, beats in (self.max(s), x <= self.max(s)), (self.min(s), x >= self.min(s)):
            yield _all([s], Implies(size(s) > 0, count(s, best) > 0), best)
            yield _all([s, x], Implies(count(s, x) > 0, beats), (best, count(s, x)))
        yield _all([s, i], Implies(i == 0, total(s, i) == 0), total(s, i))
        step = Implies(
            And(i >= 0, j == i + 1, j <= size(s)), total(s, j) == total(s, i) + self.at(s, i)
        )
        yield _all([s, i, j], step, (total(s, i), total(s, j)))
        prefix = total(self.slice(s, 0, j), i)
        yield _all(
            [s, i, j], Implies(And(i >= 0, i <= j, j <= size(s)), prefix == total(s, i)), prefix
        )
        yield _all([s], size(sums) == size(s), sums)
        within = And(i >= 0, i < size(s))
        yield _all([s, i], Implies(within, self.at(sums, i) == total(s, i + 1)), self.at(sums, i))

    def tabulated(self, length, place, item):
        """The sequence that has ``item`` at each ``place``. No solver sees this term."""
        table = z3.Lambda([place], item)
        return z3.Function("tabulated", INT, table.sort(), self.sort)(length, table)

    def occurs_at(self, items, place):
        """An item that is looked at occurs. As an axiom, this would set itself off for ever."""
        inside = And(place >= 0, place < self.len(items))
        return Implies(inside, self.count(items, self.at(items, place)) > 0)


#: Those that this process has used so far.
IN_USE = []


@cache
def sequences_of(sort):
    IN_USE.append(Sequences(sort))
    return IN_USE[-1]
