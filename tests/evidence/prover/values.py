"""The values that symbolic code handles, and their forms as Z3 terms.

An integer, a truth value or a card's name is a Python constant or a Z3 term. A tuple of known
length is a Python tuple of values. The classes below stand for the rest. The code under proof
never sees them: it is interpreted, so it reaches only the operations that are modelled.
"""

import typing
from collections import abc, deque
from enum import Enum
from functools import cache
from types import NoneType, UnionType

import z3

from tests.evidence.prover.sequences import BOOL, INT, sequences_of
from tests.evidence.prover.source import Unsupported, is_frozen, require_plain

# Strings are only ever compared, so a number that spells one serves in its place.
_TEXT, _spelt, _ = z3.TupleSort("Text", [INT])
_SCALARS = {int: INT, bool: BOOL, str: _TEXT}
_LITERALS = {
    int: z3.IntVal,
    bool: z3.BoolVal,
    str: lambda text: _spelt(int.from_bytes(b"\x01" + text.encode())),
}


class Cell:
    """A value with an identity. Two names for one cell see each other's changes."""

    mutable = True

    def __init__(self, path, content):
        self.born, self._content = path.serial(), content
        self.read_only = False
        # Why it can no longer be used, once the prover has lost track of its changes.
        self.lost = None

    @property
    def content(self):
        if self.lost:
            raise Unsupported(f"the use of an object after {self.lost}")
        return self._content

    def write(self, path, content):
        if self.lost or self.read_only or self.born < path.oldest_writable:
            raise Unsupported("a change inside a condition, or to an object that is out of reach")
        self._content = content


class Seq(Cell):
    """A tuple, list or deque of any length. Its content is a term."""

    def __init__(self, path, kind, item, term):
        super().__init__(path, term)
        self.kind, self.item, self.mutable = kind, item, kind is not tuple
        self.theory = sequences_of(sort_of(item))

    @property
    def length(self):
        return self.theory.len(self.content)


class Dict(Cell):
    """A dictionary. Its content is a term that holds its keys, their values and its size."""

    def __init__(self, path, key, value, term):
        super().__init__(path, term)
        self.key, self.value = key, value

    def parts(self):
        return _taken_apart(self.content)


class Object(Cell):
    """An instance of one of the real classes. Its content maps the names of fields to values."""

    def __init__(self, path, cls, fields):
        require_plain(cls)
        super().__init__(path, fields)
        self.cls, self.mutable = cls, not is_frozen(cls)


class Set:
    """A set that cannot change, known by a formula for having an item."""

    def __init__(self, item, has, source=None, term=None):
        self.item, self.has, self.source, self.term = item, has, source, term


class Stream:
    """An iterator. Its length is asked anew each time, since a list may grow under it."""

    def __init__(self, length, item, *, limit=None, source=None, reusable=False):
        self.length, self.item, self.limit, self.source = length, item, limit, source
        self.reusable, self.used = reusable, False


class Callback:
    """A function from outside, or None. It is given only numbers, so it changes nothing of ours."""

    def __init__(self, is_none):
        self.is_none = is_none


def shape(hint):
    """Give the class of an annotation, and its arguments."""
    return typing.get_origin(hint) or hint, typing.get_args(hint)


def _is_sequence(kind, arguments):
    return kind in (list, deque) or (kind is tuple and arguments[1:] == (...,))


@cache
def fields_of(cls):
    return typing.get_type_hints(cls)


@cache
def _record(name, *sorts):
    return z3.TupleSort(name, sorts)[0]


def _taken_apart(term):
    sort = term.sort()
    if term.decl().eq(sort.constructor(0)):
        return term.children()
    return [sort.accessor(0, place)(term) for place in range(sort.constructor(0).arity())]


def put_together(sort, parts):
    whole = parts[0].arg(0) if parts[0].num_args() == 1 else None
    if whole is not None and whole.sort() == sort and all(map(z3.eq, parts, _taken_apart(whole))):
        return whole
    return sort.constructor(0)(*parts)


@cache
def sort_of(hint):
    kind, arguments = shape(hint)
    if kind in _SCALARS:
        return _SCALARS[kind]
    if _is_sequence(kind, arguments):
        return sequences_of(sort_of(arguments[0])).sort
    if kind is frozenset:
        return z3.ArraySort(sort_of(arguments[0]), BOOL)
    if kind is dict:
        key, value = map(sort_of, arguments)
        return _record(f"map of {key}", z3.ArraySort(key, BOOL), z3.ArraySort(key, value), INT)
    if kind is tuple:
        sorts = list(map(sort_of, arguments))
        return _record(f"<{' '.join(map(str, sorts))}>", *sorts)
    require_plain(kind)
    return _record(kind.__name__, *map(sort_of, fields_of(kind).values()))


