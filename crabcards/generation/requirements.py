"""Importing this imports Hypothesis, or says in one line how to mend that."""

import os
from importlib import import_module
from importlib.util import find_spec

from crabcards import contracts

if find_spec("hypothesis") is None:
    raise ModuleNotFoundError(
        "this needs Hypothesis: install crabcards[testing], or run: pip install hypothesis",
        name="hypothesis",
    )

_infers = "HYPOTHESIS_NO_PLUGINS" not in os.environ and find_spec("icontract_hypothesis")
# As Hypothesis loads it, icontract-hypothesis infers a strategy for each `DBC` class so far, and
# crashes on a precondition of several arguments. So hold the classes back for our `register`.
_held: list[type] = []
if _infers:
    contracts.watch_classes(_held.append)
try:
    import_module("hypothesis")
except Exception as error:
    cure = "run: pip install --force-reinstall hypothesis"
    if _infers:
        cure = (
            "icontract-hypothesis breaks every version after 6.137.2, so run:"
            " pip install hypothesis==6.137.2, or: pip uninstall icontract-hypothesis"
        )
    raise ImportError(f"Hypothesis cannot be imported ({error}); {cure}") from None

import_module("crabcards.samples.our_types")
if _infers:
    from crabcards.generation.registration import register

    contracts.watch_classes(register)
    for _class in _held:
        register(_class)
