"""Runs a script or a notebook once, as a program, on the draws that we choose."""

import random
import sys
import time
from dataclasses import replace
from typing import Any

from icontract import snapshot

from crabcards.contracts import ensure
from crabcards.exercises.scripts.console import Console, own_console
from crabcards.exercises.scripts.experiment import DEALS
from crabcards.exercises.scripts.interruptions import Next, after
from crabcards.exercises.scripts.steering import Choose, Run, Skipped, Steering
from crabcards.running.boundary import Raised, TheirError, TheyStopped
from crabcards.running.python.loading import Source, forget_modules
from crabcards.running.python.statements import Statement, statements_in


@snapshot(lambda: (random.randint, time.sleep, sys.stdout), name="python")
@ensure(
    lambda OLD: (random.randint, time.sleep, sys.stdout) == OLD.python,
    "random.randint, time.sleep and sys.stdout are restored",
)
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
        script = _RunningScript(console, f"{source.top}/", choose)
        with script.steering.in_place_of_random():
            crash = script.run(statements, source.main_names())
        return script.result(crash)


class _RunningScript:
    def __init__(self, console: Console, folder: str, choose: Choose) -> None:
        self.console = console
        self.steering = Steering(folder, choose, self._before_draw)
        self.skipped: list[Skipped] = []
        #: The run up to the last counts that it printed before it went on to draw more.
        self.finished: Run | None = None

    def run(self, statements: list[Statement], names: dict[str, Any]) -> Raised | None:
        """Return the crash that kept the script from counting, if any."""
        bad_cells = set()
        for statement in statements:
            if statement.cell in bad_cells:
                continue
            draws_before = self.steering.draws
            raised = statement.run(names)
            if raised is None:
                continue
            step = after(
                raised,
                is_in_notebook=statement.cell is not None,
                has_drawn=self.steering.draws > draws_before,
                has_counted=self.console.has_printed_counts(),
            )
            if step is Next.CRASH:
                return raised
            if isinstance(raised.error, Exception):
                self.skipped.append(Skipped(statement.place(), raised))
            if step is Next.END:
                break
            if step is Next.CELL:
                bad_cells.add(statement.cell)
        return None

    def result(self, crash: Raised | None) -> Run:
        """Return the run up to its last counts. Any draws after those are for another exercise."""
        run = replace(self._so_far(), raised=crash)
        if self.finished and not self.console.has_printed_counts():
            run = self.finished
        return replace(run, skipped=tuple(self.skipped), has_asked=self.console.has_asked)

    def _so_far(self) -> Run:
        return Run(list(self.steering.domains), self.steering.draws, self.console.output())

    def _before_draw(self) -> None:
        if self.steering.draws >= DEALS and self.console.has_printed_counts():
            self.finished = self._so_far()
        self.console.note_draw()
