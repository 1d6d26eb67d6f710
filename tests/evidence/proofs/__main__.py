"""``make prove``: check every goal, or those that the arguments name."""

import gc
import sys
import textwrap
import time
from multiprocessing import get_context

from icontract import SLOW

from tests.evidence.proofs import GOALS, RUNS
from tests.evidence.prover import source, subset
from tests.evidence.prover.verify import failures_of
from tests.frames import call_with_room


def check(name):
    started = time.process_time()
    failures = call_with_room(failures_of, GOALS[name])
    return name, failures, time.process_time() - started, subset.USED


def idle_forms(used):
    in_code = {form for form, is_ghost in used if not is_ghost}
    in_ghost_code = {form for form, is_ghost in used if is_ghost}
    return sorted((subset.FORMS - in_code) | (subset.GHOST_FORMS - in_ghost_code))


def main(arguments):
    if not SLOW:
        sys.exit("the proofs need the slow clauses: no -O, and ICONTRACT_SLOW=1")
    unknown = [name for name in arguments if name not in GOALS]
    if unknown:
        sys.exit(f"there is no goal {unknown[0]!r}; the goals are: {', '.join(GOALS)}")
    names = arguments or list(GOALS)
    if not arguments:
        source.read_ahead()
    gc.freeze()  # Or else each forked process would copy all of this as it collects garbage.
    failed, used = 0, set()
    # A new process for each, so that no goal's search depends on the goals before it.
    with get_context("fork").Pool(maxtasksperchild=1) as pool:
        for name, failures, seconds, forms in pool.imap_unordered(check, names[::-1]):
            success = "checked" if name in RUNS else "proved"
            print(f"{'FAILED' if failures else success} {name} ({seconds:.1f} s)", flush=True)
            for failure in failures:
                print(textwrap.indent(str(failure), "    "), flush=True)
            if failures:
                failed += 1
            used |= forms
    if failed:
        sys.exit(f"{failed} of {len(names)} failed, so nothing counts as proved")
    if arguments:
        print("That takes the other goals for granted.")
    elif idle_forms(used):
        sys.exit(f"all is proved, but no proof needs these forms: {', '.join(idle_forms(used))}")


if __name__ == "__main__":
    main(sys.argv[1:])
