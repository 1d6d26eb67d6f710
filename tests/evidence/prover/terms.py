"""From a value to its Z3 term and back, and the unknown value of a type."""

import typing
from collections import abc
from functools import cache, reduce
from types import NoneType, UnionType

import z3

from crabcards import Card
from tests.evidence.prover.classes import fields_of
from tests.evidence.prover.sequences import BOOL, INT
from tests.evidence.prover.sorts import (
    SCALARS,
    is_sequence,
    literal,
    parts_of,
    record_of,
    sequences_of_type,
    shape,
    sort_of,
)
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.values import (
    AnySlice,
    Callback,
    CardValue,
    Cell,
    Dict,
    Foreign,
    Object,
    Seq,
    Set,
    class_of,
    kind_of,
    type_of,
)

#: Each constant set so far, as its term and the unknown that ``solvers`` may put in its place.
STAND_INS = []
_UNIONS = UnionType, typing.Union


def _misfit(value, annotation):
    return Unsupported(f"{kind_of(value)} where {annotation} is expected")


def _frozenset_term(value, item):
    if isinstance(value, Set) and value.term is not None and value.item is item:
        return value.term
    if not isinstance(value, frozenset):
        raise _misfit(value, frozenset[item])
    return _constant_set(value, item)


@cache
def _constant_set(members, item):
    term = z3.K(sort_of(item), False)
    for member in sorted(members):
        term = z3.Store(term, to_term(member, item), True)
    # To Z3, one name is one value. No variable has a space in its name.
    STAND_INS.append((term, z3.Const(f"set {len(STAND_INS)}", term.sort())))
    return term


def to_term(value, annotation):
    """Give the term for what ``value`` holds now, or refuse it if it is not of that type."""
    kind, arguments = shape(annotation)
    if kind is frozenset:
        return _frozenset_term(value, arguments[0])
    if class_of(value) is not kind:
        raise _misfit(value, annotation)
    if kind in SCALARS:
        return value if z3.is_expr(value) else literal(value)
    if kind is Card:
        return value.name
    if is_sequence(annotation) and isinstance(value, tuple):
        theory = sequences_of_type(arguments[0])
        units = [theory.unit(to_term(item, arguments[0])) for item in value]
        return reduce(theory.join, units) if units else theory.empty
    if isinstance(value, Seq | Dict) and type_of(value) == annotation:
        return value.content
    if isinstance(value, Object) and set(value.content) == set(fields_of(kind)):
        parts = [to_term(value.content[name], part) for name, part in fields_of(kind).items()]
    elif isinstance(value, tuple) and len(value) == len(arguments):
        parts = list(map(to_term, value, arguments))
    else:
        raise _misfit(value, annotation)
    return record_of(sort_of(annotation), *parts)


def from_term(path, term, annotation):
    """Give a value, with cells of its own, that holds what ``term`` stands for."""
    kind, arguments = shape(annotation)
    if kind in SCALARS:
        return term
    if kind is Card:
        return CardValue(term)
    if is_sequence(annotation):
        return Seq(path, kind, arguments[0], term)
    if kind is frozenset:
        return Set(arguments[0], lambda item: term[item], term=term)
    if kind is dict:
        return Dict(path, *arguments, term)
    annotations = arguments if kind is tuple else fields_of(kind).values()
    parts = [from_term(path, *pair) for pair in zip(parts_of(term), annotations, strict=True)]
    if kind is tuple:
        return tuple(parts)
    return Object(path, kind, dict(zip(fields_of(kind), parts, strict=True)))


def _is_callback(annotation):
    kind, arguments = shape(annotation)
    return kind in _UNIONS and [shape(part)[0] for part in arguments] == [abc.Callable, NoneType]


def _arbitrary_alternative(path, alternatives, name):
    for annotation in alternatives[:-1]:
        if path.fork():
            return arbitrary(path, annotation, name)
    if alternatives[-1] is object:
        return Foreign(tuple(shape(annotation)[0] for annotation in alternatives[:-1]))
    return arbitrary(path, alternatives[-1], name)


def arbitrary(path, annotation, name="value"):
    """Give any value of a type. Nothing is assumed of it, not even its class's invariants."""
    kind, arguments = shape(annotation)
    if annotation in (None, NoneType):
        return None
    if _is_callback(annotation):
        return Callback(path.constant(BOOL, name))
    if kind in _UNIONS:
        return _arbitrary_alternative(path, arguments, name)
    if kind is slice:
        return AnySlice(path.constant(INT, name))
    if kind is tuple and not is_sequence(annotation):
        return tuple(arbitrary(path, part, name) for part in arguments)
    if kind in (*SCALARS, Card, frozenset, dict) or is_sequence(annotation):
        return from_term(path, path.constant(sort_of(annotation), name), annotation)
    fields = {field: arbitrary(path, part, field) for field, part in fields_of(kind).items()}
    return Object(path, kind, fields)


def conform(path, value, annotation):
    """Give ``value`` in the form that ``arbitrary`` has for the type, or refuse it."""
    kind, arguments = shape(annotation)
    if annotation in (None, NoneType):
        if value is not None:
            raise _misfit(value, None)
        return None
    if _is_callback(annotation) and isinstance(value, Callback):
        return value
    if kind in _UNIONS:
        fitting = [part for part in arguments if shape(part)[0] is class_of(value)]
        if not fitting:
            raise _misfit(value, annotation)
        return conform(path, value, fitting[0])
    if kind is slice and isinstance(value, AnySlice):
        return value
    if kind is tuple and not is_sequence(annotation):
        if not isinstance(value, tuple) or len(value) != len(arguments):
            raise _misfit(value, annotation)
        return tuple(conform(path, *pair) for pair in zip(value, arguments, strict=True))
    if isinstance(value, Object) and value.cls is kind:
        if set(value.content) != set(fields_of(kind)):
            raise Unsupported(f"a {kind.__name__} with other fields than it declares")
        for name, part in fields_of(kind).items():
            conform(path, value.content[name], part)
        return value
    term = to_term(value, annotation)
    return value if isinstance(value, Cell) else from_term(path, term, annotation)
