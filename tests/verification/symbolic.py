"""Stand-ins for integers, tuples and sets that build Z3 terms, and the paths through their use.

A claim about all cards, such as "no card occurs twice", is a formula about one arbitrary card,
``ANY``, and the number of its occurrences. That needs no quantifier, on which Z3 gives up.
Whatever is not defined here raises: ``Unsupported``, or Python's own ``TypeError``.
"""

import operator
from contextlib import suppress
from itertools import pairwise

import z3

ANY = z3.Int("any card")
TIMEOUT_MS = 20_000


class Unsupported(BaseException):
    """The code did something that the stand-ins do not model."""


class Undecided(BaseException):
    """Z3 said "unknown", or ran out of time."""


class Contradiction(BaseException):
    """What is known on this path cannot all be true."""


class Path:
    """One way through the code: its branches, and all that is known along it."""

    current = None

    def __init__(self, script):
        self.script, self.taken, self.untaken = script, [], []
        self.facts = []
        # A fact about ANY holds of every card, and so of each card that the code looks at.
        self.cards = {}
        # The tuples that the all(...) in progress goes through, or None outside one.
        self.domains = None

    def possible(self, *formulas):
        solver = z3.Solver()
        solver.set(timeout=TIMEOUT_MS)
        known = z3.And(*self.facts)
        solver.add(known, *formulas)
        solver.add(*(z3.substitute(known, (ANY, card)) for card in self.cards.values()))
        answer = solver.check()
        if answer == z3.unknown:
            raise Undecided(solver.reason_unknown())
        return answer == z3.sat

    def require_consistent(self):
        """Leave a path whose facts contradict each other, as they would prove anything."""
        if not self.possible():
            raise Contradiction

    def branch(self, formula):
        if not z3.substitute(formula, (ANY, z3.IntVal(0))).eq(formula):
            raise Unsupported("a branch on every card at once")
        if len(self.taken) < len(self.script):
            choice = self.script[len(self.taken)]
        else:
            choice, otherwise = self.possible(formula), self.possible(z3.Not(formula))
            if not (choice or otherwise):
                raise Contradiction
            if choice and otherwise:
                self.untaken.append([*self.taken, False])
        self.taken.append(choice)
        self.facts.append(formula if choice else z3.Not(formula))
        return choice


def explore(run):
    """Call ``run`` once for each feasible path, and give all of its results."""
    scripts, results = [[]], []
    while scripts:
        Path.current = Path(scripts.pop())
        with suppress(Contradiction):
            results.append(run())
        scripts += Path.current.untaken
    return results


def know(formula):
    Path.current.facts.append(formula)


class Value:
    """Closes the doors through which Python would quietly give a default answer."""

    def _refuse(self, *_):
        raise Unsupported(f"this use of a symbolic {type(self).__name__}")

    __bool__ = __eq__ = __ne__ = __hash__ = __iter__ = __repr__ = __str__ = __format__ = _refuse


class Claim(Value):
    """A formula about every card. It can be assumed or proved, but not negated or branched on."""

    def __init__(self, term):
        self.term = term


class Bool(Claim):
    def __bool__(self):
        return Path.current.branch(self.term)


def formula(value):
    if isinstance(value, bool):
        return z3.BoolVal(value)
    if not isinstance(value, Claim):
        raise Unsupported(f"{type(value).__name__} as a condition")
    return value.term


def number(value):
    if not (type(value) is int or isinstance(value, Int)):
        raise Unsupported(f"{type(value).__name__} as an integer")
    return z3.IntVal(value) if type(value) is int else value.term


class Int(Value):
    def __init__(self, term):
        self.term = term

    def __mod__(self, divisor):
        if type(divisor) is not int or divisor <= 0:
            raise Unsupported("% by anything but a positive constant")
        return Int(self.term % divisor)

    def __rsub__(self, other):
        return Int(number(other) - self.term)


def _lift(name, result):
    return lambda self, other: result(getattr(operator, name)(self.term, number(other)))


for _name in "eq", "ne", "lt", "le", "gt", "ge":
    setattr(Int, f"__{_name}__", _lift(_name, Bool))
Int.__add__ = Int.__radd__ = _lift("add", Int)
Int.__sub__ = _lift("sub", Int)


