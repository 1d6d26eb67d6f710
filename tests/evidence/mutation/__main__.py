"""``make mutate``: how many wrong versions of the code are noticed, and by what?

It stores the counts, unless a mutant survives. Any arguments are parts of the names of the files or
the functions to mutate, and then nothing is stored.
``CRABCARDS_PROCESSES`` sets the number of processes.
"""

import sys
import time

from tests.evidence.mutation import figures, gallery, library
from tests.evidence.mutation.equivalents import EQUIVALENT
from tests.evidence.mutation.mutants import is_python, mutants_of
from tests.evidence.mutation.processes import pool


def is_wanted(file, function, parts):
    return not parts or any(part in f"{file}:{function}" for part in parts)


def in_gallery(mutant):
    return figures.group_of(mutant.file) == figures.GALLERY


def try_out(mutant):
    source = mutant.source()
    if not is_python(source):
        return None
    fate = gallery.fate(source) if in_gallery(mutant) else library.fate(mutant, source)
    return mutant, mutant.new_line(source), fate


def main(wanted):
    started = time.perf_counter()
    mutants = [
        mutant
        for file in [*library.FILES, gallery.FILE]
        for mutant in mutants_of(file)
        if is_wanted(mutant.file, mutant.function, wanted)
    ]
    if any(map(in_gallery, mutants)):
        gallery.prepare()
    library.prepare([mutant for mutant in mutants if not in_gallery(mutant)])
    counts = {each: dict.fromkeys(figures.FATES, 0) for each in [*figures.GROUPS, figures.GALLERY]}
    excused = set()
    with pool() as workers:
        for mutant, line, fate in filter(None, workers.imap_unordered(try_out, mutants)):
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
    total = sum(sum(row.values()) for row in counts.values())
    print(f"{total} mutants in {(time.perf_counter() - started) / 60:.0f} minutes")
    unused = sorted(key for key in EQUIVALENT - excused if is_wanted(*key[:2], wanted))
    for file, function, line in unused:
        print(f"listed as equivalent, but did not survive: {file} {function}: {line}")
    if unused or any(row["survived"] for row in counts.values()):
        sys.exit(1)
    if not wanted:
        figures.store(counts)


if __name__ == "__main__":
    main(sys.argv[1:])
