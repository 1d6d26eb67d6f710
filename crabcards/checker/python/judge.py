"""Runs one case on somebody's code, and applies the library's own clauses to what it does."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from traceback import format_exception_only
from types import SimpleNamespace
from typing import Any, NamedTuple

import crabcards
from crabcards import Deck, Split, Stack
from crabcards import contracts as clauses
from crabcards.checker.python.calls import Call, Case, Variable
from crabcards.checker.python.cases import EXTRAS
from crabcards.checker.python.submission import Subject, Unreadable, cards_in

NO_ERROR = "Raises nothing on valid input"
NO_SIDE_EFFECT = "Nothing else changes"
_OURS = {name: getattr(crabcards, name) for name in crabcards.__all__}


class Breach(NamedTuple):
    """A broken clause, and the calls up to the one that broke it."""

    label: str
    case: Case
    got: str
    expected: str
    #: The code accepted what a precondition forbids, and no error is specified for that.
    unguarded: bool = False


class _Broken(Exception):
    """Carries a label and what came back."""


class _Unguarded(_Broken):
    """The code returned where a precondition forbids the call."""


def judge(subject: Subject, name: str, case: Case) -> Breach | None:
    """Give the first breach in ``case``, which is one of those for ``name``."""
    run = _Run(subject, name)
    for number, call in enumerate(case, start=1):
        before = dict(run.model)
        try:
            run.take(call)
        except _Unguarded as error:
            return Breach(error.args[0], case[:number], error.args[1], "any exception", True)
        except (_Broken, Unreadable) as error:
            return Breach(error.args[0], case[:number], error.args[1], _expected(call, before))
        except Exception as error:
            return Breach(NO_ERROR, case[:number], raised(error), _expected(call, before))
    return None


class _Run:
    """A case in progress: the file's variables, and our model of what each of them holds."""

    def __init__(self, subject: Subject, name: str) -> None:
        self.subject = subject
        self.theirs = subject.namespace(name)
        self.model: dict[str, Stack] = {}

    def take(self, call: Call) -> None:
        """Make the call, and raise if it breaks a clause."""
        ours, source, _ = call.operation
        # Each argument is built from its repr, so what runs is what the report shows.
        built = {f"_{at}": eval(repr(each), self.theirs) for at, each in enumerate(call.arguments)}
        make_call = partial(eval, source.format(*built), self.theirs, built)
        values = self._values(call)
        if guard := clauses.first_broken(clauses.preconditions(ours), values):
            shown = _refusal(guard, values, make_call)
        else:
            shown = self._result(call, clauses.old_values(ours, values), make_call())
        if any(
            cards_in(self.theirs[name]) != list(stack._cards) for name, stack in self.model.items()
        ):
            stacks = {name: self.subject.observe(self.theirs[name], Stack) for name in self.model}
            raise _Broken(NO_SIDE_EFFECT, _leaving(shown, stacks))
        for value, given in zip(built.values(), call.arguments, strict=True):
            if isinstance(given, Deck | Split):
                now = self.subject.observe(value, type(given))
                if now != given:
                    raise _Broken(NO_SIDE_EFFECT, f"{shown}, and an argument became {now!r}")

    def _values(self, call: Call) -> dict[str, Any]:
        arguments = (self.model[a.name] if isinstance(a, Variable) else a for a in call.arguments)
        return clauses.named(call.operation.ours, arguments)

    def _result(self, call: Call, old: SimpleNamespace, returned: Any) -> str:
        ours, _, returns = call.operation
        result = self.subject.observe(returned, returns)
        theirs, parts = (returned, result) if isinstance(returns, tuple) else ([returned], [result])
        # One of our values for each of their objects, so that the clauses can tell new from old.
        seen = dict(zip(map(id, theirs), parts, strict=True))
        result = tuple(seen[id(each)] for each in theirs) if isinstance(returns, tuple) else result
        if vars(old):  # The clauses say how the operands change, so let them see that.
            for name in (each.name for each in call.arguments if isinstance(each, Variable)):
                now = self.subject.observe(self.theirs[name], Stack)
                self.model[name] = seen.setdefault(id(self.theirs[name]), now)
        values = self._values(call)
        values |= {"OLD": old, "self" if ours.__name__ == "__init__" else "result": result}
        held = [each for each in clauses.postconditions(ours) if each.description not in EXTRAS]
        if broken := clauses.first_broken(held, values):
            raise _Broken(broken.description, _leaving(repr(result), self.model))
        for variable, their_stack, stack in zip(call.results, theirs, parts, strict=False):
            self.theirs[variable.name], self.model[variable.name] = their_stack, stack
        return repr(result)


def _refusal(guard: clauses.Clause, values: Mapping[str, Any], call: Callable[[], Any]) -> str:
    stated = clauses.stated_error(guard, values)
    try:
        call()
    except (Exception, SystemExit) as error:
        if stated and not (isinstance(error, type(stated)) and str(error) == str(stated)):
            raise _Broken(guard.description, raised(error)) from None
        return raised(error)
    raise (_Broken if stated else _Unguarded)(guard.description, "no exception")


def _expected(call: Call, model: Mapping[str, Stack]) -> str:
    stacks = {name: copy(stack) for name, stack in model.items()}
    try:
        shown = repr(eval(call.expression, _OURS | stacks))
    except AssertionError as error:
        shown = raised(error)
    return _leaving(shown, stacks)


def _leaving(shown: str, stacks: Mapping[str, Stack]) -> str:
    left = ", ".join(f"{name} = {stack!r}" for name, stack in stacks.items())
    return f"{shown}, leaving {left}" if left else shown


def raised(error: BaseException) -> str:
    """Give an exception's type and message, even if its ``__str__`` is broken."""
    return "raises " + "".join(format_exception_only(error)).strip()
