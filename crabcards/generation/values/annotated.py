"""Types with constraints of their own, such as ``Annotated[int, Ge(0)]``."""

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, get_args

from hypothesis import strategies as st

from crabcards.generation.errors import Rejected
from crabcards.generation.preconditions import forms
from crabcards.generation.preconditions.constraints import VALUE, Constraint, evaluate
from crabcards.generation.targets.type_hints import Hint
from crabcards.generation.values.example import Example
from crabcards.generation.values.from_strategies import draw_from_strategy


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
    return value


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
