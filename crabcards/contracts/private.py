"""The private parts of icontract that we rely on. A missing one is an error that names the cure."""

import icontract

CHANGED = (
    f"icontract {icontract.__version__} lacks a private part that crabcards relies on ({{}});"
    " run: pip install --force-reinstall icontract==2.7.3"
)
try:
    from icontract import _checkers as checkers
    from icontract import _metaclass as metaclass
    from icontract import _represent as represent
    from icontract._checkers import _IN_PROGRESS as IN_PROGRESS
    from icontract._checkers import _assert_postconditions as assert_postconditions
    from icontract._checkers import _assert_preconditions as assert_preconditions
    from icontract._checkers import _decorate_with_invariants as decorate_with_invariants
    from icontract._checkers import (
        add_invariant_checks,
        decorate_with_checker,
        find_checker,
        select_condition_kwargs,
    )
    from icontract._types import Contract
except ImportError as error:
    raise ImportError(CHANGED.format(error)) from None
if not hasattr(Contract(lambda: True), "condition_args"):
    raise ImportError(CHANGED.format("the parameters of a condition"))

#: The attributes of a class that list its invariants.
ALL_INVARIANTS = "__invariants__"
INVARIANTS_ON_CALL = "__invariants_on_call__"
INVARIANTS_ON_SETATTR = "__invariants_on_setattr__"

__all__ = [
    "IN_PROGRESS",
    "Contract",
    "add_invariant_checks",
    "assert_postconditions",
    "assert_preconditions",
    "checkers",
    "decorate_with_checker",
    "decorate_with_invariants",
    "find_checker",
    "metaclass",
    "represent",
    "select_condition_kwargs",
]
