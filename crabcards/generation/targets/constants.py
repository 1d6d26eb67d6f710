"""Finds the constants in a target's clauses and body, and in the functions that they name."""

import datetime
import dis
import inspect
import linecache
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from types import CodeType, FunctionType, ModuleType
from typing import Any

from crabcards import contracts
from crabcards.generation.targets.classes import constructors_in, members_of
from crabcards.generation.targets.origins import is_handwritten
from crabcards.generation.targets.target import Target, dispatched_to

#: The types that have edge values.
SCALARS = int, float, Decimal, Fraction, str, bytes, datetime.date, datetime.datetime
_COLLECTIONS = tuple, list, set, frozenset, dict
_MOST_FUNCTIONS = 30
_MOST_CONSTANTS = 200
_MOST_ITEMS = 30
_LONGEST_TEXT = 40


def constants_of(target: Target) -> list[Any]:
    """Return each constant once, with those of the target itself first."""
    functions = [target.function, *dispatched_to(target.function)]
    if target.owner is not None:
        functions += [clause.condition for clause in contracts.invariants(target.owner)]
        functions += constructors_in(target.owner)
        functions += [member.function for member in members_of(target.owner)]
    package = str(getattr(target.owner or target.function, "__module__", "")).partition(".")[0]
    found: dict[object, Any] = {}
    for function in islice(functions, _MOST_FUNCTIONS):  # This list grows on the way.
        for value in _named_by(function):
            kind = type(value)
            if kind is FunctionType and value not in functions:
                if str(value.__module__).partition(".")[0] == package:
                    functions.append(value)
            elif kind in (str, bytes):
                if _stands_in_source(value, function):
                    found[kind, value] = value
            elif kind in SCALARS:
                found[kind, value] = value
    return list(found.values())[:_MOST_CONSTANTS]


def _stands_in_source(text: str | bytes, function: Any) -> bool:
    """Tell whether a short text is written in the code. Another, such as a key, may be secret."""
    lines = linecache.getlines(inspect.unwrap(function).__code__.co_filename)
    return len(text) <= _LONGEST_TEXT and repr(text).lstrip("b")[1:-1] in "".join(lines)


def _named_by(function: Any) -> Iterator[Any]:
    """Yield the literals of a function, what its names stand for, and its clauses' conditions."""
    if not is_handwritten(function):
        return
    for clause in contracts.postconditions(function) + contracts.preconditions(function):
        yield clause.condition
    body = inspect.unwrap(function)
    instructions = list(_instructions(body.__code__))
    for instruction in instructions:
        if instruction.opcode in dis.hasconst or instruction.opname == "LOAD_SMALL_INT":
            yield from _items_of(instruction.argval)
    yield from _items_of(body.__defaults__)
    # A name may be a global, or an attribute of one of the module's classes or imports.
    holders = [value for value in body.__globals__.values() if isinstance(value, type | ModuleType)]
    spaces = [body.__globals__, *map(vars, holders)]
    names = [step.argval for step in instructions if step.opcode in dis.hasname]
    for name in dict.fromkeys(names):
        for space in spaces:
            if name in space:
                value = space[name]
                yield from _items_of(value.fget if isinstance(value, property) else value)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of some code, and of the lambdas and loops inside it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _items_of(value: Any, depth: int = 0) -> Iterator[Any]:
    """Yield a value, or the first items of a table, in an order that is the same on each run."""
    if type(value) not in _COLLECTIONS:
        yield value
    elif depth < 2:
        items = value.items() if isinstance(value, dict) else value
        if isinstance(value, set | frozenset):
            items = sorted((item for item in value if type(item) in SCALARS), key=repr)
        for item in islice(items, _MOST_ITEMS):
            yield from _items_of(item, depth + 1)
