"""From the prover's values to Python's, once the unknowns have a meaning."""

import z3

from crabcards import Card
from crabcards.cards.names import KNOWN
from tests.evidence.prover.classes import fields_of
from tests.evidence.prover.meaning import slice_for
from tests.evidence.prover.sorts import is_sequence, shape, text_for
from tests.evidence.prover.terms import to_term
from tests.evidence.prover.values import AnySlice, CardValue, Dict, Object, Seq, Set, type_of


class Instance:
    """The class and the fields of an object. It prints as the call that would build it."""

    def __init__(self, cls, fields):
        self.cls = cls
        self.fields = fields

    def __repr__(self):
        fields = ", ".join(f"{name}={value!r}" for name, value in self.fields.items())
        return f"{self.cls.__name__}({fields})"


def _decoded(meant, annotation):
    kind, arguments = shape(annotation)
    if kind in (int, bool):
        return meant
    if kind in (str, Card):
        text = text_for(*meant)
        return kind(text) if text in KNOWN else text
    if is_sequence(annotation):
        return kind(_decoded(item, arguments[0]) for item in meant)
    if kind is tuple:
        return tuple(map(_decoded, meant, arguments))
    if kind is frozenset:
        return frozenset(_decoded(member, arguments[0]) for member, _ in meant.pairs)
    if kind is dict:
        keys, values, _ = meant
        return {_decoded(key, arguments[0]): values.get(key) for key, _ in keys.pairs}
    fields = fields_of(kind)
    return Instance(kind, dict(zip(fields, map(_decoded, meant, fields.values()), strict=True)))


def as_python(value, meaning, made=None):
    """Give what ``value`` stands for. ``made`` keeps one Python object for each cell."""
    made = {} if made is None else made
    if id(value) not in made:
        made[id(value)] = value, _converted(value, meaning, made)
    return made[id(value)][1]


def _converted(value, meaning, made):
    match value:
        case tuple():
            return tuple(as_python(part, meaning, made) for part in value)
        case Object():
            fields = value.content.items()
            return Instance(value.cls, {name: as_python(x, meaning, made) for name, x in fields})
        case AnySlice():
            return slice_for(meaning(value.number))
        case Set(term=None):
            return value
        case Seq() | Dict() | Set() | CardValue() | z3.ExprRef():
            annotation = type_of(value)
            return _decoded(meaning(to_term(value, annotation)), annotation)
    return value
