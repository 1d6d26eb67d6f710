"""All that touches the private parts of Hypothesis. CI runs it on the pinned and the newest one."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from random import Random
from types import ModuleType, SimpleNamespace
from typing import Any

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.configuration import storage_directory
from hypothesis.control import current_build_context
from hypothesis.statistics import collector
from hypothesis.strategies._internal.lazy import unwrap_strategies
from hypothesis.strategies._internal.types import _global_type_lookup
from hypothesis.vendor.pretty import RepresentationPrinter

__tracebackhide__ = True

#: What we registered ourselves, by class: unasked, or from the user's strategy for a constructor.
INFERRED: dict[type, object] = {}
FROM_OPTIONS: dict[type, object] = {}
# What ``@seed`` and ``@reproduce_failure`` leave on a test.
_DECORATIONS = "_hypothesis_internal_use_seed", "_hypothesis_internal_use_reproduce_failure"


def is_registered(hint: Any, under_test: ModuleType | None = None) -> bool:
    """Tell whether somebody chose a strategy for this class with ``register_type_strategy``.

    A strategy for a constructor counts too, but not in another test of the class's own module.
    """
    entry = _global_type_lookup.get(hint)
    if entry is None or entry is INFERRED.get(hint):
        return False
    if entry is FROM_OPTIONS.get(hint):
        return under_test is None or hint.__module__ != under_test.__name__
    if not isinstance(entry, st.SearchStrategy):
        return True
    # icontract-hypothesis registers each ``DBC`` class unasked.
    builder = getattr(unwrap_strategies(entry), "pack", None)  # type: ignore[no-untyped-call]
    return getattr(builder, "__module__", None) != "icontract_hypothesis"


def has_own_strategy(cls: type) -> bool:
    """Tell whether the user has registered a strategy for a class that we draw ourselves."""
    builtin = {Random: st.randoms(), os.PathLike: st.builds(PurePath, st.text())}
    return is_registered(cls) and repr(_global_type_lookup[cls]) != repr(builtin.get(cls))


def storage_folder() -> Path:
    """Return the folder in which Hypothesis keeps its caches, which is mostly ``.hypothesis``."""
    storage = storage_directory(intent_to_write=False)
    return Path(getattr(storage, "path", storage)).resolve()  # Newer versions wrap the path.


def as_built(value: Any) -> str | None:
    """Return the call by which ``st.builds`` made a value, or None if that is not known."""
    printer = RepresentationPrinter(context=current_build_context())
    printer.pretty(value)
    text = printer.getvalue()
    return None if " object at 0x" in text else " ".join(map(str.strip, text.splitlines()))


def draw_choice(low: int, high: int) -> int:
    """Draw one of a few integers. That costs a third of a draw from a strategy."""
    return current_build_context().data.draw_integer(low, high)


@contextmanager
def one_span(label: int) -> Iterator[None]:
    """Make the draws of this block one span of Hypothesis's sequence of choices."""
    data = current_build_context().data
    data.start_span(label)
    try:
        yield
    finally:
        data.stop_span()


def mark_as_given(test: Callable[..., None]) -> None:
    """Have Hypothesis's decorators and pytest plugin treat ``test`` as a ``@given`` test."""
    vars(test).update(is_hypothesis_test=True, hypothesis=SimpleNamespace(inner_test=test))


def settings_of(test: Callable[..., None]) -> settings:
    """Return the settings that a decorator put on the test, or else the current profile's."""
    found: settings = vars(test).get("_hypothesis_internal_use_settings") or settings()
    return found


@st.composite
def _draw_function(draw: st.DrawFn) -> st.DrawFn:
    """Let a test draw as it goes. ``st.data()`` would print each draw."""
    return draw


def run_as(
    test: Callable[..., None],
    name: str,
    visit: Callable[[st.DrawFn], None],
    chosen: settings,
    statistics: list[Any],
    *,
    is_second: bool,
) -> None:
    """Run ``visit`` under Hypothesis as if it were ``test``, with a database key for ``name``.

    :param statistics: gets what Hypothesis counted, whether or not the run raises.
    :param is_second: gives it a key of its own, and leaves the first run's statistics in place.
    """

    def examples(draw: st.DrawFn) -> None:
        visit(draw)

    def collect(counts: Any) -> None:
        statistics.append(counts)
        if of_pytest is not None:
            of_pytest(counts)

    of_pytest = None if is_second else collector.value
    if is_second:
        name += " on edge values"
    # pytest's plugin adds the test's id, which keeps two tests of one function apart.
    test_id = vars(test).get("_hypothesis_internal_add_digest", b"")
    vars(examples)["_hypothesis_internal_add_digest"] = name.encode() + test_id
    runner = chosen(given(draw=_draw_function())(examples))
    vars(runner).update({key: vars(test)[key] for key in _DECORATIONS if key in vars(test)})
    vars(runner)["_hypothesis_internal_print_given_args"] = False
    with collector.with_value(collect):  # type: ignore[arg-type]
        runner()