def class_of(value):
    """Give what ``type(value)`` is in the running program."""
    if z3.is_expr(value):
        return next(kind for kind, sort in _SCALARS.items() if value.sort() == sort)
    if isinstance(value, Seq | Object):
        return value.kind if isinstance(value, Seq) else value.cls
    if isinstance(value, Dict):
        return dict
    if isinstance(value, int | str | tuple | frozenset | NoneType | Enum | slice):
        return type(value)
    raise Unsupported(f"the type of {value!r}")


def hint_of(value):
    """Give an annotation that fits the value."""
    if isinstance(value, Seq):
        return tuple[value.item, ...] if value.kind is tuple else value.kind[value.item]
    if isinstance(value, Dict):
        return dict[value.key, value.value]
    if isinstance(value, Set) and value.term is not None:
        return frozenset[value.item]
    return tuple[*map(hint_of, value)] if isinstance(value, tuple) else class_of(value)


def to_term(value, hint):
    """Give the term for what ``value`` holds now, or refuse it if it is not of that type."""
    kind, arguments = shape(hint)
    if kind is frozenset and isinstance(value, Set | frozenset):
        if isinstance(value, Set) and value.term is not None:
            return value.term
        term = z3.K(sort_of(arguments[0]), False)
        for item in sorted(value):
            term = z3.Store(term, to_term(item, arguments[0]), True)
        return term
    if class_of(value) is not kind:
        raise Unsupported(f"a {class_of(value).__name__} where {hint} is expected")
    if kind in _SCALARS:
        return value if z3.is_expr(value) else _LITERALS[kind](value)
    if _is_sequence(kind, arguments) and isinstance(value, tuple):
        theory = sequences_of(sort_of(arguments[0]))
        term = theory.empty
        for place, item in enumerate(theory.unit(to_term(each, arguments[0])) for each in value):
            term = theory.join(term, item) if place else item
        return term
    if isinstance(value, Seq | Dict) and hint_of(value) == hint:
        return value.content
    if isinstance(value, Object) and set(value.content) == set(fields_of(kind)):
        parts = [to_term(value.content[name], each) for name, each in fields_of(kind).items()]
    elif isinstance(value, tuple) and len(value) == len(arguments):
        parts = list(map(to_term, value, arguments))
    else:
        raise Unsupported(f"{value!r} where {hint} is expected")
    return put_together(sort_of(hint), parts)


def from_term(path, term, hint):
    """Give a value, with cells of its own, that holds what ``term`` stands for."""
    kind, arguments = shape(hint)
    if kind in _SCALARS:
        return term
    if _is_sequence(kind, arguments):
        return Seq(path, kind, arguments[0], term)
    if kind is frozenset:
        return Set(arguments[0], lambda item: term[item], term=term)
    if kind is dict:
        return Dict(path, *arguments, term)
    hints = arguments if kind is tuple else fields_of(kind).values()
    parts = [from_term(path, *each) for each in zip(_taken_apart(term), hints, strict=True)]
    if kind is tuple:
        return tuple(parts)
    return Object(path, kind, dict(zip(fields_of(kind), parts, strict=True)))


def arbitrary(path, hint, name="value"):
    """Give any value of a type. Nothing is assumed of it, not even its class's invariants."""
    kind, arguments = shape(hint)
    if hint is None or hint is NoneType:
        return None
    if kind in (UnionType, typing.Union):
        if shape(arguments[0])[0] is abc.Callable and arguments[1:] == (NoneType,):
            return Callback(path.constant(BOOL, name))
        chosen = next((each for each in arguments[:-1] if path.either()), arguments[-1])
        return arbitrary(path, chosen, name)
    if kind is tuple and not _is_sequence(kind, arguments):
        return tuple(arbitrary(path, each, name) for each in arguments)
    if isinstance(kind, type) and kind.__module__.startswith("crabcards."):
        fields = {field: arbitrary(path, each, field) for field, each in fields_of(kind).items()}
        return Object(path, kind, fields)
    return from_term(path, path.constant(sort_of(hint), name), hint)


def conform(path, value, hint):
    """Give ``value`` in the form that ``arbitrary`` has for the type, or refuse it."""
    kind, arguments = shape(hint)
    if kind in (UnionType, typing.Union):
        fitting = [each for each in arguments if shape(each)[0] is class_of(value)]
        return conform(path, value, fitting[0] if fitting else None)
    if hint is None or hint is NoneType:
        if value is not None:
            raise Unsupported(f"{value!r}, which the annotation does not allow")
        return None
    if kind is tuple and not _is_sequence(kind, arguments):
        if not isinstance(value, tuple) or len(value) != len(arguments):
            raise Unsupported(f"{value!r} where {hint} is expected")
        return tuple(conform(path, *each) for each in zip(value, arguments, strict=True))
    if isinstance(value, Object) and value.cls is kind:
        if set(value.content) != set(fields_of(kind)):
            raise Unsupported(f"a {kind.__name__} with other fields than it declares")
        for name, each in fields_of(kind).items():
            if not isinstance(value.content[name], Callback):
                conform(path, value.content[name], each)
        return value
    term = to_term(value, hint)
    return value if isinstance(value, Cell) else from_term(path, term, hint)
