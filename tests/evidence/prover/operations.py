"""Python's operators on the prover's values. Whatever is not listed here is refused."""

import ast
import operator
from enum import Enum
from types import NoneType, UnionType

import z3

from tests.evidence.prover.heap import cells_in, frozen_copy
from tests.evidence.prover.source import Unsupported, is_generated, method_of
from tests.evidence.prover.values import (
    Callback,
    Cell,
    Dict,
    Object,
    Seq,
    Set,
    class_of,
    from_term,
    hint_of,
    sort_of,
    to_term,
)

_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_ON_CONSTANTS = {ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow}
_ORDER = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_SINGLETONS = NoneType | Enum | type | type(NotImplemented)


def negation(claim):
    return not claim if isinstance(claim, bool) else z3.Not(claim)


def every(claims):
    claims = [claim for claim in claims if claim is not True]
    if any(claim is False for claim in claims):
        return False
    return True if not claims else claims[0] if len(claims) == 1 else z3.And(claims)


def some(claims):
    claims = [claim for claim in claims if claim is not False]
    if any(claim is True for claim in claims):
        return True
    return False if not claims else claims[0] if len(claims) == 1 else z3.Or(claims)


def is_number(value):
    return type(value) in (int, bool) or z3.is_int(value) or z3.is_bool(value)


def number(value):
    if not is_number(value):
        raise Unsupported(f"{value!r} as an integer")
    return z3.If(value, 1, 0) if z3.is_bool(value) else int(value) if type(value) is bool else value


