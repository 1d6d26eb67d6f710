"""Writes drawn values and calls as Python that a user can paste."""

import ast
import math
import re
import sys
import textwrap
from collections import OrderedDict, deque
from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import Enum, Flag
from itertools import count
from keyword import iskeyword
from types import ModuleType
from typing import Any

LITERALS = type(None), bool, int, float, str, bytes
_MODULES = "asyncio", "datetime", "numpy", "tempfile", "zoneinfo"
_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    set: ("{", "}"),
    frozenset: ("frozenset([", "])"),
    deque: ("deque([", "])"),
}
_MAPPINGS: dict[type, tuple[str, str]] = {dict: ("{", "}"), OrderedDict: ("OrderedDict({", "})")}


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

    def __init__(self, taken: Container[str]) -> None:
        """Never name a variable as one of the ``taken`` names."""
        self._known: dict[int, tuple[Any, Code]] = {}
        self._taken = taken
        self._variables: set[str] = set()

    def remember(self, value: Any, code: Code) -> None:
        """Note the code that gives ``value`` in its present state."""
        self._known[id(value)] = value, code

    def new_variable(self, wanted: str) -> str:
        """Return a name such as ``cup_circle`` for ``CupCircle``, and then ``cup_circle2``."""
        stem = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|\W", "_", wanted).lower()
        name = stem
        numbers = count(2)
        while name in self._taken or name in self._variables or iskeyword(name):
            name = f"{stem}{next(numbers)}"
        self._variables.add(name)
        return name

    def is_constant(self, value: Any) -> bool:
        """Tell whether this is a literal or a member of an enum."""
        return type(value) in LITERALS or _is_named_member(value) or isinstance(value, Flag)

    def imports_for(self, code: Code, module: ModuleType | None) -> list[str]:
        """Return the imports that the code needs, from the module or from those of its values."""
        kinds = [type(value) for value, _ in self._known.values()]
        homes = [getattr(module, "__name__", ""), *(kind.__module__ for kind in kinds)]
        homes.append("collections")
        try:
            nodes = list(ast.walk(ast.parse(str(code))))
        except SyntaxError:  # Some ``repr`` is no code.
            return []
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        imports = [f"import {name}" for name in _MODULES if name in names]
        names -= {*_MODULES, *self._variables}
        for home in dict.fromkeys(homes):
            found = names & set(dir(sys.modules.get(home)))
            names -= found
            if found and home != "builtins":
                imports.append(f"from {home} import {', '.join(sorted(found))}")
        return imports

    def knows(self, value: Any) -> bool:
        """Tell whether ``code_of`` can write this value, with all that is in it."""
        if self.is_constant(value) or id(value) in self._known:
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
        if isinstance(value, Flag):
            return Code(f"{kind.__qualname__}({value.value})")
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


def _literal(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, int) and value.bit_length() > 10_000:  # ``repr`` refuses so many digits.
        return hex(value)
    return repr(value)


def _is_named_member(value: Any) -> bool:
    """Tell whether this is a member of an enum, and no combination of flags."""
    return isinstance(value, Enum) and value.name in type(value).__members__
