"""Words that the contracts of both halves of the library are written in."""

from collections.abc import Mapping
from numbers import Integral

from icontract import InvariantCheckEvent

# An immutable value needs its invariants checked when it is built, not around every call.
WHEN_BUILT = InvariantCheckEvent.SETATTR


def is_integer(value: object) -> bool:
    """Tell whether ``value`` is an integer: NumPy's count, and bools do not."""
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def is_sequence(value: object) -> bool:
    """Tell whether ``value`` is a row of items: no string, mapping, set or iterator."""
    return type(value) in (list, tuple) or (
        hasattr(type(value), "__len__")
        and hasattr(type(value), "__getitem__")
        and getattr(value, "ndim", 1) == 1
        and not isinstance(value, str | bytes | bytearray | Mapping)
    )


def cannot_add(left: object, right: object) -> str:
    """Give Python's own message for ``left + right`` on unrelated types."""
    names = f"{type(left).__name__!r} and {type(right).__name__!r}"
    return f"unsupported operand type(s) for +: {names}"
