"""Runs a script or a notebook once, as a program, on the draws that we choose."""

import random
import sys
import time
from typing import Any

from icontract import ensure, snapshot

from crabcards.checker.boundary import Raised, TheirError, TheyStopped
from crabcards.checker.scripts.console import Console, own_console
from crabcards.checker.scripts.steering import Choose, Run, Skipped, Steering, TooManyDraws
from crabcards.checker.worker.loading import Source, forget_modules
from crabcards.checker.worker.statements import Statement, statements_in


@snapshot(lambda: (random.randint, time.sleep, sys.stdout), name="python")
@ensure(lambda OLD: (random.randint, time.sleep, sys.stdout) == OLD.python, "Python is as it was")
def steered_run(source: Source, choose: Choose) -> Run:
    """Run the script once. For its draw number n, it gets the value at place ``choose(n)``."""
    try:
        statements = statements_in(source.path)
    except TheirError as error:
        raise TheyStopped(error.raised) from None
    forget_modules()
    source.enter()
    sys.argv = [str(source.path)]
    with own_console() as console:
        steering = Steering(f"{source.top}/", choose, console.note_draw)
        with steering.in_place_of_random():
            crash, skipped = _run_all(statements, source.main_names(), steering, console)
        output = console.output()
    return Run(steering.domains, steering.draws, output, crash, skipped, console.has_asked)


@ensure(
    lambda result: result[0] is None or isinstance(result[0].error, Exception),
    "To exit, or to wait for input, is an ordinary end",
)
def _run_all(
    statements: list[Statement], names: dict[str, Any], steering: Steering, console: Console
) -> tuple[Raised | None, tuple[Skipped, ...]]:
    """Give the crash that kept the script from counting, if any, and the harmless errors."""
    skipped: list[Skipped] = []
    bad_cells = set()
    for statement in statements:
        if statement.cell in bad_cells:
            continue
        draws_before = steering.draws
        ended = statement.run(names)
        if ended is None:
            continue
        is_in_notebook = statement.cell is not None
        has_drawn = steering.draws > draws_before
        if not isinstance(ended.error, Exception):
            if is_in_notebook and not isinstance(ended.error, TooManyDraws):
                bad_cells.add(statement.cell)
                continue
            break
        error = Skipped(statement.place(), ended)
        if error.is_for_want_of_ours() and not has_drawn:
            skipped.append(error)
        elif is_in_notebook and (not has_drawn or console.has_printed_counts()):
            skipped.append(error)
            bad_cells.add(statement.cell)
        elif console.has_printed_counts():
            return None, (*skipped, error)
        else:
            return ended, tuple(skipped)
    return None, tuple(skipped)
