"""Models of the built-in functions and methods that may be used. They are trusted, and tested."""

import copy
import itertools
from collections import deque
from contextvars import ContextVar
from enum import EnumType
from functools import partial, reduce

import z3

from crabcards.cards.card import card_named
from crabcards.cards.names import KNOWN
from tests.evidence.prover.heap import lose, require_apart
from tests.evidence.prover.operations import number
from tests.evidence.prover.sequences import BOOL, INT, sequences_of
from tests.evidence.prover.source import Unsupported
from tests.evidence.prover.values import (
    Callback,
    Dict,
    Object,
    Seq,
    Set,
    Stream,
    class_of,
    from_term,
    hint_of,
    put_together,
    sort_of,
    to_term,
)


def stream(frame, value):
    """Start to go through ``value``. An iterator can be gone through only once."""
    if isinstance(value, Object):
        value = frame.special(value, "__iter__")
    if isinstance(value, Stream):
        if value.used:
            raise Unsupported("a second use of an iterator")
        value.used = not value.reusable
        return value
    items = frame.sequence(value)
    if items.kind is deque:
        raise Unsupported("a loop over a deque")
    limit = None if items.mutable else items.length
    return Stream(lambda: items.length, partial(frame.at, items), limit=limit, source=items)


def _collected(frame, value):
    """Give a sequence with all the items of ``value``."""
    if isinstance(value, Seq):
        return value
    items = stream(frame, value)
    if items.source:
        return items.source
    with (
        frame.path.for_any(INT) as place,
        frame.path.provided(z3.And(place >= 0, place < items.length())),
    ):
        hint = hint_of(item := items.item(place))
        term = to_term(item, hint)
    theory = sequences_of(sort_of(hint))
    found = frame.path.constant(theory.sort)
    holds = z3.Implies(z3.And(place >= 0, place < items.length()), theory.at(found, place) == term)
    frame.path.assume(theory.len(found) == items.length())
    frame.path.assume(z3.ForAll([place], holds, patterns=[theory.at(found, place)]))
    return Seq(frame.path, tuple, hint, found)


def _converted(kind, frame, value):
    if kind is tuple and isinstance(value, tuple | EnumType):
        return tuple(value)
    items = _collected(frame, value)
    return frame.derived(items, items.content, kind)


def _set(frame, value=()):
    if type(value) is tuple and not value:
        return Set(None, lambda item: z3.BoolVal(False))
    items = _converted(tuple, frame, _collected(frame, value))
    if items.item not in (int, str):
        raise Unsupported(f"a set of {items.item}")
    return Set(items.item, lambda item: items.theory.count(items.content, item) > 0, items)


def _best(name, frame, *values, default=None):
    items = values[0] if len(values) == 1 else values
    if type(items) is tuple and items:
        if any(class_of(each) is not int for each in items):
            raise Unsupported(f"{name} of anything but integers")
        wins = (lambda a, b: a > b) if name == "max" else (lambda a, b: a < b)
        return reduce(lambda best, each: frame.choose(wins(each, best), each, best), items)
    items = _integers(frame, items)
    best = getattr(items.theory, name)(items.content)
    if default is not None:
        return frame.choose(items.length > 0, best, default)
    frame.oblige(items.length > 0, f"{name}() has something to choose from")
    return best


def _integers(frame, value):
    items = _collected(frame, value)
    if items.item is not int:
        raise Unsupported(f"arithmetic on {items.item}")
    return items


def _sum(frame, value):
    if type(value) is tuple:
        return sum(map(number, value))
    items = _integers(frame, value)
    return items.theory.total(items.content, items.length)


def _accumulate(frame, value):
    items = _integers(frame, value)
    if items.mutable:
        raise Unsupported("the running sums of a list that may change")
    return stream(frame, frame.derived(items, items.theory.accumulate(items.content)))


def _range(frame, *ends):
    if len(ends) not in (1, 2):
        raise Unsupported("a range with a step")
    start, stop = (0, number(ends[0])) if len(ends) == 1 else map(number, ends)
    length = frame.choose(stop > start, stop - start, 0)
    item = (lambda turn: turn) if len(ends) == 1 else (lambda turn: start + turn)
    return Stream(lambda: length, item, limit=length, reusable=True)


def _zip(frame, first, second, *, strict=False):
    first, second = stream(frame, first), stream(frame, second)
    if strict is not False:
        fixed = first.limit is not None and second.limit is not None
        frame.oblige(fixed and first.length() == second.length(), "zip() has equal lengths")
    return Stream(
        lambda: _best("min", frame, first.length(), second.length()),
        lambda turn: (first.item(turn), second.item(turn)),
        limit=first.limit,
    )


def _islice(frame, value, most):
    items, most = stream(frame, value), number(most)
    frame.oblige(most >= 0, "islice() has no negative count")
    return Stream(lambda: _best("min", frame, items.length(), most), items.item, limit=most)


