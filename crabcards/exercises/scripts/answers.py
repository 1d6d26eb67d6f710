"""What we type when a script asks a question."""

import re

from crabcards.contracts import ensure, require

_YES_OR_NO = re.compile(r"(?i)\by(es)?\W*(/|or)\W*n(o)?\b")
# A question that is asked again gets another answer, and at last none.
_ANSWERS = ["1000"] * 3 + ["1"] * 20 + ["y"]


@ensure(
    lambda times, result: (result is None) == (times >= len(_ANSWERS)),
    "It gives up when the answers run out, and not before",
)
@ensure(
    lambda question, result: not _YES_OR_NO.search(question) or result in ("y", "yes", None),
    "A choice of yes or no gets a yes",
)
@ensure(
    lambda question, times, result: times > 0 or result == "1000" or _YES_OR_NO.search(question),
    "It may ask for the number of deals in any words",
)
@require(lambda times: times >= 0, "A count", enabled=True)
def answer_to(question: str, times: int) -> str | None:
    """Give the answer to a question that has been asked ``times`` before."""
    if times >= len(_ANSWERS):
        return None
    if match := _YES_OR_NO.search(question):
        return "yes" if match[1] else "y"
    return _ANSWERS[times]
