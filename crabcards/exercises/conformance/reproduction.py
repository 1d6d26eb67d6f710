"""Writes a failing case as a shell command that the student can paste."""

import re
import shlex
import shutil
import sys
from pathlib import Path

from crabcards.contracts import ensure
from crabcards.exercises.conformance.cases import Case
from crabcards.exercises.interface.kinds import DECK, SPLIT

# On one line, Python has no `try`.
_MUST_RAISE = "__import__('unittest').TestCase().assertRaises(Exception, lambda: {})"
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!]')


@ensure(lambda prelude, result: result.startswith(prelude), "Loads the file first")
@ensure(
    lambda case, result: all(call.expression in result for call in case),
    "Makes every call of the case",
)
@ensure(lambda result: compile(result, "the program", "exec"), "Valid Python")
def program_for(prelude: str, case: Case) -> str:
    """Give one line of Python that runs ``prelude`` and the case, and prints what that gives."""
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


@ensure(
    lambda result: result.startswith(("python ", f"{shlex.quote(sys.executable)} ")),
    "It starts the Python that we run on",
)
@ensure(
    lambda prelude, case, result: shlex.split(result)[1:] == ["-c", program_for(prelude, case)],
    "The shell hands the program on unchanged",
)
def reproduction(prelude: str, case: Case) -> str:
    """Give a shell line for the case. ``prelude`` is the Python that loads the file."""
    program = program_for(prelude, case)
    is_on_path = Path(shutil.which("python") or "").parent == Path(sys.executable).parent
    python = "python" if is_on_path else shlex.quote(sys.executable)
    # Double quotes read better, where the shell leaves everything between them alone.
    if _SPECIAL_IN_DOUBLE_QUOTES.search(program):
        return f"{python} -c {shlex.quote(program)}"
    return f'{python} -c "{program}"'
