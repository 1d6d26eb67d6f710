"""pytest's entry point. Its main job is to keep icontract-hypothesis from crashing.

It waits for that package's import and hands it to ``workaround``. Nothing is imported any earlier,
since a ``conftest.py`` may still want to set ``ICONTRACT_SLOW``.
"""

import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import TYPE_CHECKING

from . import workaround  # Relative, since this folder has two names.

if TYPE_CHECKING:
    from pytest import Config

#: The standard error that pytest does not capture. The watchdog of generated tests writes there.
uncaptured_stderr: list[int] = []


class _Finder(MetaPathFinder):
    """Stands before pytest's own finder while pytest runs."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # pytest would compile each module of a plugin's distribution anew, to rewrite its asserts.
        if name.startswith("crabcards."):
            return PathFinder.find_spec(name, path, target)
        if name != workaround.PACKAGE:
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec is not None and spec.loader is not None:
            load = partial(workaround.load_mended, spec.loader.exec_module)
            vars(spec.loader)["exec_module"] = load
        return spec


_FINDER = _Finder()


def pytest_addoption() -> None:
    """Put the finder in place. No other hook runs before the next plugin is imported."""
    sys.meta_path.insert(0, _FINDER)


def pytest_configure(config: "Config") -> None:
    """Keep the standard error, which is not captured at this moment."""
    uncaptured_stderr.append(os.dup(2))
    config.add_cleanup(lambda: os.close(uncaptured_stderr.pop()))


def pytest_unconfigure() -> None:
    """Take the finder away."""
    if _FINDER in sys.meta_path:
        sys.meta_path.remove(_FINDER)
