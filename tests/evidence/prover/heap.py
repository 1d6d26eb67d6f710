"""Which cells a name can reach: for forgetting them, and for showing that they stay the same."""

from copy import copy
from typing import NamedTuple

import z3

from tests.evidence.prover.classes import fields_of
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.terms import arbitrary, to_term
from tests.evidence.prover.values import (
    Callback,
    CardValue,
    Cell,
    Object,
    Set,
    Stream,
    class_of,
    type_of,
)


def parts_in(value):
    if isinstance(value, tuple):
        return dict(enumerate(value))
    return value.content if isinstance(value, Object) and not value.lost else {}


def is_mutable(value):
    return isinstance(value, Cell) and value.mutable


def cells_in(value):
    """List each mutable cell that ``value`` reaches, once for each way to it."""
    inner = [cell for part in parts_in(value).values() for cell in cells_in(part)]
    return [value, *inner] if is_mutable(value) else inner


def require_apart(values):
    cells = cells_in(tuple(values))
    if len(set(map(id, cells))) < len(cells):
        raise Unsupported("values that share a mutable object")
    if any(cell.lost or cell.read_only for cell in cells):
        raise Unsupported("a value that holds an object which is out of reach")


def lose(value, reason):
    for cell in cells_in(value):
        cell.lost = reason


def frozen_copy(value):
    """Give what ``value`` holds now, for ghost code to look back at."""
    if isinstance(value, tuple):
        return tuple(map(frozen_copy, value))
    if not isinstance(value, Cell):
        return value
    twin = copy(value)
    twin.read_only = True
    if isinstance(value, Object):
        twin._content = {name: frozen_copy(part) for name, part in parts_in(value).items()}
    return twin


class Place(NamedTuple):
    """What a variable, a field or an item of a tuple holds at one moment."""

    #: Its type and its fields, or else the earlier place whose cell it shares.
    layout: object
    #: Its content, unless that lies in places of its own.
    term: z3.ExprRef | None = None
    cell: Cell | None = None


def _place_of(name, value):
    cell = value if is_mutable(value) else None
    if isinstance(value, Stream) or (isinstance(value, Set) and value.term is None):
        raise Unsupported(f"{name}, an iterator or a set that lives across a loop")
    if isinstance(value, Callback):
        return Place(Callback, value.is_none)
    if isinstance(value, tuple | Object):
        return Place((class_of(value), sorted(parts_in(value))), cell=cell)
    if isinstance(value, Cell | Set | CardValue | int | str | z3.ExprRef):
        return Place(type_of(value), to_term(value, type_of(value)), cell)
    return Place(("constant", value))


def outline(roots):
    """Map the name of each place that the roots reach, such as "self.one", to what it holds."""
    places, first_place = {}, {}

    def visit(name, value):
        if is_mutable(value) and value.lost:
            places[name] = Place(value.lost)
        elif is_mutable(value) and id(value) in first_place:
            places[name] = Place(first_place[id(value)], cell=value)
        else:
            first_place[id(value)] = name
            places[name] = _place_of(name, value)
            for part_name, part in parts_in(value).items():
                visit(f"{name}.{part_name}", part)

    for name, value in roots.items():
        visit(name, value)
    return places


def require_same_layout(before, after, names):
    for name in names:
        if name not in after or before[name].layout != after[name].layout:
            raise Unsupported(f"{name}, which changes its type or what it shares")


def prove_unchanged(path, before, after, names, label):
    require_same_layout(before, after, names)
    for name in names:
        old, new = before[name], after[name]
        if old.cell is not new.cell:
            raise Unsupported(f"{name}, which is replaced though the proof says that it stays")
        if old.term is not None and not old.term.eq(new.term):
            path.prove(old.term == new.term, f"{label}: {name} stays the same")


def forgotten(path, value):
    """Forget what ``value`` holds, but keep its mutable cells and so all that share them."""
    if isinstance(value, tuple):
        return tuple(forgotten(path, part) for part in value)
    if value is None or isinstance(value, Callback) or (is_mutable(value) and value.lost):
        return value
    if not is_mutable(value):
        return arbitrary(path, type_of(value))
    if isinstance(value, Object):
        value.write(path, {name: forgotten(path, part) for name, part in value.content.items()})
    else:
        value.write(path, path.constant(value.content.sort()))
    return value


def _forget_field(path, owner, name, in_place):
    value = owner.content[name]
    if in_place and cells_in(value):
        value = forgotten(path, value)
    else:
        # Another name for the old cell may or may not share the new one.
        lose(value, "a call that may have replaced it")
        value = arbitrary(path, fields_of(owner.cls)[name], name)
    owner.write(path, owner.content | {name: value})


def forget(path, arguments, places, *, in_place):
    """Forget each of ``places``: an argument that is a list, or "argument.field"."""
    for place in places:
        name, _, field = place.partition(".")
        if field:
            _forget_field(path, arguments[name], field, in_place)
        elif isinstance(arguments[name], Object):
            raise Unsupported(f"{place}: name the fields that change")
        else:
            forgotten(path, arguments[name])
