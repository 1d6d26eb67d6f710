"""Loads a graded file past the statements that do not end well."""

import ast
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crabcards.contracts import ensure
from crabcards.exercises.messages import Note
from crabcards.running.python.errors import early_end_from
from crabcards.running.python.statements import Statement
from crabcards.running.python.syntax import defined_names
from crabcards.running.workers.journal import Activity, Journal


@dataclass(frozen=True)
class Unavailable:
    """A name of the submission stays undefined, since a module that it needs is not installed."""

    name: str
    module: str


class Leniency:
    """Runs the statements at the top level, and tells the journal of those that it skips."""

    def __init__(self, main_file: Path, fatal: Collection[str], journal: Journal) -> None:
        self.main_file = main_file
        self.fatal = fatal
        self.journal = journal
        #: The names that stay undefined since a module is not installed, each with that module.
        self.unavailable: dict[str, str] = {}

    def run(self, statement: Statement, names: dict[str, Any]) -> None:
        """Run a statement, and go on without it if it raises, exits or waits for input."""
        place = statement.place()
        if place in self.fatal:
            return
        self.journal.begin_step(Activity.STATEMENT, place)
        raised = statement.run(names)
        if raised is None:
            return
        cause = early_end_from(raised, self.main_file).cause
        if not isinstance(raised.error, SyntaxError):
            cause = f"it {cause}"
        self.journal.write(Note(f"{place} was skipped: {cause}"))
        if module := self._lacking(raised.error):
            for name in _names_bound_by(statement.node):
                self.unavailable[name] = module
                self.journal.write(Unavailable(name, module))

    @ensure(
        lambda error, result: result is None or isinstance(error, ImportError | NameError),
        "No other error is excused",
    )
    def _lacking(self, error: BaseException) -> str | None:
        """Give the module for want of which a statement has failed, if any."""
        if isinstance(error, ModuleNotFoundError):
            return error.name
        if isinstance(error, NameError):
            return self.unavailable.get(error.name or "")
        return None


@ensure(lambda result: not any("." in name for name in result), "`import a.b` binds only a")
def _names_bound_by(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    return defined_names(ast.Module([node], []), imported=True)
