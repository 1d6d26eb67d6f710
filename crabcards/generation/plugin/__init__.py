"""The entry points for Hypothesis and pytest, which load them in every project.

This folder is installed as the top-level package ``_crabcards_hypothesis``. So it can run without
importing crabcards or icontract, and for that reason its functions have no contracts.
"""

import sys

# If crabcards comes after Hypothesis, it does the same itself.
if sys.modules.get("crabcards") is not None:
    import crabcards.generation.our_types  # noqa: F401
