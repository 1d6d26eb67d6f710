"""Offers the postconditions of one call the near misses of what its body did."""

import asyncio
import inspect
import threading
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, AbstractContextManager, contextmanager
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

from crabcards import contracts
from crabcards.audit.general.near_misses import near_misses
from crabcards.audit.general.objects import REFUSED
from crabcards.audit.general.showing import shown, with_fields
from crabcards.audit.values.cached import CachedValues, computed_anew
from crabcards.audit.values.in_place import can_change, overwritten
from crabcards.audit.values.state import (
    SEQUENCES,
    SETS,
    changed_since,
    fields_of,
    is_numpy,
    is_only_filled,
    state_of,
    states_of,
    values_within,
)
from crabcards.contracts import ensure
from crabcards.contracts.rehearsal import Rehearsal
from crabcards.generation.calls.call import Call
from crabcards.generation.errors import CannotBuild
from crabcards.generation.targets.target import VARIADIC, TargetKind, parameters_of
from crabcards.generation.targets.type_hints import Hint, hint_of, result_hint_of

#: Another ``result``, or other states of some arguments by their names.
WrongEnding: TypeAlias = dict[str, Any]
_MOST_LOOKALIKES = 20
_LOCKS = type(threading.Lock()), type(threading.RLock())
_USED_UP = Iterator, AsyncIterator, AbstractContextManager, AbstractAsyncContextManager


@dataclass(frozen=True)
class Weakness:
    """What the body did on one call, and another ending that every clause accepts."""

    right: str
    #: It is empty if there is no postcondition, and no near miss could be made.
    wrong: str
    #: The snapshots that changed with the arguments, since they are no copies.
    aliases: tuple[str, ...] = ()


def _can_be_inspected(value: object) -> bool:
    """Tell whether a postcondition could look at this result without using it up."""
    return value is not None and not isinstance(value, _USED_UP)


def _fits_in_place(miss: Any, value: Any) -> bool:
    """Tell whether a body could turn ``value`` into this. An array cannot change its shape."""
    return type(miss) is type(value) and (not is_numpy(value) or miss.shape == value.shape)


