"""The tests of a module or a package: their ids, their options, and their verdicts for pytest."""

import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

import pytest

from crabcards.generation.errors import ON_TIME_LIMITS, CallOverLimit, NotTested, Stopped
from crabcards.generation.failures import users_frames
from crabcards.generation.options import Options, entries_for, is_among, known_names, options_of
from crabcards.generation.registration import register
from crabcards.generation.runner import run_test
from crabcards.generation.targets.discovery import classes_of, targets_of
from crabcards.generation.targets.target import Target, TargetKind
from crabcards.generation.targets.untestable import untestable_in
from crabcards.running.effects import Effect
from crabcards.running.python.packages import Package

__tracebackhide__ = True


@dataclass(frozen=True)
class _Test:
    target: Target
    options: Options


class Suite:
    """All tests of one call of ``generated_tests``. An id starts with its module below the root."""

    def __init__(
        self,
        root: ModuleType,
        strategies: Mapping[Any, Any],
        raises: Mapping[Any, Any],
        skip: Collection[Any],
        allow_effects: Collection[Any],
        time_limit: float | None,
        budget: float | None,
    ) -> None:
        """Find the tests, and give each the options that count in its module.

        :raises ValueError: if there is no contract, or the options name an unknown function.
        """
        package = Package(root, skip)
        self.package = package
        self.tests: dict[str, _Test] = {}
        #: Why each of the other contracted functions cannot be called.
        self.untestable: dict[str, str] = {}
        #: The test that has reported each class that cannot be built.
        self.reported: dict[type, str] = {}
        modules = {package.prefix_of(name): module for name, module in package.modules.items()}
        targets = {prefix: targets_of(module) for prefix, module in modules.items()}
        if not any(targets.values()) and not package.errors:
            raise ValueError(
                f"{package.name} has no contracts to test, or `python -O` removed them"
            )
        untestable = {}
        known = {}
        for prefix, module in modules.items():
            untestable[prefix] = untestable_in(module, targets[prefix].values())
            known[prefix] = known_names(module, [*targets[prefix], *untestable[prefix]])
        all_names = set().union(*known.values())
        for prefix, module in modules.items():
            own = partial(entries_for, package, prefix, known)
            options = options_of(
                module,
                all_names,
                own(strategies),
                own(raises),
                own(dict.fromkeys(skip)),
                time_limit,
                own(dict.fromkeys(allow_effects)),
            )
            options = replace(options, budget=budget)
            for cls in classes_of(module):
                register(cls, options)
            for name, target in targets[prefix].items():
                if not is_among(target, options.skip):
                    self.tests[prefix + name] = _Test(target, options)
            for name, cause in untestable[prefix].items():
                if name not in options.skip:
                    self.untestable[prefix + name] = cause

    def ids(self) -> list[str]:
        """Return the ids. Constructors come first, since they show best why a class fails."""
        tests = sorted(
            self.tests, key=lambda name: self.tests[name].target.kind is not TargetKind.CONSTRUCTOR
        )
        return [*self.package.errors, *tests, *self.untestable]

    def test(
        self, name: str, test: Callable[..., None], examples: int | None, max_rejected: float
    ) -> None:
        """Run the test with this id. ``test`` is the function that pytest has called for it."""
        if name in self.package.errors:
            self._report_import(name)
        if name in self.untestable:
            self._skip(name, self.untestable[name])
        target = self.tests[name].target
        try:
            notes = run_test(test, target, self.tests[name].options, examples, max_rejected)
        except Stopped as stopped:
            advice = f"To allow that, pass allow_effects=[{stopped.culprit!r}]"
            self._skip(name, f"{stopped.effect}. {advice}")
        except CallOverLimit as slow:
            _fail(f"{target.name} fails: {slow}\n{ON_TIME_LIMITS}")
        except NotTested as cause:
            if cause.unbuilt and self.reported.setdefault(cause.unbuilt, name) != name:
                first = self.reported[cause.unbuilt]
                self._skip(name, f"no {cause.unbuilt.__qualname__} can be built: see {first}")
            self._note_failure(name)
            _fail(f"{cause}\n{cause.advice}".strip())
        except Exception:
            self._note_failure(name)
            raise
        for note in notes:
            self._show_note(name, note)

    def _note_failure(self, name: str) -> None:
        """If a constructor has failed, let that be the one report on its class."""
        target = self.tests[name].target
        if target.kind is TargetKind.CONSTRUCTOR and target.owner is not None:
            self.reported.setdefault(target.owner, name)

    def _report_import(self, name: str) -> NoReturn:
        error = self.package.errors[name].error
        if isinstance(error, Effect):
            self._skip(name, f"on import {error}. To allow that, import it in the test file")
        advice = f"{name} cannot be imported. To leave it out, pass skip=[{name!r}]"
        raise ImportError(advice) from error.with_traceback(users_frames(error.__traceback__))

    def _skip(self, name: str, cause: str) -> NoReturn:
        self._show_note(name, f"not tested, since {cause}")
        raise pytest.skip.Exception(f"{name} is not tested, since {cause}") from None

    def _show_note(self, name: str, note: str) -> None:
        """Put a note into pytest's summary, past the filters that could make a failure of it."""
        warnings.showwarning(f"{name}: {note}", UserWarning, self.package.name, 0)


def _fail(message: str) -> NoReturn:
    raise pytest.fail.Exception(message, pytrace=False) from None
