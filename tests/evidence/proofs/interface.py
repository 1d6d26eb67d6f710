"""What users import is the function that is proved, and is called as the theorem says."""

import inspect
import re

import crabcards
from tests.evidence.proofs.theorem import SIGNATURES
from tests.evidence.prover.language import PROOFS


def _exports(name):
    """Give what each way to import a name leads to. The cards are imported on first use."""
    public, _, method = name.partition(".")
    owners = [getattr(crabcards, public), crabcards.__getattr__(public)]
    return [vars(owner).get(method) if method else owner for owner in owners]


def differences_from_the_interface():
    proved = {proof.name: proof.function for proof in PROOFS.values()}
    for name, signature in SIGNATURES.items():
        if any(exported is not proved.get(name) for exported in _exports(name)):
            yield f"crabcards.{name} is not the function that is proved"
            continue
        with_modules = str(inspect.signature(proved[name], eval_str=True))
        found = re.sub(r"\b([a-z]+\.)+", "", with_modules)
        if found != signature:
            yield f"{name} has the signature {found}, not {signature}"
