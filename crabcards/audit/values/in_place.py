"""Changes a value in place, as a body would. Whatever shares a part of it sees the change."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from crabcards.audit.values.state import fields_of, is_numpy, values_within
from crabcards.generation.calls.code import LITERALS

_CONTAINERS = list, deque, bytearray, set, dict


def can_change(value: object) -> bool:
    """Tell whether a value, or an item of a tuple, has items or fields that could be replaced."""
    if isinstance(value, (*LITERALS, frozenset)):
        return False
    if isinstance(value, tuple):
        return any(map(can_change, value))
    return isinstance(value, _CONTAINERS) or _is_writable_array(value) or bool(fields_of(value))


def _is_writable_array(value: Any) -> bool:
    return is_numpy(value) and value.ndim > 0 and value.flags.writeable


@contextmanager
def overwritten(
    targets: Sequence[Any], sources: Sequence[Any], spared: Collection[object] = ()
) -> Iterator[None]:
    """Have each target hold what its source holds, until the end of the block.

    :param spared: values that stay as they are, even if a target shares a part with them.
    """
    with ExitStack() as undo:
        done = set(values_within(spared))
        for target, source in zip(targets, sources, strict=True):
            _overwrite(target, source, undo, done)
        yield


def _overwrite(target: Any, source: Any, undo: ExitStack, done: set[int]) -> None:
    """Copy the contents of ``source`` into ``target``. ``done`` has the ids to leave alone."""
    done.add(id(target))
    if isinstance(target, dict):
        undo.callback(_fill, target, dict(target))
        _fill(target, _merged(target, source, undo, done))
    elif isinstance(target, _CONTAINERS):
        undo.callback(_fill, target, list(target))
        items = list(source)
        if isinstance(target, list | deque) and len(target) == len(source):
            by_place = _merged(dict(enumerate(target)), dict(enumerate(source)), undo, done)
            items = list(by_place.values())
        _fill(target, items)
    elif _is_writable_array(target):
        undo.callback(target.__setitem__, ..., target.copy())
        target[...] = source
    elif isinstance(target, tuple) and len(target) == len(source):
        # Its items stay where they are, but they can be overwritten in turn.
        _merged(dict(enumerate(target)), dict(enumerate(source)), undo, done, in_a_tuple=True)
    fields = fields_of(target)
    if fields:
        undo.callback(_assign, target, fields)
        _assign(target, _merged(fields, fields_of(source), undo, done))


def _is_frozen(value: object) -> bool:
    """Tell whether a body would have to replace this value, since it cannot assign to it."""
    parameters = getattr(type(value), "__dataclass_params__", None)
    return isinstance(value, tuple) or getattr(parameters, "frozen", False)


def _merged(
    old: Mapping[Any, Any],
    new: Mapping[Any, Any],
    undo: ExitStack,
    done: set[int],
    *,
    in_a_tuple: bool = False,
) -> dict[Any, Any]:
    """Return the new parts. For a changed copy of an old part, overwrite and keep the old one."""
    old_ids = set(map(id, old.values()))
    merged = dict(new)
    for key, part in new.items():
        if type(part) in LITERALS or id(part) in old_ids or key not in old:
            continue
        if id(old[key]) in done or (_is_frozen(part) and not in_a_tuple):
            continue
        if type(old[key]) is type(part) and can_change(part) and not is_numpy(part):
            _overwrite(old[key], part, undo, done)
            merged[key] = old[key]
    return merged


def _fill(container: Any, contents: Any) -> None:
    """Replace the contents through the built-in class, since a subclass's methods have clauses."""
    base: Any = next(base for base in _CONTAINERS if isinstance(container, base))
    if base is dict:
        container.clear()  # An `OrderedDict` keeps its order apart from the `dict`.
        for key, value in contents.items():
            container[key] = value
        return
    base.clear(container)
    (set.update if base is set else base.extend)(container, contents)


def _assign(instance: object, fields: Mapping[str, Any]) -> None:
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
