"""What we type when a script asks a question."""

import re

_YES_OR_NO = re.compile(r"(?i)\by(es)?\W*(/|or)\W*n(o)?\b")
# A question that is asked again gets another answer, and at last none.
_ANSWERS = ["1000"] * 3 + ["1"] * 20 + ["y"]


def answer_to(question: str, times: int) -> str | None:
    """Return the answer to a question that has been asked ``times`` before."""
    if times >= len(_ANSWERS):
        return None
    if match := _YES_OR_NO.search(question):
        return "yes" if match[1] else "y"
    return _ANSWERS[times]
