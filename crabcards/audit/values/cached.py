"""Keeps what a ``cached_property`` holds in step with the fields that the audit changes."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from inspect import getattr_static
from typing import Any

from crabcards.audit.values.state import fields_of, state_of


class CachedValues:
    """What the cached properties of one object hold now."""

    def __init__(self, owner: object) -> None:
        self.owner = owner
        #: Those that follow from the fields, and the others, such as an id, by their names.
        self.derived: dict[str, Any] = {}
        self.others: dict[str, Any] = {}
        if not fields_of(owner):
            return
        for name, held in list(getattr(owner, "__dict__", {}).items()):
            member = getattr_static(type(owner), name, None)
            if isinstance(member, cached_property):
                kind = self.derived if _gives_again(member, owner, held) else self.others
                kind[name] = held

    def pass_on_to(self, near_miss: object) -> None:
        """Have a changed copy of the owner compute the derived values anew, and keep the others."""
        for name in self.derived:
            vars(near_miss).pop(name, None)
        for name, held in self.others.items():
            vars(near_miss)[name] = held


def _gives_again(member: "cached_property[Any]", owner: object, held: object) -> bool:
    try:
        return state_of(member.func(owner)) == state_of(held)
    except (Exception, SystemExit):
        return False


@contextmanager
def computed_anew(caches: Collection[CachedValues]) -> Iterator[None]:
    """Remove the derived values from their owners, and put them back at the end of the block."""
    for cache in caches:
        cache.pass_on_to(cache.owner)
    try:
        yield
    finally:
        for cache in caches:
            vars(cache.owner).update(cache.derived)
