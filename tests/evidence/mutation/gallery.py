"""The fate of a mutant of the gallery's plain solution: does ``crabcards check`` notice it?"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from crabcards.exercises.check import check_file
from crabcards.running.limits import Limits
from tests.support import ROOT

FILE = ROOT / "tests/gallery/right/plain.py"


def prepare():
    """See that the file as it is conforms, or else every mutant would count as noticed."""
    if fate(FILE.read_text(encoding="utf-8")) != "survived":
        sys.exit("the checker refuses the plain solution as it is")


def fate(source):
    with TemporaryDirectory() as folder:
        file = Path(folder, FILE.name)
        file.write_text(source, encoding="utf-8")
        verdict = check_file(file, Limits(30), seed=0, strict=False).verdict
    return {"conforms": "survived", "fails": "contract", "timeout": "time-out"}.get(
        verdict, "crash"
    )