class Operations:
    """The operators, for a frame that has a ``path``, can ``call`` and can ``oblige``."""

    def truth(self, value):
        if type(value) is bool or z3.is_bool(value):
            return value
        if is_number(value):
            return value != 0
        if isinstance(value, Object) and not method_of(value.cls, "__bool__"):
            return not method_of(value.cls, "__len__") or self.length(value) > 0
        if isinstance(value, Seq | Dict | tuple):
            return self.length(value) > 0
        if value is None:
            return False
        raise Unsupported(f"the truth of {value!r}")

    def length(self, value):
        if isinstance(value, tuple):
            return len(value)
        if isinstance(value, Seq):
            return value.length
        if isinstance(value, Dict):
            return value.parts()[2]
        if isinstance(value, Set) and value.source:
            return value.source.theory.distinct(value.source.content)
        return number(self.special(value, "__len__"))

    def special(self, value, name, *arguments):
        if not (isinstance(value, Object) and method_of(value.cls, name)):
            raise Unsupported(f"{name} of {value!r}")
        return self.call(method_of(value.cls, name), [value, *arguments], {})

    def choose(self, condition, first, second):
        """Give one value that is ``first`` if the condition holds, or else branch."""
        if isinstance(condition, bool):
            return first if condition else second
        if type(first) is type(second) is tuple and len(first) == len(second):
            return tuple(self.choose(condition, *pair) for pair in zip(first, second, strict=True))
        plain = all(is_number(each) or isinstance(each, Seq) for each in (first, second))
        if plain and hint_of(first) == hint_of(second) and not list(cells_in((first, second))):
            hint = hint_of(first)
            term = z3.If(condition, to_term(first, hint), to_term(second, hint))
            return from_term(self.path, term if hint is bool else self.path.named(term), hint)
        return first if self.path.decide(condition) else second

    def sequence(self, value, item=None):
        """Give a tuple of known length as one of any length."""
        if isinstance(value, Seq):
            return value
        if not isinstance(value, tuple) or not (value or item):
            raise Unsupported(f"{value!r} as a sequence")
        item = item or hint_of(value[0])
        return Seq(self.path, tuple, item, to_term(value, tuple[item, ...]))

    def derived(self, items, term, kind=None):
        """Give a new sequence with items of ``items``, which must not be shared cells."""
        if not self.ghost and items.item not in (int, str, tuple[int, int], tuple[str, str]):
            raise Unsupported(f"a copy of a sequence of {items.item}")
        # Z3 passes over a term that stands only inside quantifiers.
        self.path.facts.append(items.theory.len(term) >= 0)
        return Seq(self.path, kind or items.kind, items.item, term)

    def binary(self, op, left, right):
        kind = type(op)
        if is_number(left) and is_number(right):
            left, right = number(left), number(right)
            if kind in _ARITHMETIC:
                return _ARITHMETIC[kind](left, right)
            if kind in _ON_CONSTANTS and type(right) is int and right > 0:
                if type(left) is int:
                    return _ON_CONSTANTS[kind](left, right)
                if kind is not ast.Pow:  # With a positive divisor, Z3 rounds as Python does.
                    return left / right if kind is ast.FloorDiv else left % right
        elif kind is ast.BitOr and all(isinstance(x, type | UnionType) for x in (left, right)):
            return left | right
        elif kind in (ast.BitOr, ast.BitAnd) and isinstance(left, Set) and isinstance(right, Set):
            both = z3.Or if kind is ast.BitOr else z3.And
            return Set(left.item or right.item, lambda item: both(left.has(item), right.has(item)))
        elif kind is ast.Add and isinstance(left, Object):
            return self.special(left, "__add__", right)
        elif kind is ast.Add and type(left) is type(right) is tuple:
            return left + right
        elif kind is ast.Add and class_of(left) is class_of(right):
            left, right = self._alike(left, right)
            return self.derived(left, left.theory.join(left.content, right.content))
        raise Unsupported(f"{kind.__name__} of {left!r} and {right!r}")

    def _alike(self, left, right):
        item = next((each.item for each in (left, right) if isinstance(each, Seq)), None)
        left, right = self.sequence(left, item), self.sequence(right, item)
        if left.item != right.item:
            raise Unsupported("sequences of different items")
        return left, right

    def compare(self, op, left, right):
        match op:
            case ast.Eq():
                return self.equal(left, right)
            case ast.NotEq() if not (isinstance(left, Object) and method_of(left.cls, "__ne__")):
                return negation(self.equal(left, right))
            case ast.Is() | ast.IsNot():
                same = self.identical(left, right)
                return same if isinstance(op, ast.Is) else negation(same)
            case ast.In() | ast.NotIn():
                found = self.contains(right, left)
                return found if isinstance(op, ast.In) else negation(found)
            case ast.LtE() if isinstance(left, Set):
                return self._for_items(left, self.as_set(right), z3.Implies)
            case ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE():
                return _ORDER[type(op)](number(left), number(right))
        raise Unsupported(f"{type(op).__name__} of {left!r} and {right!r}")

    def identical(self, left, right):
        if isinstance(left, Callback) and right is None:
            return left.is_none
        pair = left, right
        if not any(isinstance(each, Callback) for each in pair) and (
            any(isinstance(each, _SINGLETONS) for each in pair)
            or all(isinstance(x, Cell) and x.mutable and not (x.lost or x.read_only) for x in pair)
        ):
            return left is right
        raise Unsupported(f"the identity of {left!r} and {right!r}")

    def equal(self, left, right):
        if is_number(left) and is_number(right):
            both_bool = class_of(left) is class_of(right) is bool
            return left == right if both_bool else number(left) == number(right)
        if isinstance(left, Object) or isinstance(right, Object):
            return self._equal_objects(left, right)
        if isinstance(left, Set) or isinstance(right, Set):
            return self._for_items(self.as_set(left), self.as_set(right), operator.eq)
        if any(isinstance(each, _SINGLETONS) for each in (left, right)):
            return self.identical(left, right)
        if class_of(left) is not class_of(right):
            return False
        if class_of(left) is dict and self.ghost:
            return left.content == right.content
        if class_of(left) is str:
            return to_term(left, str) == to_term(right, str)
        if type(left) is type(right) is tuple:
            return len(left) == len(right) and every(list(map(self.equal, left, right)))
        left, right = self._alike(left, right)
        return left.theory.equal(self.derived(left, left.content).content, right.content)

    def _equal_objects(self, left, right):
        if not isinstance(left, Object):
            raise Unsupported("a comparison with an object on the right only")
        if method_of(left.cls, "__eq__") and not self.ghost:
            result = self.special(left, "__eq__", right)
            if class_of(result) is bool:
                return result
        elif class_of(right) is left.cls and (self.ghost or is_generated(left.cls.__eq__)):
            return every([self.equal(part, right.content[n]) for n, part in left.content.items()])
        raise Unsupported(f"the equality of a {left.cls.__name__} and {right!r}")

    def as_set(self, value):
        if isinstance(value, frozenset):
            return from_term(self.path, to_term(value, frozenset[str]), frozenset[str])
        if not isinstance(value, Set):
            raise Unsupported(f"{value!r} as a set")
        return value

    def _for_items(self, left, right, relation):
        with self.path.for_any(sort_of(left.item or right.item)) as item:
            return z3.ForAll([item], relation(left.has(item), right.has(item)))

    def contains(self, container, item):
        if isinstance(container, tuple):
            return some([self.equal(each, item) for each in container])
        if isinstance(container, Seq) and container.item in (int, str):
            return container.theory.count(container.content, to_term(item, container.item)) > 0
        if isinstance(container, Dict):
            return container.parts()[0][to_term(item, container.key)]
        members = self.as_set(container)
        return members.item is not None and members.has(to_term(item, members.item))

    def _place(self, index, length):
        """Count a negative index from the end."""
        index = number(index)
        if type(index) is int:
            return index + length if index < 0 else index
        return self.path.named(z3.If(index < 0, index + length, index))

    def item(self, items, index):
        if isinstance(items, Object):
            return self.special(items, "__getitem__", index)
        if isinstance(items, Dict):
            self.oblige(self.contains(items, index), "The key is there")
            return from_term(self.path, items.parts()[1][to_term(index, items.key)], items.value)
        if isinstance(index, slice):
            return self.part(items, index)
        if not isinstance(items, tuple | Seq):
            raise Unsupported(f"an item of {items!r}")
        # A proof's indices are never negative unless they are constants.
        plain = self.ghost and z3.is_int(index)
        place = index if plain else self._place(index, self.length(items))
        self.oblige(every([place >= 0, place < self.length(items)]), "The index is in range")
        if isinstance(items, Seq):
            return self.at(items, place)
        if type(place) is int and not 0 <= place < len(items):
            raise Unsupported("an index that is out of range")
        found = items[-1]
        for each in range(len(items) - 1):
            found = self.choose(place == each, items[each], found)
        return found

    def at(self, items, place):
        found = from_term(self.path, items.theory.at(items.content, place), items.item)
        if list(cells_in(found)) and not self.ghost:
            raise Unsupported("a mutable item of a list, other than by pop()")
        self.path.assume(items.theory.occurs_at(items.content, place))
        return frozen_copy(found) if self.ghost else found

    def bounds(self, items, part):
        """Give the ends of a slice, moved into range as Python moves them."""
        length = items.length

        def end(bound, least, default):
            if bound is None:
                return default
            place = self._place(bound, length)
            clamped = z3.If(place < least, least, z3.If(place > length, length, place))
            return self.path.named(clamped)

        start = end(part.start, z3.IntVal(0), z3.IntVal(0))
        return start, end(part.stop, start, length)

    def part(self, items, part):
        ends = part.start, part.stop, part.step
        constant = all(end is None or type(end) is int for end in ends)
        if isinstance(items, tuple) and constant and part.step != 0:
            return items[part]
        items = self.sequence(items)
        if items.kind in (tuple, list) and part.step is None:
            return self.derived(items, items.theory.slice(items.content, *self.bounds(items, part)))
        if items.kind in (tuple, list) and constant and ends in [(None, None, 2), (1, None, 2)]:
            return self.derived(items, items.theory.alternate(items.content, part.start or 0))
        raise Unsupported(f"the slice {part}")
