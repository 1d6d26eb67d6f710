"""Finds the modules in a folder or a package, and imports them without a script's effects."""

from fnmatch import fnmatchcase
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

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


def module_names_in(package: ModuleType) -> list[str]:
    """Return names such as ``cards.deck`` for the modules below a package. A module has none."""
    names = set()
    for folder in getattr(package, "__path__", ()):
        for file in files_below(Path(folder)):
            parts = file.parent.parts if file.stem == "__init__" else file.with_suffix("").parts
            names.add(".".join(parts))
    return sorted(names - {""})


def imported(name: str) -> ModuleType | Raised:
    """Return a module, or what its import raised. That is an ``Effect`` if it was stopped."""
    try:
        with guarded(Guard([temporary_folder()])):
            return call_theirs(partial(import_module, name))
    except TheyStopped as stop:
        if isinstance(stop.raised.error, KeyboardInterrupt):
            raise stop.raised.error from None
        return stop.raised
