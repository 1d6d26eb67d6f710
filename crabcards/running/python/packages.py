"""Finds the modules in a folder or a package, and imports them without a script's effects."""

from collections.abc import Collection, Mapping
from fnmatch import fnmatchcase
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from crabcards.running.boundary import Raised, TheyStopped, call_theirs
from crabcards.running.effects import Guard, guarded, temporary_folder
from crabcards.running.folders import entries_below

_TESTS = "test", "tests", "tests.py", "test_*.py", "*_test.py", "conftest.py"
_LEFT_OUT = *_TESTS, ".*", "site-packages", "__main__.py"


def files_below(folder: Path) -> list[Path]:
    """Return the paths of a folder's modules, relative to it, without its tests."""
    top = folder.resolve()
    # This enters no virtual environment.
    files = [path.relative_to(top) for path in entries_below(top) if path.suffix == ".py"]
    files = [file for file in files if not _is_a_setup_script(top / file)]
    return sorted(file for file in files if not any(map(_is_left_out, file.parts)))


def _is_a_setup_script(file: Path) -> bool:
    return file.name == "setup.py" and not file.with_name("__init__.py").exists()


def _is_left_out(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in _LEFT_OUT)


class Package:
    """A module and all that lie below it, each by its full name.

    :param skip: the names of those that must not be imported. Other entries are ignored.
    """

    def __init__(self, root: ModuleType, skip: Collection[Any]) -> None:
        self.name = root.__name__
        self.modules = {self.name: root}
        #: What each import that failed has raised.
        self.errors: dict[str, Raised] = {}
        names = [f"{self.name}.{name}" for name in _module_names_in(root)]
        self.skipped = [key for key in skip if any(_is_within(name, [key]) for name in names)]
        for name in names:
            if not _is_within(name, [*self.skipped, *self.errors]):
                module = _imported(name)
                if isinstance(module, Raised):
                    self.errors[name] = module
                else:
                    self.modules[name] = module

    def prefix_of(self, module: str) -> str:
        """Return ``cards.`` for the module ``game.cards``, and an empty text for ``game``."""
        return f"{module}.".removeprefix(f"{self.name}.")

    def without_absent(self, table: Mapping[Any, Any]) -> dict[Any, Any]:
        """Return the entries that name no module which is not imported, nor anything in one."""
        absent = [*self.errors, *self.skipped]
        starts = *(f"{name}." for name in absent), *map(self.prefix_of, absent)
        keys = [key for key in table if key not in self.skipped]
        return {key: table[key] for key in keys if not str(key).startswith(starts)}


def _is_within(name: str, packages: Collection[object]) -> bool:
    """Tell whether a module is one of these, or lies below one."""
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def _module_names_in(package: ModuleType) -> list[str]:
    """Return names such as ``cards.deck`` for the modules below a package. A module has none."""
    names = set()
    for folder in getattr(package, "__path__", ()):
        for file in files_below(Path(folder)):
            parts = file.parent.parts if file.stem == "__init__" else file.with_suffix("").parts
            names.add(".".join(parts))
    return sorted(names - {""})


def _imported(name: str) -> ModuleType | Raised:
    """Return a module, or what its import raised. That is an ``Effect`` if it was stopped."""
    try:
        with guarded(Guard([temporary_folder()])):
            return call_theirs(partial(import_module, name))
    except TheyStopped as stop:
        if isinstance(stop.raised.error, KeyboardInterrupt):
            raise stop.raised.error from None
        return stop.raised
