"""Python's operators on the prover's values. Each first asks whether its form is accepted."""

import ast
import operator
from enum import Enum
from types import NoneType, NotImplementedType

import z3

from tests.evidence.prover.classes import is_generated, method_of
from tests.evidence.prover.heap import cells_in, frozen_copy, is_mutable
from tests.evidence.prover.logic import every, negation, some
from tests.evidence.prover.sorts import is_plain_data, sort_of
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.terms import from_term, to_term
from tests.evidence.prover.values import (
    AnySlice,
    Callback,
    CardValue,
    Dict,
    Object,
    Seq,
    Set,
    class_of,
    kind_of,
    type_of,
)

SYMBOLS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitOr: "|",
    ast.BitAnd: "&",
}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_ORDER = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_SINGLETONS = NoneType | NotImplementedType | Enum | type


def is_size(number):
    """Tell whether Python takes the number for a size, even where ``sys.maxsize`` is smallest."""
    return every([number >= 0, number < 2**31])


def _divided(symbol, left, right):
    # With a positive divisor, Z3 rounds as Python does.
    if type(right) is not int or right <= 0:
        raise Unsupported(f"{symbol} by anything but a positive constant")
    if symbol == "%":
        return left % right
    return left // right if type(left) is int else left / right


class Operations:
    """For a frame that has a ``path``, and can ``accept``, ``call`` and ``prove_no_error``."""

    def truth(self, value):
        self.accept("if {}", value)
        if kind_of(value) == "bool":
            return value
        if kind_of(value) == "int":
            return value != 0
        return self.length(value) > 0

    def length(self, value):
        match value:
            case tuple():
                return len(value)
            case Seq():
                return value.length
            case Dict():
                return value.parts()[2]
            case Set(source=Seq() as items):
                return items.theory.distinct(items.content)
        length = self.special(value, "__len__")
        if kind_of(length) != "int":
            raise Unsupported(f"a length that is {kind_of(length)}")
        is_of_a_sequence = z3.is_expr(length) and length.decl().name() == "len"
        if not is_of_a_sequence:
            self.prove_no_error(is_size(length), "A length is a size", None)
        return length

    def special(self, value, name, *arguments):
        if not (isinstance(value, Object) and method_of(value.cls, name)):
            raise Unsupported(f"{name} of {kind_of(value)}")
        return self.call(method_of(value.cls, name), [value, *arguments], {})

    def choose(self, condition, first, second):
        """Give one value that is ``first`` if the condition holds, or else branch."""
        if isinstance(condition, bool):
            return first if condition else second
        if type(first) is type(second) is tuple and len(first) == len(second):
            return tuple(self.choose(condition, *pair) for pair in zip(first, second, strict=True))
        kinds = {kind_of(first), kind_of(second)}
        if kinds in [{"int"}, {"bool"}, {"tuple"}] and type_of(first) == type_of(second):
            annotation = type_of(first)
            term = z3.If(condition, to_term(first, annotation), to_term(second, annotation))
            if annotation is not bool:
                term = self.path.named(term)
            return from_term(self.path, term, annotation)
        return first if self.path.decide(condition) else second

    def sequence(self, value, item=None):
        """Give a tuple of known length as one of any length."""
        if isinstance(value, Seq):
            return value
        if not isinstance(value, tuple) or not (value or item):
            raise Unsupported(f"{kind_of(value)} as a sequence of a known type")
        item = item or type_of(value[0])
        return Seq(self.path, tuple, item, to_term(value, tuple[item, ...]))

    def require_plain_items(self, items):
        """A term cannot tell which objects a sequence shares, or how their class compares them."""
        if not self.ghost and not is_plain_data(items.item):
            raise Unsupported(f"a copy or a comparison of a sequence of {items.item}")

    def derived(self, items, term, kind=None):
        """Give a new sequence with items of ``items``."""
        self.require_plain_items(items)
        # Z3 passes over a term that stands only inside quantifiers.
        self.path.facts.append(items.theory.len(term) >= 0)
        return Seq(self.path, kind or items.kind, items.item, term)

    def binary(self, op, left, right):
        symbol = SYMBOLS[type(op)]
        self.accept(f"{{}} {symbol} {{}}", left, right)
        return self.combined(symbol, left, right)

    def combined(self, symbol, left, right):
        match kind_of(left), symbol:
            case "int", "+" | "-" | "*":
                return _ARITHMETIC[symbol](left, right)
            case "int", "//" | "%":
                return _divided(symbol, left, right)
            case "class", "|":
                return left | right
            case "set", "|" | "&":
                both = z3.Or if symbol == "|" else z3.And
                item = self._item_of(left, right)
                return Set(item, lambda member: both(left.has(member), right.has(member)))
        if type(left) is type(right) is tuple:
            return left + right
        left, right = self._as_sequences(left, right)
        if left.item != right.item:
            raise Unsupported("the sum of sequences of different items")
        return self.derived(left, left.theory.join(left.content, right.content))

    def _as_sequences(self, left, right):
        item = left.item if isinstance(left, Seq) else right.item
        return self.sequence(left, item), self.sequence(right, item)

    def compare(self, op, left, right):
        match op:
            case ast.Eq():
                return self.equal(left, right)
            case ast.NotEq():
                return negation(self.equal(left, right))
            case ast.Is():
                return self.identical(left, right)
            case ast.IsNot():
                return negation(self.identical(left, right))
            case ast.In():
                return self.is_in(left, right)
            case ast.NotIn():
                return negation(self.is_in(left, right))
            case ast.LtE() if isinstance(left, Set):
                self.accept("{} <= {}", left, right)
                return self._for_members(left, self._as_set(right), z3.Implies)
        self.accept("{} < {}", left, right)
        return _ORDER[type(op)](left, right)

    def identical(self, left, right):
        self.accept("{} is {}", left, right)
        if isinstance(left, Callback):
            return left.is_none
        if isinstance(right, _SINGLETONS):
            return left is right
        if class_of(left) is not class_of(right):
            return False
        for value in left, right:
            if not is_mutable(value) or value.lost or value.read_only:
                raise Unsupported("the identity of an immutable value, or of one out of reach")
        return left is right

    def equal(self, left, right):
        self.accept("{} == {}", left, right)
        match kind_of(left):
            case "int" | "bool":
                return left == right
            case "str" | "Card":
                return to_term(left, class_of(left)) == to_term(right, class_of(right))
            case "class":
                return left == right
            case "set" | "frozenset":
                return self._for_members(self._as_set(left), self._as_set(right), operator.eq)
            case "dict":
                return left.content == right.content
            case "object":
                return self._equal_objects(left, right)
        if left is None or right is None:
            return left is right
        if type(left) is type(right) is tuple:
            return len(left) == len(right) and self._equal_in_turn(left, right)
        left, right = self._as_sequences(left, right)
        self.require_plain_items(right)
        if sort_of(left.item) != sort_of(right.item):
            raise Unsupported("a comparison of sequences of different items")
        return left.theory.equal(self.derived(left, left.content).content, right.content)

    def _equal_in_turn(self, lefts, rights):
        # Python skips some of these comparisons, so none may change anything.
        with self.path.provided():
            return every(list(map(self.equal, lefts, rights)))

    def _equal_objects(self, left, right):
        if left.cls is not right.cls:
            raise Unsupported(f"the equality of a {left.cls.__name__} and a {right.cls.__name__}")
        if self.ghost or is_generated(left.cls.__eq__):
            names = list(left.content)
            return self._equal_in_turn(map(left.content.get, names), map(right.content.get, names))
        result = self.special(left, "__eq__", right)
        if kind_of(result) != "bool":
            raise Unsupported(f"an __eq__ that gives {kind_of(result)}")
        return result

    def _as_set(self, value):
        if isinstance(value, frozenset):
            return from_term(self.path, to_term(value, frozenset[str]), frozenset[str])
        return value

    def _item_of(self, left, right):
        items = {left.item, right.item} - {None}
        if len(items) != 1:
            raise Unsupported("two sets that have no one type of item")
        return items.pop()

    def _for_members(self, left, right, relation):
        with self.path.for_any(sort_of(self._item_of(left, right))) as member:
            return z3.ForAll([member], relation(left.has(member), right.has(member)))

    def is_in(self, item, container):
        self.accept("{} in {}", item, container)
        return self.contains(container, item)

    def contains(self, container, item):
        match container:
            case tuple():
                with self.path.provided():
                    return some([self.equal(member, item) for member in container])
            case Seq():
                self.require_plain_items(container)
                return container.theory.count(container.content, to_term(item, container.item)) > 0
            case Dict():
                return container.parts()[0][self.key_term(container, item)]
        members = self._as_set(container)
        if isinstance(item, CardValue) and members.item is str:
            item = item.name
        return members.item is not None and members.has(to_term(item, members.item))

    def key_term(self, table, key):
        if not is_plain_data(table.key):
            raise Unsupported(f"a dictionary with keys of {table.key}")
        return to_term(key, table.key)

    def _from_the_start(self, index, length):
        """Count a negative index from the end."""
        if type(index) is int:
            return index + length if index < 0 else index
        return self.path.named(z3.If(index < 0, index + length, index))

    def item(self, items, index):
        self.accept("{}[{}]", items, index)
        if isinstance(items, Dict):
            self.prove_no_error(self.contains(items, index), "The key is there", KeyError)
            return from_term(self.path, items.parts()[1][self.key_term(items, index)], items.value)
        if isinstance(index, slice | AnySlice):
            return self._part(self.sequence(items), index)
        length = self.length(items)
        # A proof's indices are never negative unless they are constants.
        is_plain = self.ghost and z3.is_int(index)
        place = index if is_plain else self._from_the_start(index, length)
        is_in_range = every([place >= 0, place < length])
        self.prove_no_error(is_in_range, "The index is in range", IndexError)
        if isinstance(items, Seq):
            return self.at(items, place)
        if not items or (type(place) is int and not 0 <= place < length):
            raise Unsupported("an index that is out of range")
        found = items[-1]
        for other in range(length - 1):
            found = self.choose(place == other, items[other], found)
        return found

    def at(self, items, place):
        found = from_term(self.path, items.theory.at(items.content, place), items.item)
        if cells_in(found) and not self.ghost:
            raise Unsupported("a mutable item of a list, other than by pop()")
        self.path.learn(items.theory.occurs_at(items.content, place))
        return frozen_copy(found) if self.ghost else found

    def bounds(self, items, part):
        """Give the ends of a slice, moved into range as Python moves them."""
        length = items.length

        def moved(end, least):
            place = self._from_the_start(end, length)
            at_most_length = z3.If(place > length, length, place)
            return self.path.named(z3.If(place < least, least, at_most_length))

        zero = z3.IntVal(0)
        start = zero if part.start is None else moved(part.start, zero)
        stop = length if part.stop is None else moved(part.stop, start)
        return start, stop

    def _part(self, items, part):
        theory = items.theory
        if isinstance(part, AnySlice):
            self.prove_no_error(part.number != 0, "The step is not zero", ValueError)
            return self.derived(items, theory.picked(items.content, part.number))
        if part.step is None:
            return self.derived(items, theory.slice(items.content, *self.bounds(items, part)))
        start = 0 if part.start is None else part.start
        if type(start) is not int or start not in (0, 1) or type(part.step) is not int:
            raise Unsupported("a slice with a step, other than [::2] and [1::2]")
        return self.derived(items, theory.alternate(items.content, start))
