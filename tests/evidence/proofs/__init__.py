"""The proofs. Each module may rest only on those before it."""

from importlib import import_module

from tests.evidence.prover.language import GHOSTS, PROOFS

for _module in "rules", "laws", "facts", "steps", "reference", "engine", "games", "cards":
    import_module(f"{__name__}.{_module}")

GOALS = {ghost.function.__name__ + "()": ghost for ghost in GHOSTS.values()}
GOALS |= {proof.name: proof for proof in PROOFS.values()}
assert len(GOALS) == len(GHOSTS) + len(PROOFS), "two goals share a name"
