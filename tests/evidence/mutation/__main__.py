"""``make mutate``: how many wrong versions of the code are noticed, and by what?

It stores the counts, or with ``--check`` compares them with the stored ones. Any other arguments
are parts of the names of the files or the functions to mutate, and then nothing is stored.
"""

import sys
import time
from multiprocessing import get_context

from tests.evidence.mutation import figures, gallery, library
from tests.evidence.mutation.equivalents import EQUIVALENT
from tests.evidence.mutation.mutants import mutants_of

STALE = "the stored figures are stale; run `make mutate`"


def try_out(mutant):
    source = mutant.source()
    in_gallery = figures.group_of(mutant.file) == figures.GALLERY
    fate = gallery.fate(source) if in_gallery else library.fate(mutant, source)
    return mutant, mutant.new_line(source), fate


def main(arguments):
    started, checking = time.perf_counter(), arguments == ["--check"]
    if checking and figures.stored()["code"] != figures.digest():
        sys.exit(STALE)
    wanted = [] if checking else arguments
    mutants = [
        mutant
        for file in [*library.FILES, gallery.FILE]
        for mutant in mutants_of(file)
        if any(part in f"{mutant.file}:{mutant.function}" for part in wanted or [""])
    ]
    gallery.prepare()
    library.prepare()
    counts = {each: dict.fromkeys(figures.FATES, 0) for each in [*figures.GROUPS, figures.GALLERY]}
    excused = set()
    with get_context("fork").Pool() as pool:
        for mutant, line, fate in pool.imap_unordered(try_out, mutants):
            key = mutant.file, mutant.function, line
            if fate == "survived" and key in EQUIVALENT:
                fate = "equivalent"
                excused.add(key)
            elif fate in ("survived", "example"):
                print(f"{fate}: {mutant.file}:{mutant.line} {mutant.function}: {line}", flush=True)
            counts[figures.group_of(mutant.file)][fate] += 1
    print(f"\n{'':36}", *(f"{fate:>12}" for fate in figures.FATES))
    for group, row in counts.items():
        print(f"{group:36}", *(f"{count:12}" for count in row.values()))
    print(f"{len(mutants)} mutants in {(time.perf_counter() - started) / 60:.0f} minutes")
    unused = [] if wanted else sorted(EQUIVALENT - excused)
    for file, function, line in unused:
        print(f"listed as equivalent, but did not survive: {file} {function}: {line}")
    if unused or any(row["survived"] for row in counts.values()):
        sys.exit(1)
    if checking and not figures.agree(figures.stored()["counts"], counts):
        sys.exit(STALE)
    if not arguments:
        figures.store(counts)


if __name__ == "__main__":
    main(sys.argv[1:])
