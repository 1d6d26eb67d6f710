"""Runs a solver on one deal. This is the only place that starts the user's command."""

import os
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from icontract import invariant

from crabcards.checker import process
from crabcards.checker.process import Finished, Limits
from crabcards.checker.solver.command import DEAL_PATH
from crabcards.checker.solver.feeds import Feed
from crabcards.checker.solver.mirror import Mirror
from crabcards.combat.words import Position
from crabcards.contracts import WHEN_BUILT


@invariant(
    lambda self: self.mirror.root.parent == self.scratch,
    "The copy lies in the temporary folder, and so is removed with it",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class SolverRunner:
    """Runs a solver within its limits, and writes only into the temporary folder ``scratch``."""

    limits: Limits
    scratch: Path
    mirror: Mirror

    def run(self, feed: Feed, deal: Position, time_limit: float | None = None) -> Finished:
        """Run the solver on a deal. A ``time_limit`` in seconds can only shorten the user's."""
        limits = self.limits
        if time_limit is not None and time_limit < limits.seconds:
            limits = replace(limits, seconds=time_limit)
        if feed.files:
            return self._run_in_the_copy(feed, deal, limits)
        file = self.scratch / "input.txt"
        file.unlink(missing_ok=True)
        file.write_bytes(feed.layout.write(deal).encode())
        line = feed.line.replace(DEAL_PATH, shlex.quote(str(file)))
        stdin = Path(os.devnull) if DEAL_PATH in feed.line else file
        return process.run(["/bin/sh", "-c", line], stdin, limits, os.environ)

    def _run_in_the_copy(self, feed: Feed, deal: Position, limits: Limits) -> Finished:
        for fixed in feed.fixed:
            self.mirror.write(fixed.path, fixed.text)
        for file in feed.files:
            self.mirror.write(file.path, file.layout.write(deal))
        line = self.mirror.relocated(feed.line)
        folder = self.mirror.of(Path.cwd())
        environment = os.environ | {"PWD": str(folder)}
        return process.run(["/bin/sh", "-c", line], Path(os.devnull), limits, environment, folder)
