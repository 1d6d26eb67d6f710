"""Models of the built-in functions and methods. Only the listed forms reach them."""

import copy
import dataclasses
import itertools
from collections import deque
from contextvars import Context
from enum import Enum, EnumType
from functools import partial, reduce
from types import UnionType

import z3

from crabcards.cards.card import Card, card_named
from crabcards.cards.names import KNOWN
from tests.evidence.prover.classes import fields_of
from tests.evidence.prover.heap import lose, require_apart
from tests.evidence.prover.operations import is_size
from tests.evidence.prover.sequences import BOOL, INT
from tests.evidence.prover.sorts import is_plain_data, record_of, sequences_of_type, sort_of
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.terms import from_term, to_term
from tests.evidence.prover.values import (
    Callback,
    Dict,
    Foreign,
    Seq,
    Set,
    Stream,
    class_of,
    type_of,
)


def _iterator(frame, value, kind="iterator"):
    items = frame.sequence(value)
    return Stream(
        kind,
        frame.path.serial(),
        lambda: items.length,
        partial(frame.at, items),
        over=(items,),
        is_finite=not items.mutable,
        items=items,
    )


def stream(frame, value):
    """Start to go through ``value``. That uses an iterator up, and so changes it."""
    if not isinstance(value, Stream):
        return _iterator(frame, value)
    if value.kind != "range":
        frame.path.require_changeable(value.born)
        if value.used:
            raise Unsupported("a second use of an iterator")
        value.used = True
    return value


def _collected(frame, value):
    """Give a sequence with all the items of ``value``."""
    if isinstance(value, Seq):
        return value
    source, path = stream(frame, value), frame.path
    if source.gives_names:
        return Seq(path, tuple, str, source.items.content)
    if source.items:
        return source.items
    with path.for_any(INT) as place:
        within = z3.And(place >= 0, place < source.length())
        with path.provided(within):
            item = source.item(place)
    annotation = type_of(item)
    term = to_term(item, annotation)
    theory = sequences_of_type(annotation)
    found = path.abbreviation(theory.sort, theory.tabulated(source.length(), place, term))
    each_item = z3.Implies(within, theory.at(found, place) == term)
    path.learn(theory.len(found) == source.length())
    path.learn(z3.ForAll([place], each_item, patterns=[theory.at(found, place)]))
    return Seq(path, tuple, annotation, found)


def _converted(kind, frame, value):
    if isinstance(value, EnumType):
        if type(value) is not EnumType or value.__bases__ != (Enum,):
            raise Unsupported(f"the bases or the metaclass of {value.__name__}")
        return tuple(value)
    items = _collected(frame, value)
    return frame.derived(items, items.content, kind)


def _set(frame, value=None):
    if value is None:
        return Set(None, lambda member: z3.BoolVal(False))
    items = _converted(tuple, frame, value)
    if items.item not in (int, str, Card):
        raise Unsupported(f"a set of {items.item}")
    return Set(items.item, lambda member: items.theory.count(items.content, member) > 0, items)


def _require_integers(items):
    annotations = set(map(type_of, items)) if isinstance(items, tuple) else {items.item}
    if annotations != {int}:
        raise Unsupported("min(), max() or a sum of anything but some integers")


def _best(name, frame, *values, default=None):
    items = values[0] if len(values) == 1 else values
    _require_integers(items)
    if isinstance(items, tuple):

        def better(best, other):
            return frame.choose(other > best if name == "max" else other < best, other, best)

        return reduce(better, items)
    best = getattr(items.theory, name)(items.content)
    if default is not None:
        return frame.choose(items.length > 0, best, default)
    frame.prove_no_error(items.length > 0, f"{name}() has something to choose from", ValueError)
    return best


def _sum(frame, value):
    items = value if isinstance(value, tuple) else _collected(frame, value)
    _require_integers(items)
    return (
        sum(items) if isinstance(items, tuple) else items.theory.total(items.content, items.length)
    )


def _accumulate(frame, items):
    _require_integers(items)
    sums = frame.derived(items, items.theory.accumulate(items.content))
    return _iterator(frame, sums, "accumulate")


def _range(frame, stop):
    length = frame.choose(stop > 0, stop, 0)
    return Stream("range", frame.path.serial(), lambda: length, lambda turn: turn)


def _zip(frame, first, second, *, strict=False):
    first, second = _iterator(frame, first), _iterator(frame, second)
    if strict is not False:
        is_even = first.length() == second.length()
        # Python would notice it later.
        frame.prove_no_error(is_even, "zip() has equal lengths", None)
    return Stream(
        "zip",
        frame.path.serial(),
        lambda: _best("min", frame, first.length(), second.length()),
        lambda turn: (first.item(turn), second.item(turn)),
        over=first.over + second.over,
        is_finite=first.is_finite,
    )


def _islice(frame, value, most):
    frame.prove_no_error(is_size(most), "islice() gets a size", None)
    source = stream(frame, value)
    return Stream(
        "islice",
        frame.path.serial(),
        lambda: _best("min", frame, source.length(), most),
        source.item,
        over=source.over,
    )


