"""Types with constraints of their own, such as ``Annotated[int, Ge(0)]``."""

import math
import re
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, get_args

from hypothesis import strategies as st

from crabcards.generation.cache import cached
from crabcards.generation.errors import Rejected
from crabcards.generation.preconditions import forms
from crabcards.generation.preconditions.constraints import VALUE, Constraint, evaluate
from crabcards.generation.targets.type_hints import Hint
from crabcards.generation.values.example import Example
from crabcards.generation.values.from_strategies import adopt, draw_from_strategy
from crabcards.running.boundary import Raised


def draw_annotated(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw a value that meets the annotation. No precondition checks that, so it is done here."""
    base, *metadata = get_args(hint)
    own = [constraint for entry in metadata for constraint in _constraints_in(entry)]
    strategies = [entry for entry in metadata if isinstance(entry, st.SearchStrategy)]
    if strategies:
        value = draw_from_strategy(example, strategies[-1])
    else:
        value = example.value(base, [*own, *constraints])
    # In ``Annotated[int | None, Ge(0)]``, the bound is not meant for None.
    if value is not None and not example.peek(partial(_meets, own, value)):
        raise Rejected(f"a value did not meet {hint}", "Pass a strategy for that parameter")
    return _validated(example, hint, value) if any(map(is_from_pydantic, metadata)) else value


def is_from_pydantic(thing: Any) -> bool:
    """Tell whether this class, or the class of this value, is one of pydantic's own."""
    cls = thing if isinstance(thing, type) else type(thing)
    return cls.__module__.partition(".")[0] == "pydantic"


def _validated(example: Example, hint: Hint, value: Any) -> Any:
    """Return what pydantic makes of a value. Only it knows all that its types mean."""
    pydantic = import_module("pydantic")
    ending = example.caller.peek(lambda: _adapter_for(hint).validate_python(value), in_process=True)
    if isinstance(ending, Raised):
        if isinstance(ending.error, pydantic.PydanticUserError):  # It does not know the type.
            return value
        raise Rejected(f"pydantic refused a value for {hint}", "Pass a strategy for that parameter")
    validated = ending.value
    if type(validated) is type(value) and example.peek(lambda: validated == value) is True:
        return value  # We know its code.
    adopt(example, validated)
    return validated


@cached
def _adapter_for(hint: Hint) -> Any:
    return import_module("pydantic").TypeAdapter(hint)


def _meets(constraints: Sequence[Constraint], value: Any) -> bool:
    return all(evaluate(rule.source, {**rule.scope, VALUE: value}) for rule in constraints)


def _constraints_in(entry: Any) -> list[Constraint]:
    """Return what one entry of annotated-types or pydantic says. Any other says nothing."""
    if getattr(entry, "__is_annotated_types_grouped_metadata__", False):
        return [constraint for inner in entry for constraint in _constraints_in(inner)]
    if not type(entry).__module__.startswith(("annotated_types", "pydantic")):
        return []
    if type(entry).__name__ == "Predicate":
        return [Constraint(f"operand({VALUE})", {"operand": entry.func})]
    found = [
        Constraint(form, {"operand": operand, "len": len, "re": re, "math": math})
        for attribute, form in forms.ANNOTATIONS.items()
        if (operand := getattr(entry, attribute, None)) is not None
    ]
    for inner in getattr(entry, "metadata", ()):  # A ``Field`` holds its constraints in there.
        found += _constraints_in(inner)
    return found
