"""Tells Hypothesis how to build the user's contracted classes, for tests that they write."""

import inspect
from enum import Enum
from functools import partial
from typing import Any

from hypothesis import reject
from hypothesis import strategies as st
from hypothesis.errors import ResolutionFailed

from crabcards import contracts
from crabcards.generation.calls.limits import Limit
from crabcards.generation.errors import CallOverLimit, CannotBuild, Rejected
from crabcards.generation.hypothesis_internals import FROM_OPTIONS, INFERRED, is_registered
from crabcards.generation.options import Options
from crabcards.generation.targets.classes import constructor_of, constructors_in
from crabcards.generation.targets.origins import is_ours
from crabcards.generation.values.dispatch import draw_value
from crabcards.generation.values.example import Example, Plan
from crabcards.generation.values.objects import draw_object

_NO_OPTIONS = Options()


@st.composite
def _new_instances(draw: st.DrawFn, options: Options, cls: type, hint: Any) -> Any:
    """Draw an instance for ``st.from_type``, as a generated test would, but with no limit."""
    example = Example(draw, Plan(options, draw_value), Limit(None))
    # Hypothesis also asks here for a base class, or for ``object``.
    hint = hint if getattr(hint, "__origin__", None) is cls else cls
    try:
        return draw_object(example, hint, [])
    except (Rejected, CallOverLimit):
        reject()
    except CannotBuild as error:
        raise ResolutionFailed(str(error)) from None


def _has_given_constructor(cls: type, options: Options) -> bool:
    # A ``DBC`` class comes here without options, before ``@dataclass`` has given it a constructor.
    # So do not ask for one then, since the answer would be cached.
    return bool(options.strategies) and constructor_of(cls).name in options.strategies


def register(cls: type, options: Options = _NO_OPTIONS) -> None:
    """Have ``st.from_type`` build a guarded class from arguments that its constructor accepts."""
    is_given = _has_given_constructor(cls, options)
    guards = map(contracts.preconditions, constructors_in(cls))
    is_guarded = contracts.invariants(cls) or any(guards)
    if is_registered(cls) and (not is_given or is_ours(cls)):
        return
    if is_given or (is_guarded and not issubclass(cls, Enum) and not inspect.isabstract(cls)):
        resolver = partial(_new_instances, options, cls)
        st.register_type_strategy(cls, resolver)
        (FROM_OPTIONS if is_given else INFERRED)[cls] = resolver
