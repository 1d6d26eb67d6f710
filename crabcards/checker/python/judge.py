"""Runs one case on somebody's code, and applies the library's own clauses to what it does."""

import inspect
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

from icontract import ensure, invariant, require

import crabcards
from crabcards import Deck, Split, Stack
from crabcards.checker.python.calls import LOOKS, Call, Case, Written, first_broken
from crabcards.checker.python.submission import Broken, Observer, Submission
from crabcards.checker.reports import raised
from crabcards.contracts import WHEN_BUILT

NO_ERROR = "Raises nothing on valid input"
NO_SIDE_EFFECT = "Nothing else changes"
_OURS = {name: getattr(crabcards, name) for name in crabcards.__all__}


@invariant(lambda self: len(self.case) > 0, "A call that broke it", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Breach:
    """A broken clause, and the calls up to the one that broke it."""

    label: str
    case: Case
    got: str
    #: The stacks as they were before that call.
    stacks: dict[str, Stack]
    unguarded: bool = False

    @property
    @ensure(lambda result: result != "", "Something was expected")
    def expected(self) -> str:
        """What our own code does in the last call."""
        if self.unguarded:
            return "any exception"
        stacks = {name: copy(stack) for name, stack in self.stacks.items()}
        try:
            shown = repr(eval(self.case[-1].expression, _OURS | stacks))
        except AssertionError as error:
            shown = raised(error)
        return _leaving(shown, stacks)


@ensure(
    lambda case, result: all(each.case == case[: len(each.case)] for each in result), "In this case"
)
def judge(
    submission: Submission,
    name: str,
    case: Case,
    cards_in: Observer,
    may_run: Callable[[int], bool],
) -> list[Breach]:
    """Give the breaches in a case for ``name``. It goes on only past a look that went wrong.

    ``may_run`` is asked before each call, with the number of calls up to and including that.
    """
    run, breaches = _Run(submission, name, cards_in), []
    for number, call in enumerate(case, start=1):
        harmless = call.operation in LOOKS or call.refused
        if not may_run(number):
            if harmless:
                continue
            break
        before = dict(run.model)
        try:
            run.take(call)
            continue
        except Broken as error:
            breaches.append(Breach(error.label, case[:number], error.got, before, error.unguarded))
        except Exception as error:
            breaches.append(Breach(NO_ERROR, case[:number], raised(error), before))
        if call.operation not in LOOKS or breaches[-1].label == NO_SIDE_EFFECT:
            break
    return breaches


@invariant(
    lambda self: self.model.keys() <= self.theirs.keys(),
    "A model of its variables",
    check_on=WHEN_BUILT,
)
class _Run:
    """A case in progress: the file's variables, and our model of what each of them holds."""

    @ensure(lambda self: not self.model, "No stack yet")
    def __init__(self, submission: Submission, name: str, cards_in: Observer) -> None:
        self.theirs = submission.namespace(name)
        self.model: dict[str, Stack] = {}
        self.cards_in, self.observe = cards_in, partial(submission.observe, cards_in=cards_in)

    @ensure(lambda self, call: set(call.results) <= set(self.model), "The results are modelled")
    def take(self, call: Call) -> None:
        """Make the call, and raise if it breaks a clause."""
        # The arguments are built from source at one go, so what runs is what the report shows.
        given = eval(f"[{', '.join(call.sources)}]", self.theirs)
        built = {f"_{at}": each for at, each in enumerate(given)}
        make_call = partial(eval, call.operation.source.format(*built), self.theirs, built)
        values = self._values(call)
        if call.refused:
            got: object = _refusal(call, values, make_call)
        else:
            old = {each.label: each.evaluate(values) for each in call.operation.snapshots}
            got = self._result(call, values, SimpleNamespace(**old), make_call())
        show = str if call.refused else repr
        if any(
            self.cards_in(self.theirs[name]) != list(stack._cards)
            for name, stack in self.model.items()
        ):
            stacks = {name: self.observe(self.theirs[name], Stack) for name in self.model}
            raise Broken(NO_SIDE_EFFECT, _leaving(show(got), stacks))
        for value, ours in zip(given, values.values(), strict=False):
            if isinstance(ours, Deck | Split) and (now := self.observe(value, type(ours))) != ours:
                raise Broken(NO_SIDE_EFFECT, f"{show(got)}, and an argument became {now!r}")

    @ensure(lambda result: not any(isinstance(each, Written) for each in result.values()), "Values")
    def _values(self, call: Call) -> dict[str, Any]:
        return call.operation.named(
            self.model.get(each.source, each.value) if isinstance(each, Written) else each
            for each in call.arguments
        )

    @require(lambda call: not call.refused, "A valid call", enabled=True)
    def _result(
        self, call: Call, values: dict[str, Any], old: SimpleNamespace, returned: Any
    ) -> object:
        operation, returns = call.operation, call.operation.returns
        result = self.observe(returned, returns)
        theirs, parts = (returned, result) if isinstance(returns, tuple) else ([returned], [result])
        # One of our values for each of their objects, so that the clauses can tell new from old.
        seen = dict(zip(map(id, theirs), parts, strict=True))
        result = tuple(seen[id(each)] for each in theirs) if isinstance(returns, tuple) else result
        if vars(old):  # The clauses say how the operands change, so let them see that.
            for name in (each.source for each in call.arguments if isinstance(each, Written)):
                now = self.observe(self.theirs[name], Stack)
                self.model[name] = seen.setdefault(id(self.theirs[name]), now)
            values = self._values(call)
        values = values | {"OLD": old, "self" if operation.builds else "result": result}
        if broken := first_broken(operation.postconditions, values):
            raise Broken(broken.label, _leaving(repr(result), self.model))
        for variable, their_stack, stack in zip(call.results, theirs, parts, strict=False):
            self.theirs[variable], self.model[variable] = their_stack, stack
        return result


@ensure(lambda result: result.startswith("raises "), "It returns only if the call raised")
def _refusal(call: Call, values: Mapping[str, Any], make_call: Callable[[], Any]) -> str:
    guard: Any = first_broken(call.operation.preconditions, values)
    stated = guard.error and guard.error(
        **{n: values[n] for n in inspect.signature(guard.error).parameters}
    )
    try:
        make_call()
    except (Exception, SystemExit) as error:
        if stated and not (isinstance(error, type(stated)) and str(error) == str(stated)):
            raise Broken(guard.label, raised(error)) from None
        return raised(error)
    raise Broken(guard.label, "no exception", unguarded=not stated)


@ensure(lambda shown, result: result.startswith(shown), "The result comes first")
def _leaving(shown: str, stacks: Mapping[str, Stack]) -> str:
    left = ", ".join(f"{name} = {stack!r}" for name, stack in stacks.items())
    return f"{shown}, leaving {left}" if left else shown
