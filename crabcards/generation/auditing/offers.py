"""Offers the postconditions of one call the near misses of what its body did."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from icontract import ensure, invariant, require

from crabcards import contracts
from crabcards.contracts import WHEN_BUILT
from crabcards.contracts.rehearsal import Rehearsal
from crabcards.generation.auditing.anatomy import (
    SEQUENCES,
    SETS,
    changed_since,
    fields_of,
    shown,
    states_of,
    with_fields,
)
from crabcards.generation.auditing.in_place import can_change, overwritten
from crabcards.generation.auditing.near_misses import near_misses
from crabcards.generation.auditing.objects import REFUSED
from crabcards.generation.calls import Call
from crabcards.generation.errors import CannotBuild
from crabcards.generation.hints import Hint, hint_of, result_hint_of
from crabcards.generation.targets import VARIADIC, TargetKind, parameters_of

_MOST_LOOKALIKES = 20


@invariant(lambda self: self.right != "", "Shows what the body did", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Witness:
    """What the body did on one call, and another ending that every clause accepts."""

    right: str
    #: It is empty if there is no postcondition, and no near miss could be made.
    wrong: str
    #: The snapshots that changed with the arguments, since they are no copies.
    aliases: tuple[str, ...] = ()


@invariant(
    lambda self: self.rehearsal.values.keys() >= self._states.keys(),
    "It watches only what a clause can name",
    check_on=WHEN_BUILT,
)
class WatchedCall:
    """A call, with its snapshots and the state of its arguments from before the body ran."""

    @ensure(lambda self: "result" not in self.rehearsal.values, "The body has yet to run")
    def __init__(self, call: Call) -> None:
        target = call.target
        positional = call.arguments.positional
        if target.kind is TargetKind.CONSTRUCTOR:
            positional = [target.owner, *positional]  # For `cls`, or in place of `self`.
        self.target = target
        #: How many of its near misses were refused.
        self.refused = 0
        self.clauses = contracts.postconditions(target.function)
        self.rehearsal = Rehearsal(target.function, positional, call.arguments.named)
        changeable = {
            name: value
            for name, value in call.values.items()
            if parameters_of(target)[name].kind not in VARIADIC and can_change(value)
        }
        self._states = states_of(changeable)
        try:
            self.rehearsal.take_snapshots()
            self._has_snapshots = True
        except (Exception, SystemExit):  # The real call will raise it too.
            self._has_snapshots = False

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
            changed.insert(0, self._put_in_place_of_self(returned))
            returned = None
        values["result"] = returned
        if not (self._has_snapshots and self._is_accepted()):
            # The real call passed, so the clauses have used something up, or answer by chance.
            return None
        with contracts.without_messages():
            return self._offer_each(changed)

    @ensure(
        lambda self, result: (
            result is not None or self.rehearsal.values["result"] is None or len(self.clauses) > 0
        ),
        "A function with a result and no postcondition is too weak",
    )
    def _offer_each(self, changed: list[str]) -> Witness | None:
        values = self.rehearsal.values
        for name in "result", *changed:
            right = values[name]
            others = _parts_of(values) if name == "result" else ()
            for miss in near_misses(right, self._hint_for(name), others):
                if name != "result" and miss is not REFUSED and type(miss) is not type(right):
                    continue  # An argument keeps its class.
                witness = None if miss is REFUSED else self._offer(name, miss, changed)
                if witness:
                    return witness
                self.refused += 1
        if values["result"] is not None and not self.clauses:
            return Witness(shown(values["result"]), "")
        return None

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

    @ensure(
        lambda self, result: result or len(self.clauses) > 0,
        "Only a clause can refuse",
    )
    def _is_accepted(self) -> bool:
        with self.rehearsal.running():
            try:
                return all(map(self.rehearsal.holds, self.clauses))
            except (Exception, SystemExit):  # A clause that raises refuses, as in the real call.
                return False

    @ensure(
        lambda self, name, miss: self.rehearsal.values[name] is not miss,
        "The near miss is taken back",
    )
    def _offer(self, name: str, miss: Any, changed: list[str]) -> Witness | None:
        """Offer one near miss of the result or of an argument."""
        with self._ending_with(name, miss):
            if not self._is_accepted():
                return None
        witness = self._witness(name, miss, changed, shown)
        if witness.wrong == witness.right:  # A `repr` hides the difference.
            return self._witness(name, miss, changed, with_fields)
        return witness

    @ensure(
        lambda self, result: set(result.aliases) <= self.rehearsal.old.keys(),
        "It blames only snapshots",
    )
    def _witness(
        self, name: str, miss: Any, changed: list[str], write: Callable[[object], str]
    ) -> Witness:
        """Write the body's ending, and the one with the near miss."""
        right = self._ending_as_text(changed, write)
        old = states_of(self.rehearsal.old)
        with self._ending_with(name, miss):
            wrong = self._ending_as_text(changed, write)
            aliases = changed_since(old, self.rehearsal.old)
        return Witness(right, wrong, tuple(aliases))

    def _ending_with(self, name: str, miss: Any) -> AbstractContextManager[None]:
        values = self.rehearsal.values
        if name == "result":
            return _replaced(values, name, miss)
        return overwritten([values[name]], [miss])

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
