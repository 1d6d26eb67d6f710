"""The long run of generated programs, for ``make verify``. An argument sets their number."""

import sys
from collections import Counter
from multiprocessing import Pool

from tests.evidence.prover.trials.compare import Fate, fates

PROGRAMS = 10_000
_BATCH = 100


def main(programs):
    batches = [range(programs)[start : start + _BATCH] for start in range(0, programs, _BATCH)]
    # Z3 keeps every term that a process has made, so each batch gets a new one.
    with Pool(maxtasksperchild=1) as pool:
        counts = sum(pool.imap_unordered(fates, batches), Counter())
    print(f"CPython and the prover never disagree on {programs:,} programs. Of the calls,")
    for fate in Fate:
        print(f"{counts[fate]:9,} {fate.value}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else PROGRAMS)
