"""Loads a graded file past the statements that do not end well."""

import ast
from collections.abc import Collection
from pathlib import Path
from typing import Any

from crabcards.exercises.messages import Note
from crabcards.reports.outcomes import module_not_found
from crabcards.running.python.errors import early_end_from
from crabcards.running.python.statements import Statement
from crabcards.running.python.syntax import defined_names
from crabcards.running.workers.journal import Activity, Journal


class Leniency:
    """Runs the statements at the top level, and tells the journal of those that it skips."""

    def __init__(self, main_file: Path, skipped: Collection[str], journal: Journal) -> None:
        self.main_file = main_file
        #: The places of the statements that stopped an earlier worker.
        self.skipped = skipped
        self.journal = journal
        #: The names that stay undefined since a module is not installed, each with that module.
        self.unavailable: dict[str, str] = {}

    def run(self, statement: Statement, names: dict[str, Any]) -> None:
        """Run a statement, and go on without it if it raises, exits or waits for input."""
        place = statement.place()
        if place in self.skipped:
            return
        self.journal.begin_step(Activity.STATEMENT, place)
        raised = statement.run(names)
        if raised is None:
            return
        cause = early_end_from(raised, self.main_file).cause
        if not isinstance(raised.error, SyntaxError):
            cause = f"it {cause}"
        self.journal.write(Note(f"{place} was skipped: {cause}"))
        if module := self.missing_module(raised.error):
            for name in _names_bound_by(statement.node):
                self.unavailable[name] = module

    def missing_module(self, error: BaseException) -> str | None:
        """Return the module that is not installed, if an exception is due to that.

        A name may be undefined because its import was skipped, also one of ``import *``.
        """
        if type(error) is NameError:
            return self.unavailable.get(error.name or "") or self.unavailable.get("*")
        return module_not_found(error)


def _names_bound_by(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    return defined_names(ast.Module([node], []), imported=True)