class Tuple(Value):
    """A tuple of cards, of any length.

    ``at(i)`` is its item ``i``, and ``before(i, card)`` is how often ``card`` occurs before that.
    This stays within linear arithmetic. Z3's own sequences timed out on the same goals.
    """

    def __init__(self, length, at, before):
        self.length, self.at, self.before = length, at, before

    @staticmethod
    def fresh(name):
        whole = z3.IntSort()
        at, before = z3.Function(name, whole, whole), z3.Function(f"in {name}", whole, whole, whole)
        cards = Tuple(z3.Int(f"length of {name}"), at, before)
        know(z3.And(cards.length >= 0, before(0, ANY) == 0))
        cards._trust_counts(0, cards.length)
        return cards

    @staticmethod
    def of(value):
        if type(value) not in (tuple, Tuple):
            raise Unsupported(f"{type(value).__name__} as a tuple")
        if type(value) is Tuple:
            return value
        items, zero = list(enumerate(map(number, value))), z3.IntVal(0)
        return Tuple(
            z3.IntVal(len(items)),
            lambda i: sum((z3.If(i == place, item, 0) for place, item in items), zero),
            lambda i, card: sum(
                (z3.If(z3.And(place < i, item == card), 1, 0) for place, item in items), zero
            ),
        )

    def count(self, card=ANY):
        return self.before(self.length, card)

    def _trust_counts(self, *cuts):
        """The trusted lemma: between two cuts a count is not negative, and exact for one item."""
        for low, high in pairwise(cuts):
            count = self.before(high, ANY) - self.before(low, ANY)
            know(count >= 0)
            know(z3.Implies(high == low + 1, count == z3.If(self.at(low) == ANY, 1, 0)))

    def size(self):
        return Size(self)

    def _place(self, index):
        """Count a negative index from the end."""
        place = number(index)
        return z3.simplify(z3.If(place < 0, place + self.length, place))

    def __getitem__(self, index):
        if not isinstance(index, slice):
            place = self._place(index)
            if not Bool(z3.And(place >= 0, place < self.length)):
                raise IndexError("tuple index out of range")
            self._trust_counts(0, place, place + 1, self.length)
            Path.current.cards[self.at(place).get_id()] = self.at(place)
            return Int(self.at(place))
        if index.step is not None:
            raise Unsupported("a slice with a step")

        def clamp(bound, least, default):
            place = default if bound is None else self._place(bound)
            return z3.If(place < least, least, z3.If(place > self.length, self.length, place))

        start = clamp(index.start, 0, z3.IntVal(0))
        stop = clamp(index.stop, start, self.length)
        self._trust_counts(0, start, stop, self.length)
        return Tuple(
            stop - start,
            lambda i: self.at(start + i),
            lambda i, card: self.before(start + i, card) - self.before(start, card),
        )

    def __add__(self, other):
        other, seam = Tuple.of(other), self.length
        return Tuple(
            seam + other.length,
            lambda i: z3.If(i < seam, self.at(i), other.at(i - seam)),
            lambda i, card: z3.If(
                i <= seam, self.before(i, card), self.count(card) + other.before(i - seam, card)
            ),
        )

    def __radd__(self, other):
        return Tuple.of(other) + self

    def __eq__(self, other):
        # Z3 may choose the place, so it finds one where the tuples differ if there is one.
        other, place = Tuple.of(other), z3.FreshInt("place")
        inside = z3.And(place >= 0, place < self.length)
        agree = z3.Implies(inside, self.at(place) == other.at(place))
        return Bool(z3.And(self.length == other.length, agree))

    def __iter__(self):
        if Path.current.domains is None:
            raise Unsupported("a loop over a tuple of unknown length")
        Path.current.domains.append(self)
        yield Int(ANY)


class Size(Int):
    """The length of a tuple, which remembers whose it is."""

    def __init__(self, whose):
        super().__init__(whose.length)
        self.whose = whose


class Set(Value):
    """A set of cards, known by whether it has ``ANY``."""

    def __init__(self, has_any, source=None):
        self.has_any, self.source = has_any, source

    @staticmethod
    def of(cards=()):
        cards = Tuple.of(cards)
        return Set(cards.count() > 0, cards)

    @staticmethod
    def fresh(name):
        return Set(z3.Function(name, z3.IntSort(), z3.BoolSort())(ANY))

    def size(self):
        return SetSize(self.source)

    def __contains__(self, card):
        return bool(Bool(z3.substitute(self.has_any, (ANY, number(card)))))

    def __or__(self, other):
        return Set(z3.Or(self.has_any, other.has_any))

    def __and__(self, other):
        return Set(z3.And(self.has_any, other.has_any))

    def __eq__(self, other):
        return Claim(self.has_any == other.has_any)

    def __le__(self, other):
        return Claim(z3.Implies(self.has_any, other.has_any))


class SetSize(Value):
    """``len(set(cards))``, understood only in ``len(set(cards)) == len(cards)``."""

    def __init__(self, source):
        self.source = source

    def __eq__(self, other):
        if not (isinstance(other, Size) and self.source is other.whose):
            raise Unsupported("the size of a set")
        return Claim(self.source.count() <= 1)


def for_all(conditions):
    """Stand in for ``all``, over plain items or over the cards of one symbolic tuple."""
    path = Path.current
    if path.domains is not None:
        raise Unsupported("nested all(...)")
    path.domains = []
    values = list(conditions)
    domains, path.domains = path.domains, None
    if len(domains) > 1 or (domains and len(values) != 1):
        raise Unsupported("all(...) over more than one tuple")
    if domains and type(values[0]) is not Bool:
        raise Unsupported("a claim about every card inside another")
    body = z3.And(*map(formula, values))
    return Claim(z3.Implies(domains[0].count() > 0, body) if domains else body)
