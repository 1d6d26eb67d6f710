"""Hypothesis's entry point: it registers our strategies.

This is installed as the top-level package ``_crabcards_hypothesis``, so that even a failure to
import ``crabcards`` cannot break ``import hypothesis``. It shows again on the first real use.
"""

from contextlib import suppress

with suppress(Exception):
    import crabcards.generation.strategies  # noqa: F401
