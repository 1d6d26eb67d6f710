"""Says what to install for generating calls, without importing any of it."""

from importlib.util import find_spec


def need_generation(what: str) -> None:
    """Raise ``ModuleNotFoundError`` if icontract-hypothesis is missing."""
    if not find_spec("icontract_hypothesis"):
        raise ModuleNotFoundError(f"{what} needs icontract-hypothesis: install crabcards[generate]")