def _map(frame, function, value):
    """Only conversions are modelled: each gives a value that equals its argument."""
    items = frame.sequence(value)
    if (function, items.item) in [(int, int), (str.__str__, str)]:
        return _iterator(frame, items, "map")
    if (function, items.item) == (str.__str__, Card):
        cards = _iterator(frame, items, "map")
        return dataclasses.replace(cards, item=lambda turn: cards.item(turn).name, gives_names=True)
    if function is not card_named or items.item is not str or items.mutable:
        raise Unsupported("map() of anything but int, str.__str__ or card_named")
    with frame.path.for_any(INT) as place:
        within = z3.And(place >= 0, place < items.length)
        with frame.path.provided(within):
            _card_named(frame, frame.at(items, place))
    return _iterator(frame, Seq(frame.path, tuple, Card, items.content), "map")


def _card_named(frame, name):
    """The goal "What a card tells" runs the real function on all 52 names."""
    frame.prove_no_error(frame.contains(KNOWN, name), "The name is a card's", KeyError)
    return from_term(frame.path, to_term(name, str), Card)


def _copy(frame, iterator):
    if iterator.used:
        raise Unsupported("a copy of a used iterator")
    return dataclasses.replace(iterator, born=frame.path.serial())


def _isinstance(frame, value, classes):
    if not isinstance(value, Foreign):
        return issubclass(class_of(value), classes)
    asked = classes.__args__ if isinstance(classes, UnionType) else [classes]
    if not set(asked) <= set(value.is_not):
        raise Unsupported(f"the question whether an unknown object is a {classes}")
    return False


def _set_frozen_field(frame, owner, name, value):
    if owner is not frame.building or type(name) is not str or name not in fields_of(owner.cls):
        raise Unsupported("object.__setattr__ of anything but a field, in its constructor")
    owner.write(frame.path, owner.content | {name: value})


FUNCTIONS = {
    abs: lambda frame, value: frame.choose(value < 0, -value, value),
    card_named: _card_named,
    copy.copy: _copy,
    deque: partial(_converted, deque),
    isinstance: _isinstance,
    iter: _iterator,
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


def name_of(function):
    return "card_named" if function is card_named else function.__name__


def extend(frame, items, more):
    frame.require_plain_items(items)
    added = to_term(more, tuple[items.item, ...])
    items.write(frame.path, items.theory.join(items.content, added))


def _append(frame, items, item):
    require_apart([items, item])
    added = items.theory.unit(to_term(item, items.item))
    items.write(frame.path, items.theory.join(items.content, added))
    lose(item, "it was put in a list")


def _pop(frame, items, *, from_the_left=False):
    frame.prove_no_error(items.length > 0, "There is an item to pop", IndexError)
    theory, term, length = items.theory, items.content, items.length
    if from_the_left:
        place, rest = 0, theory.slice(term, 1, length)
    else:
        place, rest = length - 1, theory.slice(term, 0, length - 1)
    items.write(frame.path, rest)
    return from_term(frame.path, theory.at(term, place), items.item)


def _count(frame, items, item):
    return items.theory.count(
        frame.derived(items, items.content).content, to_term(item, items.item)
    )


def _index(frame, items, item):
    """Give some place of the item. Only ghost code may ask, so it need not be the first."""
    return items.theory.index(items.content, to_term(item, items.item))


def _watcher(frame, variable):
    try:
        default = Context().run(variable.get)
    except LookupError:
        raise Unsupported("a context variable without a default") from None
    if variable.name != "watcher" or default is not None:
        raise Unsupported(f"the context variable {variable.name}")
    return Callback(frame.path.constant(BOOL, "unwatched"))


METHODS = {
    "append": _append,
    "copy": lambda frame, items: frame.derived(items, items.content),
    "count": _count,
    "extend": extend,
    "get": _watcher,
    "index": _index,
    "pop": _pop,
    "popleft": partial(_pop, from_the_left=True),
}


def empty_list(frame, item):
    return Seq(frame.path, list, item, sequences_of_type(item).empty)


def empty_dict(frame, key, value):
    if not is_plain_data(key) or value is not int:
        raise Unsupported("a dictionary from anything but plain data to integers")
    keys = z3.K(sort_of(key), False)
    values = z3.K(sort_of(key), z3.IntVal(0))
    content = record_of(sort_of(dict[key, value]), keys, values, z3.IntVal(0))
    return Dict(frame.path, key, value, content)


def store(frame, table, key, value):
    frame.accept("{}[{}] = {}", table, key, value)
    has, values, size = table.parts()
    key = frame.key_term(table, key)
    size = frame.path.named(z3.If(has[key], size, size + 1))
    parts = [z3.Store(has, key, True), z3.Store(values, key, to_term(value, table.value)), size]
    table.write(frame.path, record_of(table.content.sort(), *parts))


def delete_prefix(frame, items, part):
    frame.accept("del {}[{}]", items, part)
    _, stop = frame.bounds(items, part)
    items.write(frame.path, items.theory.slice(items.content, stop, items.length))
