"""Offers the postconditions of one call the near misses of what its body did."""

import inspect
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, AbstractContextManager, contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

from icontract import snapshot

from crabcards import contracts
from crabcards.audit.general.anatomy import (
    SEQUENCES,
    SETS,
    changed_since,
    fields_of,
    shown,
    state_of,
    states_of,
    with_fields,
)
from crabcards.audit.general.in_place import can_change, overwritten
from crabcards.audit.general.near_misses import near_misses
from crabcards.audit.general.objects import REFUSED
from crabcards.contracts import WHEN_BUILT, ensure, invariant, require
from crabcards.contracts.rehearsal import Rehearsal
from crabcards.generation.calls.call import Call
from crabcards.generation.errors import CannotBuild
from crabcards.generation.targets.target import VARIADIC, TargetKind, parameters_of
from crabcards.generation.targets.type_hints import Hint, hint_of, result_hint_of

#: Another ``result``, or other states of some arguments by their names.
Ending: TypeAlias = dict[str, Any]
_MOST_LOOKALIKES = 20
_USED_UP = Iterator, AsyncIterator, AbstractContextManager, AbstractAsyncContextManager


@invariant(lambda self: self.right != "", "Shows what the body did", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Witness:
    """What the body did on one call, and another ending that every clause accepts."""

    right: str
    #: It is empty if there is no postcondition, and no near miss could be made.
    wrong: str
    #: The snapshots that changed with the arguments, since they are no copies.
    aliases: tuple[str, ...] = ()


@ensure(lambda value, result: not (result and inspect.isgenerator(value)), "No generator can be")
def _can_be_specified(value: object) -> bool:
    """Tell whether a postcondition could look at this result without using it up."""
    return value is not None and not isinstance(value, _USED_UP)


@invariant(
    lambda self: self.rehearsal.values.keys() >= self._states.keys(),
    "It watches only what a clause can name",
    check_on=WHEN_BUILT,
)
class WatchedCall:
    """A call, with its snapshots and the state of its arguments from before the body ran."""

    @ensure(
        lambda self: (
            not any(self.rehearsal.values[name] is old for name, old in self._copies.items())
        ),
        "The body cannot reach the copies",
    )
    def __init__(self, call: Call) -> None:
        target = call.target
        positional = call.arguments.positional
        if target.kind is TargetKind.CONSTRUCTOR:
            positional = [target.owner, *positional]  # For `cls`, or in place of `self`.
        self.target = target
        #: How many of its near misses were refused.
        self.refused = 0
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
        self._copies = _copies_of(changeable)
        try:
            self.rehearsal.take_snapshots()
        except (Exception, SystemExit):  # The real call will raise it too.
            self.is_repeatable = False

    @ensure(
        lambda self, returned: (
            self.target.attribute == "__init__" or self.rehearsal.values["result"] is returned
        ),
        "No near miss is left in the place of what the body gave",
    )
    def offer_near_misses(self, returned: Any) -> Witness | None:
        """Offer other results, and then other states of each argument that the body changed."""
        values = self.rehearsal.values
        changed = changed_since(self._states, values)
        if self.target.kind is TargetKind.CONSTRUCTOR and self.target.attribute == "__init__":
            name = self._put_in_place_of_self(returned)
            if can_change(returned):
                changed.insert(0, name)
            returned = None
        values["result"] = returned
        self.is_repeatable = self.is_repeatable and self._is_accepted()
        if not self.is_repeatable:
            return None
        with contracts.without_messages():
            return self._offer_each(changed)

    @ensure(
        lambda self, changed, result: (
            result is not None
            or len(self.clauses) > 0
            or not (_can_be_specified(self.rehearsal.values["result"]) or changed)
        ),
        "A function that gives or changes something, and has no postcondition, is too weak",
    )
    def _offer_each(self, changed: list[str]) -> Witness | None:
        for ending in self._wrong_endings(changed):
            witness = self._offer(ending, changed)
            if witness:
                return witness
        has_done_something = _can_be_specified(self.rehearsal.values["result"]) or len(changed) > 0
        if has_done_something and not self.clauses:
            return Witness(self._ending_as_text(changed, shown), "")
        return None

    @ensure(
        lambda changed, result: all(
            ending.keys() == {"result"} or ending.keys() <= set(changed) for ending in result
        ),
        "Nothing is offered of an argument that the body left alone",
    )
    def _wrong_endings(self, changed: list[str]) -> list[Ending]:
        """Give each near miss by its name, and then the arguments as if nothing had been done."""
        values = self.rehearsal.values
        endings = []
        for name in "result", *changed:
            lookalikes = _parts_of(values) if name == "result" else ()
            for miss in near_misses(values[name], self._hint_for(name), lookalikes):
                if miss is REFUSED:
                    self.refused += 1
                elif name == "result" or type(miss) is type(values[name]):
                    endings.append({name: miss})
        if changed and self._copies.keys() >= set(changed):
            endings.append({name: self._copies[name] for name in changed})
        return endings

    @ensure(
        lambda self, instance, result: self.rehearsal.values[result] is instance, "By that name"
    )
    def _put_in_place_of_self(self, instance: object) -> str:
        """Tell the clauses of ``__init__`` of the new object, and give its name."""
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
        with self.rehearsal.running():
            try:
                return all(map(self.rehearsal.holds, self.clauses))
            except (Exception, SystemExit):  # A clause that raises refuses, as in the real call.
                return False

    @ensure(
        lambda self, ending: (
            not any(self.rehearsal.values[name] is ending[name] for name in ending)
        ),
        "The near miss is taken back",
    )
    def _offer(self, ending: Ending, changed: list[str]) -> Witness | None:
        """Offer one wrong ending, and count it if it is refused."""
        values = self.rehearsal.values
        tuples = {name: values[name] for name in ending if isinstance(values[name], tuple)}
        tuples.pop("result", None)
        states = states_of(tuples)
        with self._ending_with(ending, changed):
            if tuples and not changed_since(states, values):
                return None  # No body can put another item in a tuple, and neither can we.
            if not self._is_accepted():
                self.refused += 1
                return None
        witness = self._witness(ending, changed, shown)
        if witness.wrong == witness.right:  # A `repr` hides the difference.
            return self._witness(ending, changed, with_fields)
        return witness

    @snapshot(lambda self, changed, write: self._ending_as_text(changed, write), name="ending")
    @ensure(
        lambda result, OLD: result.right == OLD.ending, "What is called right is what the body did"
    )
    def _witness(
        self, ending: Ending, changed: list[str], write: Callable[[object], str]
    ) -> Witness:
        """Write the body's ending, and the wrong one."""
        right = self._ending_as_text(changed, write)
        old = states_of(self.rehearsal.old)
        with self._ending_with(ending, changed):
            wrong = self._ending_as_text(changed, write)
            aliases = changed_since(old, self.rehearsal.old)
        return Witness(right, wrong, tuple(aliases))

    def _ending_with(self, ending: Ending, changed: list[str]) -> AbstractContextManager[None]:
        values = self.rehearsal.values
        if "result" in ending:
            return _replaced(values, "result", ending["result"])
        left_alone = [values[name] for name in self._states if name not in changed]
        return overwritten([values[name] for name in ending], list(ending.values()), left_alone)

    @ensure(lambda changed, result: all(f"{name} = " in result for name in changed), "Each change")
    def _ending_as_text(self, changed: list[str], write: Callable[[object], str]) -> str:
        values = self.rehearsal.values
        texts = {
            name: write(values[name]) if fields_of(values[name]) else shown(values[name])
            for name in ["result", *changed]
        }
        result = texts.pop("result")
        left = " and ".join(f"{name} = {text}" for name, text in texts.items())
        return f"{result}, leaving {left}" if left else result


@ensure(
    lambda values, result: not changed_since(states_of(result), values),
    "Each copy holds what its original holds",
)
def _copies_of(values: dict[str, Any]) -> dict[str, Any]:
    """Copy the values that can be copied faithfully."""
    copies = {}
    for name, value in values.items():
        with suppress(Exception):  # It may hold a lock or a file, or copy itself wrongly.
            copied = deepcopy(value)
            if copied is not value and state_of(copied) == state_of(value):
                copies[name] = copied
    return copies


@require(lambda values, name: name in values, "There is one to put back", enabled=True)
@contextmanager
def _replaced(values: dict[str, Any], name: str, value: object) -> Iterator[None]:
    usual, values[name] = values[name], value
    try:
        yield
    finally:
        values[name] = usual


@ensure(
    lambda values, result: set(map(id, values["_ARGS"])) <= set(map(id, result)),
    "Each argument is among them",
)
def _parts_of(values: Mapping[str, Any]) -> list[Any]:
    """Give the arguments, their fields, and the items of both. A body may return the wrong one."""
    wholes = [*values["_ARGS"], *values["_KWARGS"].values()]
    wholes += [field for whole in wholes for field in fields_of(whole).values()]
    parts = list(wholes)
    for whole in wholes:
        if type(whole) in (*SEQUENCES, *SETS, dict):
            parts += islice(whole, _MOST_LOOKALIKES)
        if type(whole) is dict:
            parts += islice(whole.values(), _MOST_LOOKALIKES)
    return parts