class WatchedCall:
    """A call, with its snapshots and the state of its arguments from before the body ran."""

    def __init__(self, call: Call, *, counts_all: bool) -> None:
        target = call.target
        positional = call.arguments.positional
        if target.kind is TargetKind.CONSTRUCTOR:
            positional = [target.owner, *positional]  # For `cls`, or in place of `self`.
        self.target = target
        #: Whether to go on after a near miss is accepted, so as to find the share.
        self.counts_all = counts_all
        #: How many of its near misses were refused, and how many were tried.
        self.refused = 0
        self.tried = 0
        #: How many more could not be built, since their class refuses them.
        self.refused_by_class = 0
        #: Whether all that the body changed was taken for a private cache.
        self.has_filled_a_cache = False
        #: Whether the clauses accept what the body did when we ask them, as they did in the call.
        self.is_repeatable = True
        self.clauses = contracts.postconditions(target.function)
        self.rehearsal = Rehearsal(target.function, positional, call.arguments.named)
        changeable = {
            name: value
            for name, value in call.values.items()
            if parameters_of(target)[name].kind not in VARIADIC and can_change(value)
        }
        changeable.pop("result", None)  # Without a postcondition, a parameter may have that name.
        self._states = states_of(changeable)
        self._public_state = state_of(changeable, only_public=True)
        self._copies = _copies_of(changeable)
        #: What was cached on the right ending, and would hide a wrong one.
        self._cached: list[CachedValues] = []
        try:
            self.rehearsal.take_snapshots()
        except (Exception, SystemExit):  # The real call will raise it too.
            self.is_repeatable = False

    @ensure(
        lambda self, returned: (
            self.target.attribute == "__init__" or self.rehearsal.values["result"] is returned
        ),
        "The body's own result is put back",
    )
    def offer_near_misses(self, returned: Any, earlier: Collection[object]) -> Weakness | None:
        """Offer other results, and then other states of each argument that the body changed.

        Return the first that every postcondition accepts, or None.

        :param earlier: some results of other calls.
        """
        values = self.rehearsal.values
        changed = changed_since(self._states, values)
        if self.target.kind is TargetKind.CONSTRUCTOR and self.target.attribute == "__init__":
            name = self._put_in_place_of_self(returned)
            if can_change(returned):
                changed.insert(0, name)
            returned = None
        values["result"] = returned
        owners = values_within([values[name] for name in changed]).values()
        self._cached = [cached for cached in map(CachedValues, owners) if cached.derived]
        self.is_repeatable = self.is_repeatable and self._is_accepted()
        if not self.is_repeatable:
            return None
        with contracts.without_messages():
            endings = self._wrong_endings("result", earlier)
            if endings and changed and self._is_only_a_cache():
                self.has_filled_a_cache = True
                changed = []
            for name in changed:
                endings += self._wrong_endings(name, earlier)
            if changed and self._copies.keys() >= set(changed):  # As if the body had done nothing.
                endings.append({name: self._copies[name] for name in changed})
            return self._offer_each(endings, changed)

    def _offer_each(self, endings: list[WrongEnding], changed: list[str]) -> Weakness | None:
        weakness = None
        for ending in endings:
            if self._accepts(ending, changed) and weakness is None:
                weakness = self._weakness(ending, changed, shown)
                if weakness.wrong == weakness.right:  # A `repr` hides the difference.
                    weakness = self._weakness(ending, changed, with_fields)
                if not self.counts_all:
                    break
        has_done_something = _can_be_inspected(self.rehearsal.values["result"]) or len(changed) > 0
        if self.tried == 0 and has_done_something and not self.clauses:
            self.tried = 1  # No near miss can be made, but any would pass.
            return Weakness(self._ending_as_text(changed, shown), "")
        return weakness

    def _wrong_endings(self, name: str, earlier: Collection[object]) -> list[WrongEnding]:
        """Return the endings with a near miss of the result, or of one argument."""
        values = self.rehearsal.values
        value, hint = values[name], self._hint_for(name)
        misses = near_misses(value, hint, _parts_of(values) if name == "result" else ())
        if misses and all(miss is REFUSED for miss in misses):
            # Its class allows no single slip, but it does allow the result of another call.
            misses = near_misses(value, hint, earlier)
        self.refused_by_class += sum(miss is REFUSED for miss in misses)
        return [
            {name: miss}
            for miss in misses
            if miss is not REFUSED and (name == "result" or _fits_in_place(miss, value))
        ]

    def _is_only_a_cache(self) -> bool:
        """Tell whether only private fields were filled, and a second call does nothing new.

        That call tells a cache from the state of an ``add`` or a counter. It runs on copies.
        """
        values = self.rehearsal.values
        changeable = {name: values[name] for name in self._states}
        result = values["result"]
        if result is None or any(result is value for value in changeable.values()):
            return False  # The change is all that it is called for.
        if state_of(changeable, only_public=True) != self._public_state:
            return False
        states = states_of(changeable)
        if not all(is_only_filled(self._states[name], states[name]) for name in states):
            return False  # A setter replaces what was there.
        # A cache often comes with a lock. That cannot be copied, so the copy shares it.
        fields = [field for value in changeable.values() for field in fields_of(value).values()]
        locks = {id(field): field for field in fields if isinstance(field, _LOCKS)}
        try:
            positional, named = deepcopy((values["_ARGS"], values["_KWARGS"]), locks)
            before = state_of((positional, named))
            again = self.target.function(*positional, **named)
            again = asyncio.run(again) if inspect.iscoroutine(again) else again
        except (Exception, SystemExit):
            return False
        return state_of(again) == state_of(result) and state_of((positional, named)) == before

    def _put_in_place_of_self(self, instance: object) -> str:
        """Show the new object to the clauses of ``__init__``, and return its parameter's name."""
        values = self.rehearsal.values
        name = contracts.bare(self.target.function).__code__.co_varnames[0]
        values[name] = instance
        values["_ARGS"] = instance, *values["_ARGS"][1:]
        return name

    def _hint_for(self, name: str) -> Hint:
        try:
            if name == "result":
                return result_hint_of(self.target)
            return hint_of(self.target, name) if name in parameters_of(self.target) else Any
        except CannotBuild:
            return Any

    def _is_accepted(self) -> bool:
        with computed_anew(self._cached), self.rehearsal.running():
            try:
                return all(map(self.rehearsal.holds, self.clauses))
            except (Exception, SystemExit):  # A clause that raises refuses, as in the real call.
                return False

    def _accepts(self, ending: WrongEnding, changed: list[str]) -> bool:
        """Offer one wrong ending, count it, and tell whether every clause accepts it."""
        values = self.rehearsal.values
        tuples = {name: values[name] for name in ending if isinstance(values[name], tuple)}
        tuples.pop("result", None)
        states = states_of(tuples)
        with self._ending_with(ending, changed):
            if tuples and not changed_since(states, values):
                return False  # No body can put another item in a tuple, and neither can we.
            is_accepted = self._is_accepted()
        self.tried += 1
        if not is_accepted:
            self.refused += 1
        return is_accepted

    def _weakness(
        self, ending: WrongEnding, changed: list[str], write: Callable[[object], str]
    ) -> Weakness:
        """Return the body's ending and the wrong one, as texts."""
        right = self._ending_as_text(changed, write)
        old = states_of(self.rehearsal.old)
        with self._ending_with(ending, changed):
            wrong = self._ending_as_text(changed, write)
            aliases = changed_since(old, self.rehearsal.old)
        return Weakness(right, wrong, tuple(aliases))

    def _ending_with(self, ending: WrongEnding, changed: list[str]) -> AbstractContextManager[None]:
        """Return a context in which the call seems to have ended in another way."""
        values = self.rehearsal.values
        if "result" in ending:
            return _replaced(values, "result", ending["result"])
        left_alone = [values[name] for name in self._states if name not in changed]
        return overwritten([values[name] for name in ending], list(ending.values()), left_alone)

    def _ending_as_text(self, changed: list[str], write: Callable[[object], str]) -> str:
        values = self.rehearsal.values
        texts = {
            name: write(values[name]) if fields_of(values[name]) else shown(values[name])
            for name in ["result", *changed]
        }
        result = texts.pop("result")
        left = " and ".join(f"{name} = {text}" for name, text in texts.items())
        return f"{result}, leaving {left}" if left else result


def _copies_of(values: dict[str, Any]) -> dict[str, Any]:
    """Return deep copies of those values that can be copied faithfully."""
    copies = {}
    for name, value in values.items():
        try:
            copied = deepcopy(value)
        except Exception:  # It may hold a lock or a file.
            continue
        if copied is not value and state_of(copied) == state_of(value):
            copies[name] = copied
    return copies


@contextmanager
def _replaced(values: dict[str, Any], name: str, value: object) -> Iterator[None]:
    usual, values[name] = values[name], value
    try:
        yield
    finally:
        values[name] = usual


def _parts_of(values: Mapping[str, Any]) -> list[Any]:
    """Return the arguments, their fields, and the items of both. A body may confuse them."""
    wholes = [*values["_ARGS"], *values["_KWARGS"].values()]
    wholes += [field for whole in wholes for field in fields_of(whole).values()]
    parts = list(wholes)
    for whole in wholes:
        if type(whole) in (*SEQUENCES, *SETS, dict):
            parts += islice(whole, _MOST_LOOKALIKES)
        if type(whole) is dict:
            parts += islice(whole.values(), _MOST_LOOKALIKES)
    return parts