def _map(frame, function, value):
    if type(value) is tuple and not value:
        return ()
    items = stream(frame, value)
    conversions = [(int, int), (str.__str__, str), (card_named, str)]
    if not items.source or (function, items.source.item) not in conversions:
        raise Unsupported("map() of anything but a conversion that changes nothing")
    if function is card_named:  # A card equals its name, but only the 52 names have one.
        with (
            frame.path.for_any(INT) as place,
            frame.path.provided(z3.And(place >= 0, place < items.length())),
        ):
            frame.oblige(frame.contains(KNOWN, items.item(place)), "Each name is a card's")
    return Stream(items.length, items.item, limit=items.limit, source=items.source)


def _copy(frame, value):
    if not isinstance(value, Stream) or value.used:
        raise Unsupported("copy() of anything but an unused iterator")
    return copy.copy(value)


def _set_frozen_field(frame, owner, name, value):
    if owner is not frame.building or hasattr(owner.cls, name):
        raise Unsupported("object.__setattr__ of anything but a field, in its constructor")
    owner.write(frame.path, owner.content | {name: value})


FUNCTIONS = {
    abs: lambda frame, value: frame.choose(number(value) < 0, -number(value), number(value)),
    bool: lambda frame, value: frame.truth(value),
    copy.copy: _copy,
    deque: partial(_converted, deque),
    int: lambda frame, value: number(value),
    isinstance: lambda frame, value, kinds: issubclass(class_of(value), kinds),
    iter: lambda frame, value: stream(frame, frame.sequence(value)),
    itertools.accumulate: _accumulate,
    itertools.islice: _islice,
    len: lambda frame, value: frame.length(value),
    list: partial(_converted, list),
    map: _map,
    max: partial(_best, "max"),
    min: partial(_best, "min"),
    object.__setattr__: _set_frozen_field,
    range: _range,
    set: _set,
    sum: _sum,
    tuple: partial(_converted, tuple),
    type: lambda frame, value: class_of(value),
    zip: _zip,
}


def extend(frame, items, more):
    more = _collected(frame, frame.sequence(more, items.item) if type(more) is tuple else more)
    term = to_term(frame.derived(more, more.content, tuple), tuple[items.item, ...])
    items.write(frame.path, items.theory.join(items.content, term))


def _append(frame, items, item):
    require_apart([items, item])
    added = items.theory.unit(to_term(item, items.item))
    items.write(frame.path, items.theory.join(items.content, added))
    lose(item, "it was put in a list")


def _pop(frame, items, place=-1):
    if type(place) is not int or place not in (0, -1):
        raise Unsupported("pop() from the middle")
    frame.oblige(items.length > 0, "There is an item to pop")
    theory, term, length = items.theory, items.content, items.length
    index, rest = (0, (1, length)) if place == 0 else (length - 1, (0, length - 1))
    items.write(frame.path, theory.slice(term, *rest))
    return from_term(frame.path, theory.at(term, index), items.item)


def _count(frame, items, item):
    return items.theory.count(
        frame.derived(items, items.content).content, to_term(item, items.item)
    )


def _index(frame, items, item):
    """Give some place of the item. That it is the first is not modelled."""
    frame.oblige(frame.contains(items, item), "index() finds the item")
    return items.theory.index(items.content, to_term(item, items.item))


_OF_ANY = {"count": _count, "index": _index}
_OF_MUTABLE = _OF_ANY | {
    "append": _append,
    "extend": extend,
    "copy": lambda frame, items: frame.derived(items, items.content),
}
_METHODS = {
    tuple: _OF_ANY,
    list: _OF_MUTABLE | {"pop": _pop},
    deque: _OF_MUTABLE | {"popleft": lambda frame, items: _pop(frame, items, 0)},
}


def method(frame, owner, name):
    """Give the model of a built-in type's method, ready for its arguments."""
    if isinstance(owner, ContextVar) and (owner.name, name) == ("watcher", "get"):
        return lambda: Callback(frame.path.constant(BOOL, "unwatched"))
    if isinstance(owner, Seq | tuple) and name in _METHODS[class_of(owner)]:
        return partial(_METHODS[class_of(owner)][name], frame, frame.sequence(owner))
    raise Unsupported(f"the method {name} of {owner!r}")


def empty_dict(frame, key, value):
    sort = sort_of(dict[key, value])
    values = frame.path.constant(z3.ArraySort(sort_of(key), sort_of(value)))
    return Dict(
        frame.path,
        key,
        value,
        put_together(sort, [z3.K(sort_of(key), False), values, z3.IntVal(0)]),
    )


def store(frame, table, key, value):
    if not isinstance(table, Dict) or table.value is not int:
        raise Unsupported("an assignment to an item of anything but a dictionary of integers")
    (has, values, size), key = table.parts(), to_term(key, table.key)
    size = frame.path.named(z3.If(has[key], size, size + 1))
    parts = [z3.Store(has, key, True), z3.Store(values, key, to_term(value, int)), size]
    table.write(frame.path, put_together(table.content.sort(), parts))


def delete_prefix(frame, items, part):
    is_prefix = isinstance(part, slice) and part.start is None and part.step is None
    if not (is_prefix and class_of(items) is list):
        raise Unsupported("del of anything but the start of a list")
    _, stop = frame.bounds(items, part)
    items.write(frame.path, items.theory.slice(items.content, stop, items.length))
