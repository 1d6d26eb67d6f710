"""Which cells a name can reach: for forgetting them, and for showing that they stay the same."""

from copy import copy

import z3

from tests.evidence.prover.source import Unsupported
from tests.evidence.prover.values import (
    Callback,
    Cell,
    Object,
    Set,
    Stream,
    arbitrary,
    class_of,
    fields_of,
    hint_of,
    to_term,
)


def _parts(value):
    if isinstance(value, tuple):
        return dict(enumerate(value))
    return value.content if isinstance(value, Object) and not value.lost else {}


def cells_in(value):
    """Yield each mutable cell that ``value`` reaches, once for each way to it."""
    if isinstance(value, Cell) and value.mutable:
        yield value
    for part in _parts(value).values():
        yield from cells_in(part)


def require_apart(values):
    cells = list(cells_in(tuple(values)))
    if len(set(map(id, cells))) < len(cells) or any(cell.lost or cell.read_only for cell in cells):
        raise Unsupported("values that share a mutable object, or hold one that is out of reach")


def lose(value, reason):
    for cell in list(cells_in(value)):
        cell.lost = reason


def frozen_copy(value):
    """Give what ``value`` holds now, for a clause to look back at."""
    if isinstance(value, tuple):
        return tuple(map(frozen_copy, value))
    if not isinstance(value, Cell):
        return value
    twin = copy(value)
    twin.read_only = True
    if isinstance(value, Object):
        twin._content = {name: frozen_copy(part) for name, part in _parts(value).items()}
    return twin


def outline(roots):
    """Map each place that the roots reach to its form, and to its term if it is a leaf."""
    places, first_at = {}, {}

    def visit(place, value):
        is_mutable = isinstance(value, Cell) and value.mutable
        if is_mutable and (value.lost or first_at.setdefault(id(value), place) != place):
            places[place] = (value.lost or first_at[id(value)]), None
            return
        if isinstance(value, Stream) or (isinstance(value, Set) and value.term is None):
            raise Unsupported(f"{place}, an iterator or a set that lives across a loop")
        if isinstance(value, Callback):
            places[place] = Callback, value.is_none
        elif isinstance(value, tuple | Object):
            places[place] = (class_of(value), tuple(sorted(_parts(value)))), None
            for name, part in _parts(value).items():
                visit(f"{place}.{name}", part)
        elif isinstance(value, Cell | Set | int | str) or z3.is_expr(value):
            places[place] = hint_of(value), to_term(value, hint_of(value))
        else:
            places[place] = ("constant", value), None

    for name, value in roots.items():
        visit(name, value)
    return places


def prove_unchanged(path, before, after, places, label):
    for place in places:
        (form, old), (new_form, new) = before[place], after.get(place, (None, None))
        if form != new_form:
            raise Unsupported(f"{place}, which changes its type or what it shares")
        if old is not None and not old.eq(new):
            path.prove(old == new, f"{label}: {place} stays the same")


def scrambled(path, value):
    """Forget what ``value`` holds, but keep its mutable cells and so all that share them."""
    if isinstance(value, tuple):
        return tuple(scrambled(path, part) for part in value)
    if isinstance(value, Callback) or value is None or getattr(value, "lost", None):
        return value
    if isinstance(value, Object) and value.mutable:
        value.write(path, {name: scrambled(path, part) for name, part in value.content.items()})
    elif isinstance(value, Cell) and value.mutable:
        value.write(path, path.constant(value.content.sort()))
    else:
        return arbitrary(path, hint_of(value))
    return value


def forget_field(path, owner, name, *, in_place):
    """Forget one field. After a call, another name for its old cell may or may not share it."""
    value = owner.content[name]
    if in_place and list(cells_in(value)):
        value = scrambled(path, value)
    else:
        lose(value, "a call that may have replaced it")
        value = arbitrary(path, fields_of(owner.cls)[name], name)
    owner.write(path, owner.content | {name: value})


def forget(path, arguments, places, *, in_place):
    """Forget each of ``places``: an argument that is a list, or "argument.field"."""
    for place in places:
        name, _, field = place.partition(".")
        if field:
            forget_field(path, arguments[name], field, in_place=in_place)
        elif isinstance(arguments[name], Object):
            raise Unsupported(f"{place}: name the fields that change")
        else:
            scrambled(path, arguments[name])
