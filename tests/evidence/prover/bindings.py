"""Describes what the names of some modules stand for, in words that two processes can compare.

As a script, it imports all of the package first, and prints that for the modules that it is given.
"""

import builtins
import inspect
import json
import pkgutil
import sys
from contextvars import ContextVar
from enum import EnumType
from importlib import import_module
from unittest.mock import Mock

import crabcards
from crabcards import contracts

SNAPSHOTS = "the list of snapshots of "
# The built-ins that the prover models.
_BUILT_INS = (
    "abs all any int isinstance iter len list map max min range set sum super tuple type zip"
)


def _describe(value):
    if isinstance(value, property | staticmethod):
        return _describe(getattr(value, "fget", None) or value.__func__)
    if inspect.isfunction(value):
        # Which of icontract's wrappers are there depends on the configuration, and no other may.
        while value.__globals__.get("__name__") == "icontract._checkers":
            value = value.__wrapped__
            if not inspect.isfunction(value):
                return None
        code = value.__code__
        defaults = value.__defaults__, value.__kwdefaults__
        return f"{code.co_qualname} of line {code.co_firstlineno}, with the defaults {defaults}"
    if isinstance(value, EnumType):
        return repr(list(value))
    if isinstance(value, ContextVar):
        return "unset" if value.get(None) is None else "set"
    if isinstance(value, frozenset):
        return repr(sorted(value))
    if isinstance(value, int | str | tuple | dict | type):
        return repr(value)
    return f"a {type(value).__name__}"


def _snapshots_needed_by(function):
    """Name the snapshots of a function, if a clause that is on reads them."""
    if not any("OLD" in clause.parameters for clause in contracts.postconditions(function)):
        return None
    return repr([snapshot.label for snapshot in contracts.snapshots(function)])


def described(modules):
    found = {f"builtins.{name}": getattr(builtins, name) for name in _BUILT_INS.split()}
    for module in map(import_module, modules):
        for name, value in vars(module).items():
            if name != "SLOW" and not name.startswith("__"):
                found[f"{module.__name__}.{name}"] = value
            if inspect.isclass(value) and value.__module__ == module.__name__:
                for member_name, member in vars(value).items():
                    if inspect.isfunction(member) or isinstance(member, property | staticmethod):
                        found[f"{name}.{member_name}"] = member
    found |= {f"crabcards.{name}": getattr(crabcards, name) for name in crabcards.__all__}
    descriptions = {name: _describe(value) for name, value in found.items()}
    for name, value in found.items():
        function = getattr(value, "fget", None) or getattr(value, "__func__", value)
        if inspect.isfunction(function):
            descriptions[SNAPSHOTS + name] = _snapshots_needed_by(function)
    return {name: words for name, words in descriptions.items() if words is not None}


if __name__ == "__main__":
    # matplotlib is slow to import, and importing our module for plots only needs its names.
    for name in "matplotlib.axes", "matplotlib.figure", "matplotlib.ticker":
        sys.modules[name] = Mock()
    for module in pkgutil.walk_packages(crabcards.__path__, "crabcards."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    print(json.dumps(described(sys.argv[1:])))
