"""Finds the contracts in a module's source that no generated test can call, and says why."""

import ast
import inspect
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeAlias

import icontract

from crabcards import contracts
from crabcards.generation.cache import cached
from crabcards.generation.targets.target import Target, dispatched_to

_Node: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_DECORATORS = icontract.require, icontract.ensure, icontract.invariant


@dataclass(frozen=True)
class _Definition:
    """A ``def`` or a ``class``, under its qualified name."""

    name: str
    node: _Node


def _definitions(node: ast.AST, prefix: str = "") -> Iterator[_Definition]:
    """Yield each function and class below ``node``, at any depth."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _Node):
            yield from _definitions(child, prefix)
            continue
        name = prefix + child.name
        yield _Definition(name, child)
        inside = "." if isinstance(child, ast.ClassDef) else ".<locals>."
        yield from _definitions(child, name + inside)


@cached
def _definitions_in(module: Any) -> list[_Definition]:
    try:
        return list(_definitions(ast.parse(inspect.getsource(module))))
    except (OSError, TypeError):  # It has no file.
        return []


def _contracts_on(node: _Node, module: ModuleType) -> list[ast.Call]:
    """Return the decorators that are icontract's, under whatever name they were imported."""
    found = []
    for decorator in node.decorator_list:
        if isinstance(decorator, ast.Call):
            meaning: object = module
            for name in ast.unparse(decorator.func).split("."):
                meaning = getattr(meaning, name, None)
            if inspect.isclass(meaning) and issubclass(meaning, _DECORATORS):
                found.append(decorator)
    return found


def _cause(definition: _Definition, decorators: list[ast.Call]) -> str:
    """Return why no test can call a definition with these contracts."""
    if "<locals>" in definition.name:
        outer = definition.name.partition(".<locals>")[0]
        return f"it is defined inside {outer}, so only the calls that {outer} makes check it"
    switches = [keyword.arg for decorator in decorators for keyword in decorator.keywords]
    if switches.count("enabled") == len(decorators):
        return "its contracts are switched off by their enabled= argument"
    return (
        "its name does not lead to its contracts. It is redefined, under an if that did not run,"
        " or behind a decorator that hides it, as one without functools.wraps does"
    )


def has_clauses_off(target: Target) -> bool:
    """Tell whether ``enabled=`` has switched off a clause of a target, or of its class."""
    for thing in filter(None, [inspect.unwrap(target.function), target.owner]):
        module: Any = inspect.getmodule(thing)
        nodes = [
            found.node for found in _definitions_in(module) if found.name == thing.__qualname__
        ]
        decorators = [decorator for node in nodes for decorator in _contracts_on(node, module)]
        for keyword in (keyword for decorator in decorators for keyword in decorator.keywords):
            if keyword.arg == "enabled" and not _is_true(ast.unparse(keyword.value), module):
                return True
    return False


def _is_true(source: str, module: ModuleType) -> bool:
    try:
        return bool(eval(source, dict(vars(module))))
    except NameError:  # It was a local name.
        return False


def untestable_in(module: ModuleType, targets: Collection[Target]) -> dict[str, str]:
    """Return why each contracted definition that is no target cannot be tested, by its name."""
    functions = [target.function for target in targets]
    functions += [found for function in functions for found in dispatched_to(function)]
    bodies = [inspect.unwrap(function).__code__ for function in functions]
    # A function's code starts at its first decorator.
    starts = {body.co_firstlineno for body in bodies if body.co_filename == module.__file__}
    owners = {target.owner for target in targets if target.owner is not None}
    classes = {cls.__qualname__ for cls in owners if contracts.invariants(cls)}
    taken = {target.name for target in targets}
    found: dict[str, str] = {}
    for definition in _definitions_in(module):
        decorators = _contracts_on(definition.node, module)
        if not decorators or definition.name in classes:
            continue
        if definition.node.decorator_list[0].lineno not in starts:
            name = definition.name
            if name in taken or name in found:
                name += f" (line {definition.node.lineno})"
            found[name] = _cause(definition, decorators)
    return found
