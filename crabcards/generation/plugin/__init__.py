"""The entry points for Hypothesis and pytest, which load them in every project.

This folder is installed a second time as the top-level package ``_crabcards_hypothesis``, so that
it can run without importing crabcards or icontract. It has no assertions: PYTEST_DONT_REWRITE
"""

import sys
from importlib import import_module


def register() -> None:
    """Tell Hypothesis of our types. If crabcards comes after Hypothesis, it does that itself."""
    if sys.modules.get("crabcards") is not None:
        import_module("crabcards.samples.our_types")
