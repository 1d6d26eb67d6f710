"""Writes a failing case as a program that the student can run."""

from dataclasses import dataclass

from crabcards.contracts import ensure
from crabcards.exercises.conformance.cases import Case, source_of
from crabcards.exercises.interface.kinds import DECK, SPLIT
from crabcards.running.workers.journal import Replay

# On one line, Python has no `try`.
_MUST_RAISE = "__import__('unittest').TestCase().assertRaises(Exception, lambda: {})"


@ensure(lambda result: compile(result, "the program", "exec"), "Valid Python")
def program_for(prelude: str, case: Case) -> str:
    """Return one line of Python that runs ``prelude`` and the case, and prints what that gives."""
    if not case:
        return prelude
    *earlier, last = case
    statements = [prelude]
    for call in earlier:
        statements.append(_MUST_RAISE.format(call) if call.is_forbidden else repr(call))
    variables = ", ".join(dict.fromkeys(name for call in earlier for name in call.results))
    # No `repr` is specified for a deck or a split, so show their cards.
    shown = f"list({last.expression})" if last.operation.returns is DECK else last.expression
    if last.operation.returns is SPLIT:
        statements += [f"r = {shown}", "print(list(r.deck1), list(r.deck2))"]
    elif variables:
        statements.append(f"print({shown}, {variables}, sep=' | ')")
    else:
        statements.append(f"print({shown})")
    return "; ".join(statements)


@dataclass(frozen=True)
class CaseReplay(Replay):
    """Lets the parent repeat a case as far as the worker got in it."""

    case: Case

    def source(self, calls: int) -> str:
        return source_of(self.case[:calls])

    def program(self, calls: int) -> str:
        return program_for(self.prelude, self.case[:calls])
