"""The sort that Z3 has for each annotation."""

import typing
from collections import deque
from functools import cache

import z3

from crabcards import Card
from tests.evidence.prover.caching import cached_by_terms
from tests.evidence.prover.classes import fields_of, require_plain
from tests.evidence.prover.sequences import BOOL, INT, sequences_of

# Strings are only ever compared, so a number that spells one serves in its place.
TEXT, _spelt, _ = z3.TupleSort("Text", [INT])
SCALARS = {int: INT, bool: BOOL, str: TEXT}


def number_for(text):
    return int.from_bytes(b"\x01" + text.encode())


def text_for(number):
    """Undo ``number_for``. A number that spells nothing gives a text that shows it."""
    spelling = abs(number).to_bytes(number.bit_length() // 8 + 1).lstrip(b"\x00")
    text = spelling[1:].decode(errors="replace")
    return text if number_for(text) == number else f"<text {number}>"


@cached_by_terms
def literal(value):
    if type(value) is str:
        return _spelt(number_for(value))
    return z3.BoolVal(value) if type(value) is bool else z3.IntVal(value)


def shape(annotation):
    """Give the class of an annotation, and its arguments."""
    return typing.get_origin(annotation) or annotation, typing.get_args(annotation)


def is_sequence(annotation):
    kind, arguments = shape(annotation)
    return kind in (list, deque) or (kind is tuple and arguments[1:] == (...,))


def is_plain_data(annotation):
    """Tell whether values of the type cannot change, and are equal just if their terms are."""
    kind, arguments = shape(annotation)
    if kind is tuple:
        return all(part is ... or is_plain_data(part) for part in arguments)
    return kind in (int, str, Card)


@cache
def _record(name, *sorts):
    return z3.TupleSort(name, sorts)[0]


@cache
def sort_of(annotation):
    kind, arguments = shape(annotation)
    if kind in SCALARS:
        return SCALARS[kind]
    if kind is Card:
        return TEXT
    if is_sequence(annotation):
        return sequences_of_type(arguments[0]).sort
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


@cache
def sequences_of_type(item):
    return sequences_of(sort_of(item))


@cached_by_terms
def parts_of(record):
    sort = record.sort()
    if record.decl().eq(sort.constructor(0)):
        return tuple(record.children())
    return tuple(sort.accessor(0, place)(record) for place in range(sort.constructor(0).arity()))


@cached_by_terms
def record_of(sort, *parts):
    """Put the parts together. If they all come from one record, give that."""
    whole = parts[0].arg(0) if parts[0].num_args() == 1 else None
    if whole is not None and whole.sort() == sort and all(map(z3.eq, parts, parts_of(whole))):
        return whole
    return sort.constructor(0)(*parts)
