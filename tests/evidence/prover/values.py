"""The values that symbolic code handles.

An integer, a truth value or a card's name is a Python constant or a Z3 term. A tuple of known
length is a Python tuple of values. The classes below stand for the rest. The code under proof
never sees them: it is interpreted, so it reaches only the operations that are modelled.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, EnumType
from types import NoneType, NotImplementedType, UnionType

import z3

from crabcards import Card
from tests.evidence.prover.caching import cached_by_terms
from tests.evidence.prover.classes import is_frozen, require_plain
from tests.evidence.prover.sorts import SCALARS, parts_of, sequences_of_type
from tests.evidence.prover.subset import Unsupported


class Cell:
    """A value with an identity. Two names for one cell see each other's changes."""

    mutable = True

    def __init__(self, path, content):
        self.born = path.serial()
        self._content = content
        self.read_only = False
        # Why it can no longer be used, once the prover has lost track of its changes.
        self.lost = None

    @property
    def content(self):
        if self.lost:
            raise Unsupported(f"the use of an object after {self.lost}")
        return self._content

    def write(self, path, content):
        path.require_changeable(self.born)
        if self.lost or self.read_only:
            raise Unsupported("a change to an object that is out of reach")
        self._content = content


class Seq(Cell):
    """A tuple, list or deque of any length. Its content is a term."""

    def __init__(self, path, kind, item, term):
        super().__init__(path, term)
        self.kind = kind
        self.item = item
        self.mutable = kind is not tuple
        self.theory = sequences_of_type(item)

    @property
    def length(self):
        return self.theory.len(self.content)


class Dict(Cell):
    """A dictionary. Its content is a term that holds its keys, their values and its size."""

    def __init__(self, path, key, value, term):
        super().__init__(path, term)
        self.key = key
        self.value = value

    def parts(self):
        return parts_of(self.content)


class Object(Cell):
    """An instance of one of the real classes. Its content maps the names of fields to values."""

    def __init__(self, path, cls, fields):
        require_plain(cls)
        super().__init__(path, fields)
        self.cls = cls
        self.mutable = not is_frozen(cls)


@dataclass(eq=False)
class Set:
    """A set that nothing changes, known by a formula for having an item."""

    item: type | None
    has: Callable
    #: The sequence that it was made from, or for a frozenset its term.
    source: Seq | None = None
    term: z3.ExprRef | None = None


@dataclass(eq=False)
class Stream:
    """An iterator or a range. Its length is asked anew each time, as a list may grow under it."""

    kind: str
    born: int
    length: Callable
    item: Callable
    #: The sequences that it walks.
    over: tuple = ()
    #: Whether it is sure to end, whatever becomes of those.
    is_finite: bool = True
    #: The sequence of all its items, if there is one already.
    items: Seq | None = None
    #: Whether it gives the names of those items, which are cards.
    gives_names: bool = False
    used: bool = False


@dataclass(eq=False)
class Callback:
    """A function from outside, or None. It is given only a number, and changes nothing of ours."""

    is_none: z3.BoolRef


@dataclass(eq=False)
class CardValue:
    """A ``Card``, which is known by its name."""

    name: z3.ExprRef


@dataclass(eq=False)
class AnySlice:
    """A slice that is an argument. A number tells it from others, and 0 stands for a step of 0."""

    number: z3.ArithRef


@dataclass(eq=False)
class Foreign:
    """An object of which nothing is known, but that it is of none of these classes."""

    is_not: tuple = ()


@cached_by_terms
def _class_of_term(term):
    return next(kind for kind, sort in SCALARS.items() if term.sort() == sort)


def class_of(value):
    """Give what ``type(value)`` is in the running program."""
    match value:
        case z3.ExprRef():
            return _class_of_term(value)
        case Seq():
            return value.kind
        case Object():
            return value.cls
        case Dict():
            return dict
        case CardValue():
            return Card
        case AnySlice():
            return slice
        case int() | str() | tuple() | frozenset() | NoneType() | NotImplementedType() | Enum():
            return type(value)
    raise Unsupported(f"the type of {kind_of(value)}")


def type_of(value):
    """Give an annotation that fits the value."""
    match value:
        case Seq() if value.kind is tuple:
            return tuple[value.item, ...]
        case Seq():
            return value.kind[value.item]
        case Dict():
            return dict[value.key, value.value]
        case Set() if value.term is not None:
            return frozenset[value.item]
        case tuple():
            return tuple[*map(type_of, value)]
    return class_of(value)


def kind_of(value):
    """Give the word for the value in a form."""
    match value:
        case tuple():
            return "(...)"
        case Object():
            return "object"
        case Set():
            return "set" if value.term is None else "frozenset"
        case Stream():
            return value.kind
        case Callback():
            return "callback"
        case Foreign():
            return "unknown"
        case slice(start=start, stop=stop, step=step):
            ends = ["" if end is None else kind_of(end) for end in (start, stop)]
            return ":".join(ends if step is None else [*ends, str(step)])
        case EnumType():
            return "Enum"
        case Enum():
            return "member"
        case type() | UnionType():
            return "class"
        case None | NotImplementedType():
            return repr(value)
        case z3.ExprRef() | Seq() | Dict() | CardValue() | AnySlice():
            return class_of(value).__name__
    return "function" if callable(value) else type(value).__name__
