"""Finds the contracted functions and methods that a module defines."""

import inspect
from types import ModuleType
from typing import Any, NamedTuple

from icontract import ensure, invariant

from crabcards import contracts
from crabcards.contracts import WHEN_BUILT, Function


@invariant(lambda self: callable(self.function), "Something to call", check_on=WHEN_BUILT)
class Target(NamedTuple):
    """A function under test, and the class that it belongs to."""

    function: Function
    owner: type | None = None


@ensure(lambda module, result: all(cls.__module__ == module.__name__ for cls in result), "Its own")
def classes_of(module: ModuleType) -> list[type]:
    """Give the classes that the module defines, nested ones too."""
    found: list[type] = []
    spaces: list[Any] = [module]
    for space in spaces:
        for each in vars(space).values():
            if inspect.isclass(each) and each.__module__ == module.__name__ and each not in found:
                found.append(each)
                spaces.append(each)
    return found


@ensure(lambda result: all(map(callable, result)), "Functions")
def _functions_in(member: object, owner: type | None) -> list[Any]:
    if isinstance(member, property):
        return [each for each in (member.fget, member.fset) if each]
    if isinstance(member, staticmethod | classmethod):
        return [member.__get__(None, owner)]
    return [member] if callable(member) and not inspect.isclass(member) else []


@ensure(lambda result: len(set(result.values())) == len(result), "Each function once")
def targets_of(module: ModuleType) -> dict[str, Target]:
    """Give each function with a contract of its own, and each method that invariants surround."""
    found: dict[str, Target] = {}
    for owner in [None, *classes_of(module)]:
        for member in vars(owner or module).values():
            for place, function in enumerate(_functions_in(member, owner)):
                body = inspect.unwrap(function)
                # What `dataclass` writes has no file, and no contract of the user's.
                written = inspect.isfunction(body) and not body.__code__.co_filename.startswith(
                    "<s"
                )
                own = contracts.preconditions(function) or contracts.postconditions(function)
                surrounded = (
                    owner
                    and contracts.bare(function) is not function
                    and body.__name__ != "__new__"
                )
                if written and body.__module__ == module.__name__ and (own or surrounded):
                    found[body.__qualname__ + " (setter)" * place] = Target(function, owner)
    return found
