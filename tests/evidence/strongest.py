"""The strongest evidence for each clause of the library, from the proofs and the checks."""

from typing import NamedTuple

from crabcards.contracts import bare
from tests.contracts.generation import EXAMPLES_ONLY, GENERATED
from tests.contracts.package import CONTRACTED, clauses_of
from tests.contracts.refusals import PRECONDITIONS, SLOW_PRECONDITIONS
from tests.evidence.exhaustive.checks import CHECKS
from tests.evidence.proofs import PROOFS, RUNS

PROVED, EXHAUSTIVE, TESTED = "proved", "exhaustive", "tested"
# The two halves that implement the specifications.
_COUNTED = "crabcards.combat.", "crabcards.cards."


class Row(NamedTuple):
    name: str
    kind: str
    label: str
    evidence: str | None
    detail: str = ""


def _proofs_of(thing, label):
    """Give the proofs that a clause rests on. That of an invariant takes those of all methods."""
    own = PROOFS.get(bare(thing))
    if own:
        return [] if label in own.unproved else [own]
    users = [proof for proof in PROOFS.values() if thing in proof.covers]
    methods = [proof for proof in PROOFS.values() if proof.name.startswith(f"{thing.__name__}.")]
    return users and users + methods


def _strongest(name, kind, label):
    thing = CONTRACTED[name]
    if kind == "requires":
        refused = label in (PRECONDITIONS | SLOW_PRECONDITIONS).get(name, ())
        return (TESTED, "on a call that it refuses") if refused else (None,)
    proofs = _proofs_of(thing, label)
    if any(proof.is_conditional for proof in proofs):
        return TESTED, "on generated values; its proof covers only the calls that the games make"
    if proofs and isinstance(thing, type):
        return PROVED, f"for all sizes, as {proofs[0].name} builds it"
    if proofs and proofs[0].function is thing:
        return PROVED, "for all sizes"
    if any(thing in run.covers for run in RUNS.values()):
        return PROVED, "on all 52 cards"
    for check in CHECKS.values():
        if name in check.covers:
            return EXHAUSTIVE, check.bound
    if name in GENERATED or isinstance(thing, type):
        return TESTED, "on generated values"
    return (TESTED, "on examples") if name in EXAMPLES_ONLY else (None,)


def rows():
    return [
        Row(name, kind, clause.label, *_strongest(name, kind, clause.label))
        for name, thing in CONTRACTED.items()
        for kind, clause in clauses_of(thing)
    ]


def headline():
    """Count what the games and the cards claim. The checker and the plumbing do not count."""
    claims = [
        row.evidence
        for row in rows()
        if row.kind != "requires" and CONTRACTED[row.name].__module__.startswith(_COUNTED)
    ]
    return (
        f"Of the {len(claims)} postconditions and invariants of the games and the cards,"
        f" {claims.count(PROVED)} are proved, {claims.count(EXHAUSTIVE)} are checked exhaustively"
        f" and {claims.count(TESTED)} are tested."
    )
