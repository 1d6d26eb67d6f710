"""Says in words what stopped their code."""

import os
from pathlib import Path

from crabcards.contracts import ensure
from crabcards.reports.verdicts import Trouble, Verdict
from crabcards.running.boundary import Raised, call_theirs
from crabcards.running.python.keyboard import WantsInput


@ensure(
    lambda raised, result: (
        (result.verdict is Verdict.INPUT) == isinstance(raised.error, WantsInput)
    ),
    "Waiting for input is called that, and nothing else is",
)
@ensure(
    lambda raised, result: (
        isinstance(raised.error, WantsInput | SystemExit | SyntaxError)
        or result.verdict is Verdict.CRASH
    ),
    "All but input, an exit and a syntax error is a crash",
)
@ensure(
    lambda raised, result: (
        result.verdict is not Verdict.CRASH or type(raised.error).__name__ in result.cause
    ),
    "A crash names its exception",
)
@ensure(
    lambda raised, result: (result.verdict is Verdict.EXIT) == isinstance(raised.error, SystemExit),
    "An exit is called one, and nothing else is",
)
@ensure(
    lambda raised, result: (
        result.verdict is not Verdict.SYNTAX_ERROR or isinstance(raised.error, SyntaxError)
    ),
    "Only Python's own word makes a syntax error",
)
def trouble_of(raised: Raised, file: Path) -> Trouble:
    """Describe an exception that ended the loading or the check of ``file``."""
    error = raised.error
    if isinstance(error, WantsInput):
        return Trouble(Verdict.INPUT, "waits for standard input")
    if isinstance(error, SystemExit):
        status = call_theirs(lambda: repr(error.code), also=(BaseException,))
        return Trouble(
            Verdict.EXIT, f"calls sys.exit({status if isinstance(status, str) else '...'})"
        )
    # Their code may also raise one itself, or get one from `eval`.
    if isinstance(error, SyntaxError) and error.filename and os.path.isfile(error.filename):
        place = []
        culprit = Path(error.filename).resolve()
        if culprit != file.resolve():
            place.append(os.path.relpath(culprit, file.resolve().parent))
        if error.lineno:
            place.append(f"line {error.lineno}")
        cause = f"{', '.join(place)}: {error.msg}" if place else error.msg
        return Trouble(Verdict.SYNTAX_ERROR, cause)
    return Trouble(Verdict.CRASH, str(raised))
