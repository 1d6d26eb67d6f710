"""A cache for the questions about contracts and types that are asked again for each value."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def cached(function: F) -> F:
    """Apply ``lru_cache``, and keep the signature for the type checker."""
    return cast(F, lru_cache(maxsize=2**13, typed=True)(function))
