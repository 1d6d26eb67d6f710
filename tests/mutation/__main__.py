"""``make mutate``: how many wrong versions of the code do the contracts notice?

Arguments, if any, are parts of the names of the files to mutate.
"""

import os
import pickle
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.contracts.calling import call
from tests.contracts.generation import GENERATED, sample
from tests.contracts.package import CONTRACTED
from tests.mutation.equivalents import EQUIVALENT
from tests.mutation.mutants import all_mutants
from tests.support import ROOT

EXAMPLES = 400
FATES = ["contract", "raising path", "crash", "time-out", "equivalent", "survived"]
# No mutant of these may survive. The other files are reported.
STRICT = {
    "Specified functions": ["deck", "steps", "lines", "games", "stack", "suits"],
    "Recursive reference": ["reference", "records", "errors"],
    "Engine": ["engine"],
}
RAISING_TESTS = ["tests/combat", "tests/cards", "tests/contracts/test_refusals.py"]


class Suite(NamedTuple):
    """The generated test of one function."""

    file: Path
    seconds: float
    reaches: set[tuple[str, str]]


def prepare(name, folder):
    function = CONTRACTED[name]
    examples = [pickle.dumps(arguments) for arguments in sample(name, EXAMPLES)]
    file = folder / f"{name}.pickle"
    file.write_bytes(pickle.dumps((function.__module__, name, examples)))
    codes = set()
    started = time.perf_counter()
    sys.settrace(lambda frame, *_: codes.add(frame.f_code))
    for arguments in examples:
        call(function, pickle.loads(arguments))
    sys.settrace(None)
    reaches = {(os.path.relpath(code.co_filename, ROOT), code.co_qualname) for code in codes}
    return Suite(file, time.perf_counter() - started, reaches)


def run_on(file, source, suites):
    """Give the fate of a copy of the project in which ``file`` holds ``source``."""
    with TemporaryDirectory() as folder:
        copy = Path(folder)
        for part in "crabcards", "tests", "docs/inputs":
            shutil.copytree(ROOT / part, copy / part)
        shutil.copy(ROOT / "setup.cfg", copy)
        (copy / file).write_text(source, encoding="utf-8")
        for stale in (copy / file).parent.glob(f"__pycache__/{Path(file).stem}.*"):
            stale.unlink()

        def python(seconds, *arguments):
            command = [sys.executable, "-m", *arguments]
            return subprocess.run(
                command, cwd=copy, capture_output=True, text=True, timeout=seconds
            )

        try:
            seconds = 3 + 2 * sum(suite.seconds for suite in suites)
            fate = python(
                seconds, "tests.mutation.trial", *(suite.file for suite in suites)
            ).stdout.strip()
            if fate != "survived":
                return fate or "crash"
            failed = python(30, "pytest", "-xq", "-m", "raising", *RAISING_TESTS).returncode
            return "raising path" if failed else "survived"
        except subprocess.TimeoutExpired:
            return "time-out"


def group_of(mutant):
    stem = Path(mutant.file).stem
    return next((group for group, stems in STRICT.items() if stem in stems), "Everything else")


def main():
    started = time.perf_counter()
    mutants = [m for m in all_mutants() if any(part in m.file for part in sys.argv[1:] or [""])]
    ours = ("crabcards.combat", "crabcards.cards")
    names = [
        n
        for n in GENERATED
        if CONTRACTED[n].__module__.startswith(ours) and not isinstance(CONTRACTED[n], type)
    ]
    counts, excused = Counter(), set()
    with TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        suites = sorted((prepare(name, Path(folder)) for name in names), key=lambda s: s.seconds)
        unchanged = "crabcards/__init__.py"
        if run_on(unchanged, (ROOT / unchanged).read_text(), suites) != "survived":
            sys.exit("the tests fail on the code as it is")

        def try_out(mutant):
            source = mutant.source()
            reaching = [
                suite for suite in suites if (mutant.file, mutant.function) in suite.reaches
            ]
            return mutant, mutant.new_line(source), run_on(mutant.file, source, reaching)

        for mutant, line, fate in pool.map(try_out, mutants):
            if fate == "survived" and (mutant.function, line) in EQUIVALENT:
                fate = "equivalent"
                excused.add((mutant.function, line))
            elif fate in ("survived", "time-out"):
                print(f"{fate}: {mutant.file}:{mutant.line} {mutant.function}: {line}", flush=True)
            counts[group_of(mutant), fate] += 1
    print(f"\n{'':20}", *(f"{fate:>13}" for fate in FATES))
    for group in [*STRICT, "Everything else"]:
        print(f"{group:20}", *(f"{counts[group, fate]:13}" for fate in FATES))
    print(f"{len(mutants)} mutants in {(time.perf_counter() - started) / 60:.0f} minutes")
    stale = [] if sys.argv[1:] else sorted(EQUIVALENT - excused)
    for function, line in stale:
        print(f"listed as equivalent, but did not survive: {function}: {line}")
    sys.exit(bool(stale) or any(counts[group, "survived"] for group in STRICT))


if __name__ == "__main__":
    main()
