"""The proofs. Read ``rules`` and ``theorem`` first.

``laws`` and ``facts`` have lemmas about the rules. Each other module has the proofs for the shipped
module of its name, ``values`` those for ``deck``. Each rests only on those imported before it.
"""

from importlib import import_module

from tests.evidence.proofs.interface import differences_from_the_interface
from tests.evidence.prover.language import GHOSTS, PROOFS, Run
from tests.evidence.prover.shipped import differences_from_what_ships

_LEMMAS = "rules", "laws", "facts"
_COMBAT = "values", "words", "steps", "cycles", "reference", "engine", "games"
for _module in *_LEMMAS, *_COMBAT:
    import_module(f"{__name__}.{_module}")
_cards = import_module(f"{__name__}.cards")

RUNS = {
    "What a card tells": _cards.WHAT_A_CARD_TELLS,
    "What is proved is what ships": Run(differences_from_what_ships),
    "What is proved is what users call": Run(differences_from_the_interface),
}
GOALS = {f"{ghost.function.__name__}()": ghost for ghost in GHOSTS.values()}
GOALS |= {proof.name: proof for proof in PROOFS.values()}
GOALS |= RUNS
assert len(GOALS) == len(GHOSTS) + len(PROOFS) + len(RUNS), "two goals share a name"
