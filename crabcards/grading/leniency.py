"""Loads a graded file past the statements that do not end well."""

import ast
from typing import Any

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.running.python.statements import Statement
from crabcards.running.python.syntax import defined_names
from crabcards.running.python.troubles import trouble_of
from crabcards.running.workers.jobs import GradeJob
from crabcards.running.workers.journal import Activity, Journal
from crabcards.running.workers.messages import Note, Unavailable


@invariant(
    lambda self: len(self.job.files) > 0, "A file that messages can start from", check_on=WHEN_BUILT
)
class Leniency:
    """Runs the statements at the top level, and tells the journal of those that it skips."""

    def __init__(self, job: GradeJob, journal: Journal) -> None:
        self.job = job
        self.journal = journal
        #: The names that stay undefined since a module is not installed, each with that module.
        self.unavailable: dict[str, str] = {}

    def run(self, statement: Statement, names: dict[str, Any]) -> None:
        """Run a statement, and go on without it if it raises, exits or waits for input."""
        place = statement.place()
        if place in self.job.fatal:
            return
        self.journal.begin_step(Activity.STATEMENT, place)
        raised = statement.run(names)
        if raised is None:
            return
        cause = trouble_of(raised, self.job.files[0]).cause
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
