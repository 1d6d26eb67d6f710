"""Writes any value for a report, in the same way on each run."""

import re

from crabcards.audit.values.state import SEQUENCES, SETS, fields_of
from crabcards.generation.calls.code import LITERALS

# It is in the ``repr`` of an object whose class has not defined one, and differs from run to run.
_ADDRESS = re.compile(" at 0x[0-9a-fA-F]+>")


def shown(value: object, depth: int = 0) -> str:
    """Return the ``repr`` of a value, or its fields if its class has no ``repr`` of its own."""
    try:
        text = repr(value)
    except Exception:  # Their `__repr__` may fail on a near miss.
        text = object.__repr__(value)
    if not _ADDRESS.search(text) or type(value) in LITERALS:
        return text
    if depth > 4:
        return "..."
    if isinstance(value, dict):
        pairs = (f"{shown(key, depth + 1)}: {shown(value[key], depth + 1)}" for key in value)
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, (*SEQUENCES, *SETS)):
        items = ", ".join(shown(item, depth + 1) for item in value)
        if type(value) is tuple:
            return f"({items},)" if len(value) == 1 else f"({items})"
        return f"[{items}]" if type(value) is list else f"{type(value).__qualname__}([{items}])"
    return with_fields(value, depth)


def with_fields(value: object, depth: int = 0) -> str:
    """Return a text such as ``<Point x=1, y=2>``, whatever the object's ``repr`` leaves out."""
    fields = [f" {name}={shown(field, depth + 1)}" for name, field in fields_of(value).items()]
    return f"<{type(value).__qualname__}{','.join(fields)}>"
