"""Walks the package for everything that it defines, and for the clauses on each."""

import ast
import inspect
import pkgutil
from contextlib import contextmanager
from enum import EnumType
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import crabcards
from crabcards import contracts
from tests.contracts.calling import resolve

_DECORATORS = {"require", "ensure", "invariant"}
TOOLS = "audit", "cli", "exercises", "generation", "grading", "reports", "running", "solver"
# The decorators attach all contracts, and so cannot have any.
_NOT_LIBRARY = *TOOLS, "samples", "testing", "__main__", "contracts.decorators"


class Definition(NamedTuple):
    module: str
    name: str
    node: ast.FunctionDef | ast.ClassDef

    @property
    def has_contract(self):
        called = (each.func for each in self.node.decorator_list if isinstance(each, ast.Call))
        return any(getattr(each, "id", None) in _DECORATORS for each in called)

    @property
    def in_library(self):
        part = self.module.removeprefix("crabcards.")
        return not part.startswith(_NOT_LIBRARY)


def modules():
    found = pkgutil.walk_packages(crabcards.__path__, "crabcards.")
    return [crabcards, *(import_module(module.name) for module in found)]


def definitions(node, prefix=""):
    """Yield the dotted name and the node of each function and class, nested ones too."""
    for child in ast.iter_child_nodes(node):
        named = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        # An overload is a signature, and no function.
        if named and "overload" not in map(ast.unparse, child.decorator_list):
            yield prefix + child.name, child
        if not isinstance(child, ast.expr):
            yield from definitions(child, f"{prefix}{child.name}." if named else prefix)


DEFINED = [
    Definition(module.__name__, name, node)
    for module in modules()
    for name, node in definitions(ast.parse(Path(module.__file__).read_bytes()))
]
FUNCTIONS = [each for each in DEFINED if not isinstance(each.node, ast.ClassDef)]


def needs_invariant(definition):
    """An enum needs none, and icontract cannot give an exception one."""
    cls = resolve(definition.module, definition.name)
    return not (isinstance(cls, EnumType) or issubclass(cls, BaseException))


def clauses_of(thing):
    """Give the kind and the clause for each contract of a function or a class."""
    if inspect.isclass(thing):
        return [("invariant", each) for each in contracts.invariants(thing)]
    return [("requires", each) for each in contracts.preconditions(thing)] + [
        ("ensures", each) for each in contracts.postconditions(thing)
    ]


_FOUND = [resolve(each.module, each.name) for each in DEFINED if each.in_library]
#: The library's functions and classes that have clauses now, by name.
CONTRACTED = {thing.__qualname__: thing for thing in _FOUND if thing and clauses_of(thing)}
assert len(CONTRACTED) == sum(bool(t and clauses_of(t)) for t in _FOUND), "two share a name"


@contextmanager
def recorded(*names, most=1):
    """Yield, for each postcondition and invariant of ``names``, some values that it is run on."""
    spied = {}
    for name, thing in ((name, CONTRACTED[name]) for name in names):
        own = (
            thing.__invariants__
            if inspect.isclass(thing)
            else contracts.listed(thing, "postconditions")
        )
        spied |= {(name, each.description): (each, each.condition) for each in own}
    found = {key: [] for key in spied}

    def spy(key, contract, condition):
        def record(**values):
            found[key].append(values)
            holds = condition(**values)
            if len(found[key]) >= most or not holds:
                contract.condition = condition  # icontract needs the real lambda for its message.
            return holds

        return record

    for key, (contract, condition) in spied.items():
        contract.condition = spy(key, contract, condition)
    try:
        yield found
    finally:
        for contract, condition in spied.values():
            contract.condition = condition
