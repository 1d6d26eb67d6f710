"""Walks the package for everything that it defines."""

import ast
import inspect
import pkgutil
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import crabcards
from crabcards import contracts as clauses
from tests.contracts.calling import resolve


def modules():
    found = pkgutil.walk_packages(crabcards.__path__, "crabcards.")
    return [import_module(module.name) for module in found]


def definitions(body, prefix):
    """Yield the dotted name and the node of each function, class and method in a syntax tree."""
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield prefix + node.name, node
        if isinstance(node, ast.ClassDef):
            yield from definitions(node.body, f"{prefix}{node.name}.")


def clauses_of(thing):
    """Give the kind and the clause for each contract of a function or a class."""
    if inspect.isclass(thing):
        return [("invariant", each) for each in clauses.invariants(thing)]
    return [("requires", each) for each in clauses.preconditions(thing)] + [
        ("ensures", each) for each in clauses.postconditions(thing)
    ]


DEFINED = {
    f"{module.__name__}.{name}": resolve(module.__name__, name)
    for module in modules()
    for name, _ in definitions(ast.parse(Path(module.__file__).read_bytes()).body, "")
}
_CONTRACTED = [thing for thing in DEFINED.values() if clauses_of(thing)]
CONTRACTED = {thing.__qualname__: thing for thing in _CONTRACTED}
assert len(CONTRACTED) == len(_CONTRACTED), "two contracted things share a name"


@contextmanager
def unevaluated(*names):
    """Yield the postconditions and invariants of ``names``, and strike out each one that runs."""
    waiting = {
        (name, clause.description): (clause, clause.condition)
        for name in names
        for kind, clause in clauses_of(CONTRACTED[name])
        if kind != "requires"
    }
    left = set(waiting)

    def spy(key, clause, condition):
        def once(**values):
            clause.condition = condition  # icontract needs the real lambda for its message.
            left.discard(key)
            return condition(**values)

        return once

    for key, (clause, condition) in waiting.items():
        clause.condition = spy(key, clause, condition)
    try:
        yield left
    finally:
        for clause, condition in waiting.values():
            clause.condition = condition
