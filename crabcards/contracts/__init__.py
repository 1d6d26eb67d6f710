"""All that touches icontract's private parts.

``repairs`` mends it, ``clauses`` reads contracts back, and ``calls`` judges a call as it does.
``rehearsal`` asks the clauses about an ending that no body gave.
"""

# First, so that every contract of ours is attached by the repaired icontract.
from crabcards.contracts import repairs as repairs

# isort: split
from crabcards.contracts.clauses import (
    WHEN_BUILT,
    Clause,
    Function,
    bare,
    expression_of,
    invariants,
    listed,
    name_of,
    postconditions,
    precondition_groups,
    preconditions,
    snapshots,
    verify_reading,
    watch_classes,
    without_messages,
)

__all__ = [
    "WHEN_BUILT",
    "Clause",
    "Function",
    "bare",
    "expression_of",
    "invariants",
    "listed",
    "name_of",
    "postconditions",
    "precondition_groups",
    "preconditions",
    "snapshots",
    "verify_reading",
    "watch_classes",
    "without_messages",
]
