"""The fate of a mutant of the gallery's plain solution: does ``crabcards check`` notice it?"""

from pathlib import Path
from tempfile import TemporaryDirectory

from crabcards.checker.process import Limits
from crabcards.checker.python.files import check_file
from tests.support import ROOT

FILE = ROOT / "tests/gallery/right/plain.py"


def fate(source):
    with TemporaryDirectory() as folder:
        file = Path(folder, FILE.name)
        file.write_text(source, encoding="utf-8")
        verdict = check_file(file, Limits(30), seed=0, strict=True).verdict
    return {"conforms": "survived", "fails": "contract", "timeout": "time-out"}.get(
        verdict, "crash"
    )
