"""Reads an object's properties, and has it forget those that are cached."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property

from crabcards.audit.values.state import member_of, state_of, values_within


def forget_cached(value: object) -> dict[str, object]:
    """Remove the values of an object's cached properties, and return them."""
    cls = type(value)
    names = list(getattr(value, "__dict__", ()))
    cached = [name for name in names if isinstance(member_of(cls, name), cached_property)]
    return {name: vars(value).pop(name) for name in cached}


@contextmanager
def computed_anew(values: Collection[object]) -> Iterator[None]:
    """Have each cached property within some values follow its fields, until the block ends."""
    with ExitStack() as undo:
        for value in values_within(values).values():
            undo.callback(_put_back, value, forget_cached(value))
        yield


def _put_back(value: object, cached: dict[str, object]) -> None:
    forget_cached(value)
    for name, result in cached.items():
        vars(value)[name] = result


def public_properties_of(value: object) -> dict[str, object]:
    """Return the state of what each public property shows. Reading one may change the object."""
    cls = type(value)
    states = {}
    for name in dir(cls):
        if not name.startswith("_") and isinstance(member_of(cls, name), property):
            try:
                shown = getattr(value, name)
            except Exception:  # Such as the top of an empty stack.
                continue
            if not isinstance(shown, Iterator):  # No two iterators look alike.
                states[name] = state_of(shown)
    return states
