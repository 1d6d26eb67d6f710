"""What proofs are written in: definitions, lemmas, and notes on a shipped function.

All of it is *ghost* code, which the prover reads and nobody runs. It is Python, except that it is
total: an index out of range gives some unknown item, and ``count()`` may be searched to its end.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from crabcards.contracts import bare


class Ghost(NamedTuple):
    """A definition or a lemma. It may rest on earlier ones, or on others with a lower measure."""

    function: Callable
    is_lemma: bool
    measure: Callable | None
    order: int


GHOSTS = {}
PROOFS = {}


def _ghost(is_lemma, function=None, *, measure=None):
    if function is None:
        return lambda function: _ghost(is_lemma, function, measure=measure)
    GHOSTS[bare(function)] = Ghost(function, is_lemma, measure, len(GHOSTS))
    return function


def definition(function=None, *, measure=None):
    """A function that Z3 knows by name. Each mention outside a quantifier unfolds it once."""
    return _ghost(False, function, measure=measure)


def lemma(function=None, *, measure=None):
    """A claim, as contracts, whose body is its proof. A call tells Z3 this one instance of it."""
    return _ghost(True, function, measure=measure)


class Note(NamedTuple):
    kind: object
    code: Callable
    label: str = ""


def _note(kind):
    return lambda code, label="": Note(kind, code, label)


#: The domain of the proof. It is all that is assumed: the shipped guards must follow from it.
given = _note("given")
#: A further postcondition. Callers see only these, and a function without any is run in place.
gives = _note("gives")
#: An invariant of the function's loop. ``turn`` counts the turns, and ``OLD`` holds the arguments.
invariant = _note("invariant")
#: What each turn of the loop achieves. ``LAST`` holds the variables from its start.
progress = _note("progress")
#: Numbers, none negative, that each turn lowers in dictionary order. So the loop ends.
variant = _note("variant")
# Hints: lemmas to apply and steps to assert. They can help a proof, and never make it easier.
at_start, at_end = _note("start"), _note("end")
before_loop, before_turn, after_turn = _note("loop"), _note("turn"), _note("next turn")


def before(callee, code):
    """A hint for just before a call. It also sees the callee's arguments, unless hidden."""
    return Note(("before", bare(callee)), code)


def raises(error, code, label):
    """The function may itself raise ``error``, but only if this holds."""
    return Note(error, code, label)


class Proof:
    """All clauses of a shipped function, for all arguments in the domain.

    :param changes: the lists and fields that it may change, and ``loop_changes`` its loop.
    :param passes: the errors that may pass through it from a callee.
    :param takes: types for the arguments, in place of annotations that are too wide.
    :param covers: classes and functions whose clauses it proves wherever it uses them.
    :param leaves: clauses that are left to tests. Only those that wait for ICONTRACT_SLOW may be.
    """

    def __init__(
        self,
        function,
        *notes,
        changes=(),
        loop_changes=None,
        passes=(),
        takes=(),
        covers=(),
        leaves=(),
    ):
        self.function, self.name, self.order = function, function.__qualname__, len(PROOFS)
        self.changes, self.loop_changes = changes, changes if loop_changes is None else loop_changes
        self.passes, self.takes, self.covers, self.leaves = passes, dict(takes), covers, leaves
        self.notes = defaultdict(list)
        for note in notes:
            self.notes[note.kind].append(note)
        PROOFS[bare(function)] = self

    @property
    def errors(self):
        return {*self.passes, *filter(inspect.isclass, self.notes)}
