"""Writes drawn values and calls as Python that a user can paste."""

import math
import re
import textwrap
from collections import OrderedDict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import count
from keyword import iskeyword
from typing import Any

from icontract import snapshot

from crabcards.contracts import WHEN_BUILT, ensure, invariant

LITERALS = type(None), bool, int, float, str, bytes
_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    frozenset: ("frozenset([", "])"),
    deque: ("deque([", "])"),
}
_MAPPINGS: dict[type, tuple[str, str]] = {dict: ("{", "}"), OrderedDict: ("OrderedDict({", "})")}


@invariant(
    lambda self: len(set(self.setup)) == len(self.setup),
    "No object is built twice",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Code:
    """An expression, and the statements that build the objects which it names."""

    expression: str
    setup: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.setup and "\n" in self.expression:  # A block cannot follow a semicolon.
            return "; ".join(self.setup) + "\n" + self.expression
        return "; ".join([*self.setup, self.expression])

    def indented(self) -> str:
        """Return the code as it stands in a message."""
        return textwrap.indent(str(self), "    ")


def composed(expression: str, parts: Sequence[Code]) -> Code:
    """Return the code of an expression that contains these parts, with the setup of them all."""
    setup = dict.fromkeys(statement for part in parts for statement in part.setup)
    return Code(expression, tuple(setup))


def comma_separated(opening: str, parts: Sequence[Code], closing: str) -> Code:
    """Return the parts with commas between them, inside ``opening`` and ``closing``."""
    return composed(opening + ", ".join(part.expression for part in parts) + closing, parts)


@ensure(lambda code, result: code.expression in "; ".join(result.setup), "It is still run")
def then_run(code: Code, variable: str) -> Code:
    """Return the code of ``variable`` after ``code`` has run as a statement, which changes it."""
    # An object's statements stay together as one entry, since the same call may come twice.
    own = [entry for entry in code.setup if entry.startswith(f"{variable} = ")]
    others = [entry for entry in code.setup if entry not in own]
    return Code(variable, (*others, "; ".join([*own, code.expression])))


def assigned(variable: str, code: Code) -> Code:
    """Return the code of ``variable`` after the statement ``variable = code``."""
    return then_run(Code(f"{variable} = {code.expression}", code.setup), variable)


class CodeWriter:
    """Writes the values of one example as code. It is told how each object was built."""

    def __init__(self, taken: Iterable[str]) -> None:
        """Never name a variable as one of the ``taken`` names."""
        self._known: dict[int, tuple[Any, Code]] = {}
        self._taken = set(taken)

    def remember(self, value: Any, code: Code) -> None:
        """Note the code that gives ``value`` in its present state."""
        self._known[id(value)] = value, code

    @snapshot(lambda self: set(self._taken), name="taken")
    @ensure(lambda result, OLD: result not in OLD.taken, "It hides no other name")
    def new_variable(self, cls: type) -> str:
        """Return a name such as ``cup_circle``, and ``cup_circle2`` for the next of its class."""
        stem = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|\W", "_", cls.__name__).lower()
        names = (f"{stem}{number if number > 1 else ''}" for number in count(1))
        name = next(name for name in names if name not in self._taken and not iskeyword(name))
        self._taken.add(name)
        return name

    def knows(self, value: Any) -> bool:
        """Tell whether ``code_of`` can write this value, with all that is in it."""
        if type(value) in LITERALS or id(value) in self._known or _is_named_member(value):
            return True
        if type(value) in _MAPPINGS:
            return all(self.knows(key) and self.knows(item) for key, item in value.items())
        return type(value) in _BRACKETS and all(map(self.knows, value))

    def code_of(self, value: Any) -> Code:
        """Return the code of a value. This runs none of the user's code."""
        kind = type(value)
        if kind in LITERALS:
            return Code(_literal(value))
        if id(value) in self._known:
            return self._known[id(value)][1]
        if _is_named_member(value):
            return Code(f"{kind.__qualname__}.{value.name}")
        if kind in _MAPPINGS:
            pairs = [self._pair(key, item) for key, item in value.items()]
            opening, closing = _MAPPINGS[kind]
            return comma_separated(opening, pairs, closing)
        if kind in _BRACKETS:
            opening, closing = _BRACKETS[kind]
            if kind is tuple and len(value) == 1:
                closing = ",)"
            if kind is set and not value:
                return Code("set()")
            return comma_separated(opening, [self.code_of(item) for item in value], closing)
        return Code(f"<a {kind.__qualname__}>")

    def _pair(self, key: Any, item: Any) -> Code:
        parts = self.code_of(key), self.code_of(item)
        return composed(f"{parts[0].expression}: {parts[1].expression}", parts)


@ensure(lambda value, result: value != value or eval(result) == value, "Evaluates to the value")
def _literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, int) and value.bit_length() > 10_000:  # ``repr`` refuses so many digits.
        return hex(value)
    return repr(value)


def _is_named_member(value: Any) -> bool:
    """Tell whether this is a member of an enum, and no combination of flags."""
    return isinstance(value, Enum) and value.name in type(value).__members__
