"""Importing this imports Hypothesis, or says in one line how to mend that."""

from importlib import import_module
from importlib.util import find_spec

from crabcards.generation.plugin import workaround

if find_spec("hypothesis") is None:
    raise ModuleNotFoundError(
        "this needs Hypothesis: install crabcards[testing], "
        "or crabcards[generate] for generated tests",
        name="hypothesis",
    )

_needs_workaround = workaround.is_loaded_by_hypothesis()
# Our `register` needs Hypothesis, so the `DBC` classes so far wait here.
_waiting: list[type] = []
if _needs_workaround:
    workaround.divert_classes(_waiting.append)
try:
    import_module("hypothesis")
except Exception as error:
    cure = workaround.CURE if _needs_workaround else "run: pip install --force-reinstall hypothesis"
    raise ImportError(f"Hypothesis cannot be imported ({error}); {cure}") from None

if _needs_workaround:
    from crabcards.generation.registration import register

    workaround.divert_classes(register)
    for _class in _waiting:
        register(_class)
