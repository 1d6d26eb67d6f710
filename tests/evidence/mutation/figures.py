"""The stored counts of the last ``make mutate``, and whether they still hold."""

import ast
import hashlib
import json
from pathlib import Path

from tests.support import ROOT

FILE = Path(__file__).with_name("figures.json")
FATES = ["contract", "crash", "time-out", "raising path", "example", "equivalent", "survived"]
#: The groups of files that are mutated.
GROUPS = {
    "Specified functions": "combat/deck combat/steps combat/lines combat/games"
    " cards/card cards/stack cards/suits",
    "Reference": "combat/reference combat/records combat/errors combat/course",
    "Engine": "combat/engine combat/meter",
    "Words": "combat/words combat/cycles cards/words",
    "Readers": "combat/text cards/names combat/formats/passage combat/formats/players"
    " combat/formats/decks combat/formats/puzzle combat/formats/bare combat/formats/table"
    " combat/formats/lists combat/formats/mappings combat/formats/headers"
    " combat/formats/titles",
    "Statistics": "cards/fairness cards/odds",
}
_CONSTANT = str | bytes | int | float
GALLERY = "A student's file, under the checker"


def group_of(file):
    stem = file.removeprefix("crabcards/").removesuffix(".py")
    if file.startswith("tests/"):
        return GALLERY
    return next(group for group, stems in GROUPS.items() if stem in stems.split())


def digest():
    """Tell one state of the mutated code from another. Comments and layout do not count."""
    files = [f"crabcards/{stem}.py" for stems in GROUPS.values() for stem in stems.split()]
    trees = (
        ast.parse((ROOT / file).read_bytes()) for file in [*files, "tests/gallery/right/plain.py"]
    )
    parts = [
        (
            type(node).__name__,
            [each for _, each in ast.iter_fields(node) if isinstance(each, _CONSTANT)],
        )
        for tree in trees
        for node in ast.walk(tree)
    ]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def stored():
    return json.loads(FILE.read_text(encoding="utf-8"))


def store(counts):
    FILE.write_text(json.dumps({"code": digest(), "counts": counts}, indent=1) + "\n")
