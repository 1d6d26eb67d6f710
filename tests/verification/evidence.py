"""The strongest evidence for each clause, from the contracts and the registered checks."""

from typing import NamedTuple

from tests.contracts.generation import EXAMPLES_ONLY, GENERATED
from tests.contracts.package import CONTRACTED, clauses_of
from tests.contracts.refusals import PRECONDITIONS
from tests.verification.exhaustive import CHECKS
from tests.verification.proofs import BY_CROSSHAIR, BY_Z3

STRENGTH = ["Proved", "Exhaustive", "Generated tests", "Examples", "Refusal tests"]
PROVED, EXHAUSTIVE, TESTED, EXAMPLES, REFUSES = STRENGTH


class Row(NamedTuple):
    name: str
    kind: str
    label: str
    evidence: str | None
    detail: str = ""


def _strongest(name, kind, label):
    thing = CONTRACTED[name]
    if kind == "requires":
        return (REFUSES,) if label in PRECONDITIONS.get(name, ()) else (None,)
    for proof in BY_Z3:
        if proof.function is thing and label in proof.postconditions:
            return PROVED, "Z3, all sizes" + ("" if proof.keeps else ", if the call returns")
    if thing is BY_CROSSHAIR.function and label in BY_CROSSHAIR.postconditions:
        return PROVED, "CrossHair, all paths"
    if keepers := [proof.function.__qualname__ for proof in BY_Z3 if thing in proof.keeps]:
        return PROVED, f"Z3, all sizes, that it is kept by {', '.join(keepers)}"
    for check in CHECKS.values():
        if name in check.covers:
            return EXHAUSTIVE, check.bound
    return (TESTED if name in GENERATED else EXAMPLES if name in EXAMPLES_ONLY else None,)


def rows():
    return [
        Row(name, kind, clause.description, *_strongest(name, kind, clause.description))
        for name, thing in CONTRACTED.items()
        for kind, clause in clauses_of(thing)
    ]
