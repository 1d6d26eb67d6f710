"""Says in words what stopped their code."""

import os
from pathlib import Path

from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.running.boundary import Raised, call_theirs
from crabcards.running.python.keyboard import WantsInput


def early_end_from(raised: Raised, file: Path) -> EarlyEnd:
    """Describe an exception that ended the loading or the check of ``file``."""
    error = raised.error
    if isinstance(error, WantsInput):
        return EarlyEnd(Reason.INPUT, "waits for standard input")
    if isinstance(error, SystemExit):
        status = call_theirs(lambda: repr(error.code), also=(BaseException,))
        return EarlyEnd(
            Reason.EXIT, f"calls sys.exit({status if isinstance(status, str) else '...'})"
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
        return EarlyEnd(Reason.SYNTAX_ERROR, cause)
    return EarlyEnd(Reason.CRASH, str(raised))
