"""The seven functions whose right results we know, and how each is audited."""

from crabcards.audit.specified import trials
from crabcards.exercises.table import OPERATIONS

#: By names such as ``Stack.draw``, in the order of a report.
PLANS = {
    "play_a_round": trials.FOR_PLAY_A_ROUND,
    "compute_score": trials.FOR_COMPUTE_SCORE,
    "play": trials.FOR_PLAY,
    "suit_of": trials.FOR_SUIT_OF,
    "Stack.draw": trials.FOR_DRAW,
    "Stack.deal": trials.FOR_DEAL,
    "Stack.__add__": trials.FOR_ADD,
}
AUDITED = {
    name: next(row for row in OPERATIONS if row.function.__qualname__ == name) for name in PLANS
}
