"""What the user says about the functions of a module: strategies, exceptions, and what to skip."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, TypeAlias, TypeVar

from hypothesis import strategies as st

from crabcards.generation.targets.classes import constructor_of, members_of
from crabcards.generation.targets.discovery import classes_of
from crabcards.generation.targets.target import Target
from crabcards.running.python.packages import Package

#: A strategy for the dictionary of all arguments, or strategies for some of them by name.
Given: TypeAlias = st.SearchStrategy[dict[str, Any]] | Mapping[str, st.SearchStrategy[Any]]
#: The exceptions that a function may raise, or a predicate on one and on the arguments.
Allowed: TypeAlias = (
    type[Exception] | tuple[type[Exception], ...] | Callable[[Exception, dict[str, Any]], bool]
)
T = TypeVar("T")
#: The seconds that one call may take, unless the user says otherwise.
TIME_LIMIT = 2.0
#: The seconds of processor time that one test may take, unless the user says otherwise.
BUDGET = 10.0


@dataclass(frozen=True, eq=False)
class Options:
    """The arguments of ``generated_tests`` that decide how its functions are called."""

    #: The module under test. Only its classes, and contracted ones, have their methods called.
    module: ModuleType | None = None
    strategies: Mapping[str, Given] = field(default_factory=dict)
    raises: Mapping[str, Allowed] = field(default_factory=dict)
    skip: frozenset[str] = frozenset()
    time_limit: float | None = None
    allow_effects: frozenset[str] = frozenset()
    budget: float | None = None

    @property
    def module_name(self) -> str:
        """The name of the module under test, or an empty text if there is none."""
        return getattr(self.module, "__name__", "")


def entry_for(target: Target, table: Mapping[str, T], default: T) -> T:
    """Return a table's entry for a target, or else for the method that it inherits."""
    return table.get(target.name, table.get(target.defining_name, default))


def is_among(target: Target, names: Collection[str]) -> bool:
    """Tell whether a target is named, itself or as the method that it inherits."""
    return target.name in names or target.defining_name in names


def known_names(module: ModuleType, tested: Collection[str]) -> set[str]:
    """Return the names that options may use: those of tests, constructors and methods."""
    names = set(tested)
    for cls in classes_of(module):
        for target in constructor_of(cls), *members_of(cls):
            names.add(target.name)
            if "." in target.defining_name:  # The stand-in for a missing constructor has no class.
                names.add(target.defining_name)
    return names


def _name_of(key: Any, known: Collection[str]) -> str:
    """Return the target's name for a key of the user's. A class stands for its constructor."""
    if inspect.isclass(key):
        return constructor_of(key).name
    if isinstance(key, str):
        constructors = [name for name in (f"{key}.__init__", f"{key}.__new__") if name in known]
        return constructors[0] if constructors and key not in known else key
    return str(getattr(_function_of(key), "__qualname__", key))


def _members_among(known: Collection[str], keys: Collection[Any]) -> set[str]:
    """Return the names of all methods of those keys that are classes."""
    classes = [key.__qualname__ if inspect.isclass(key) else key for key in keys]
    return {name for name in known if name.partition(".")[0] in classes}


def _function_of(key: Any) -> Any:
    """Return the function behind a property, and anything else as it is."""
    return getattr(key, "fget", None) or getattr(key, "func", key)


def by_name(table: Mapping[Any, T], known: Collection[str]) -> dict[str, T]:
    """Return the table keyed by names. A class or method of another module needs no test.

    :raises ValueError: if a key is neither that nor one of the ``known`` names.
    """
    named = {}
    unknown = []
    for key, value in table.items():
        name = _name_of(key, known)
        named[name] = value
        if name not in known and (isinstance(key, str) or "." not in name):
            unknown.append(name)
    if unknown:
        raise ValueError(
            f"{sorted(unknown)} are not among the contracted functions: {sorted(known)}"
        )
    return named


def options_of(
    module: ModuleType,
    known: Collection[str],
    strategies: Mapping[Any, Given],
    raises: Mapping[Any, Allowed],
    skip: Collection[Any],
    time_limit: float | None = TIME_LIMIT,
    allow_effects: Collection[Any] = (),
) -> Options:
    """Return the options, from tables in which a function is given as itself or by its name.

    :raises ValueError: if a name is unknown, or a value is of the wrong kind.
    """
    for allowed in raises.values():
        if not (isinstance(allowed, tuple) or callable(allowed)):
            raise ValueError(f"raises takes classes of exceptions or a predicate, not {allowed!r}")
    for given in strategies.values():
        own = given.values() if isinstance(given, Mapping) else [given]
        for strategy in own:
            if not isinstance(strategy, st.SearchStrategy):
                raise ValueError(f"strategies takes Hypothesis strategies, not {strategy!r}")
    return Options(
        module,
        strategies=by_name(strategies, known),
        raises=by_name(raises, known),
        skip=frozenset(by_name(dict.fromkeys(skip), known)) | _members_among(known, skip),
        time_limit=time_limit,
        allow_effects=frozenset(by_name(dict.fromkeys(allow_effects), known)),
    )


def entries_for(
    package: Package, prefix: str, known: Mapping[str, Collection[str]], table: Mapping[Any, T]
) -> dict[Any, T]:
    """Return the entries of the user's table that count in one module of a package.

    An entry counts in its own module, and in others that have nothing of the same name.

    :param known: the names in each module, by its prefix, such as ``"cards.deck."``.
    :raises ValueError: if a name fits several modules.
    """
    entries = {}
    for key, value in package.without_absent(table).items():
        homes = _homes_of(key, package.name, known)
        if len(homes) > 1:
            choices = sorted(f"{home}{name}" for home, name in homes.items())
            raise ValueError(f"{key!r} is in several modules, so write one of {choices}")
        for home, name in homes.items():
            if home == prefix or _name_of(name, known[home]) not in known[prefix]:
                entries[name] = value
        if not homes:  # It is another package's, or a mistake. ``by_name`` will tell.
            entries[key] = value
    return entries


def _homes_of(key: Any, package: str, known: Mapping[str, Collection[str]]) -> dict[str, Any]:
    """Return the prefix of each module that a key may belong to, with the key for that module."""
    if isinstance(key, str):
        key = key.removeprefix(f"{package}.") if key not in known[""] else key
        exact = {home: key.removeprefix(home) for home in known if key.startswith(home)}
        readings = [exact, dict.fromkeys(known, key)]
    else:
        module = getattr(_function_of(key), "__module__", None)
        readings = [{home: key for home in known if f"{package}.{home}" == f"{module}."}]
    for reading in readings:
        homes = {
            home: rest
            for home, rest in reading.items()
            if _name_of(rest, known[home]) in known[home]
        }
        if homes:
            return homes
    return {}
