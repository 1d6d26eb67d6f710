"""The proofs. Read ``rules`` and ``theorem`` first. Each module rests only on those before it."""

from importlib import import_module

from tests.evidence.prover.language import GHOSTS, PROOFS, Run
from tests.evidence.prover.shipped import differences_from_what_ships

for _module in "rules", "laws", "facts", "values", "steps", "reference", "engine", "games":
    import_module(f"{__name__}.{_module}")
_cards = import_module(f"{__name__}.cards")

RUNS = {
    "What a card tells": _cards.WHAT_A_CARD_TELLS,
    "What is proved is what ships": Run(differences_from_what_ships),
}
GOALS = {f"{ghost.function.__name__}()": ghost for ghost in GHOSTS.values()}
GOALS |= {proof.name: proof for proof in PROOFS.values()}
GOALS |= RUNS
assert len(GOALS) == len(GHOSTS) + len(PROOFS) + len(RUNS), "two goals share a name"
