"""``make prove``: check every definition, lemma and proof, or those that the arguments name."""

import sys
import time
from multiprocessing import get_context

from icontract import SLOW

from tests.evidence.proofs import GOALS
from tests.evidence.prover.verify import failures_of


def check(name):
    started = time.process_time()
    return name, failures_of(GOALS[name]), time.process_time() - started


def main(names):
    if not SLOW:
        sys.exit("the proofs need the slow clauses: no -O, and ICONTRACT_SLOW=1")
    names, failed = names or list(GOALS), 0
    # A new process for each, so that no goal's search depends on the goals before it.
    with get_context("fork").Pool(maxtasksperchild=1) as pool:
        for name, failures, seconds in pool.imap_unordered(check, names[::-1]):
            print(f"{'FAILED' if failures else 'proved'} {name} ({seconds:.1f} s)", flush=True)
            print(*(f"    {label}\n" for label in failures), sep="", end="", flush=True)
            failed += bool(failures)
    sys.exit(f"{failed} of {len(names)} failed, so nothing counts as proved" if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
