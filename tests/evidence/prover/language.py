"""What proofs are written in: definitions, lemmas, and notes on a shipped function.

All of it is *ghost* code, which the prover reads and nobody runs. It changes nothing, calls no
shipped code, and is total: an index out of range gives some unknown item, and ``count()`` may be
searched to its end.

Z3 is told nothing unasked. A call of a lemma tells it the claim for those arguments, provided that
the premises hold. A mention of a definition tells it the body for those arguments, and where that
is all that it is for, it stands in ``unfold(...)``. An ``assert`` is proved first, and then known.
"""

import inspect
from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from crabcards.contracts import bare


class Ghost(NamedTuple):
    """A definition or a lemma. It may rest on earlier ones, or on others with a lower measure."""

    function: Callable
    is_lemma: bool
    measure: Callable | None
    order: int


class Run(NamedTuple):
    """A goal that needs no solver. Its function yields a sentence for each fault that it finds."""

    function: Callable
    #: The functions and classes whose clauses it evaluates on every input that they can get.
    covers: tuple = ()


#: Each by its function, without icontract's wrappers.
GHOSTS = {}
PROOFS = {}


def _ghost(is_lemma, function, measure):
    def register(function):
        GHOSTS[bare(function)] = Ghost(function, is_lemma, measure, len(GHOSTS))
        return function

    return register if function is None else register(function)


def definition(function=None, *, measure=None):
    """A function that Z3 knows by name. Each mention outside a quantifier unfolds it once."""
    return _ghost(False, function, measure)


def lemma(function=None, *, measure=None):
    """A claim, as contracts, whose body is its proof. A call tells Z3 this one instance of it."""
    return _ghost(True, function, measure)


class Note(NamedTuple):
    """One part of a proof. Its code may name the function's variables, and ``OLD`` arguments."""

    kind: "Kind"
    code: Callable
    label: str = ""
    #: The error of a ``raises``, or the callee of a ``before``.
    subject: object = None

    def __str__(self):
        code = self.code.__code__
        file = code.co_filename.rpartition("/")[2]
        return f"{self.kind.name.lower()}({code.co_name}) at line {code.co_firstlineno} of {file}"


class Kind(Enum):
    """The kinds of note. Calling one with some code and a label makes a note."""

    #: The domain of the proof. It must say just what the preconditions and invariants say.
    GIVEN = auto()
    #: More than they say. Callers prove it, but the function's clauses do not count as proved.
    ASSUMES = auto()
    #: A further postcondition. Callers see only these, and a function without any is run in place.
    GIVES = auto()
    #: A further postcondition that no caller needs.
    SHOWS = auto()
    #: What holds if the function raises that ``error``. It may raise no other.
    RAISES = auto()
    #: An invariant of the function's loop. ``turn`` counts the turns.
    INVARIANT = auto()
    #: Numbers, none negative, that each turn lowers in dictionary order. So the loop ends.
    VARIANT = auto()
    #: What each turn achieves, in a loop that is not proved to end. ``LAST`` is the turn's start.
    #: Only a clause that waits for ICONTRACT_SLOW may call such a function.
    PROGRESS = auto()
    # The rest are hints: lemmas to apply and steps to assert. They cannot make a false claim pass.
    AT_START = auto()
    AT_END = auto()
    AT_RAISE = auto()
    BEFORE = auto()
    BEFORE_LOOP = auto()
    BEFORE_TURN = auto()
    AFTER_TURN = auto()

    def __call__(self, code, label=""):
        return Note(self, code, label)


given, assumes, gives, shows = Kind.GIVEN, Kind.ASSUMES, Kind.GIVES, Kind.SHOWS
invariant, variant, progress = Kind.INVARIANT, Kind.VARIANT, Kind.PROGRESS
at_start, at_end, at_raise = Kind.AT_START, Kind.AT_END, Kind.AT_RAISE
before_loop, before_turn, after_turn = Kind.BEFORE_LOOP, Kind.BEFORE_TURN, Kind.AFTER_TURN


def before(callee, code):
    """A hint for just before each call of ``callee``."""
    return Note(Kind.BEFORE, code, subject=bare(callee))


def raises(error, code, label):
    return Note(Kind.RAISES, code, label, subject=error)


@cache
def parameters_of(code):
    return tuple(inspect.signature(code).parameters)


class Proof:
    """All clauses of a shipped function, for all arguments in the domain.

    :param changes: the lists and fields that it may change, and ``loop_changes`` its loop.
    :param takes: types for the arguments, in place of annotations that are too wide.
    :param covers: classes and functions whose clauses it proves wherever it uses them.
    :param unproved: clauses that are left to tests. Only those that wait for ICONTRACT_SLOW may be.
    """

    def __init__(
        self, function, *notes, changes=(), loop_changes=None, takes=(), covers=(), unproved=()
    ):
        self.function = function
        self.name = function.__qualname__
        self.order = len(PROOFS)
        self.all_notes = notes
        self.changes = changes
        self.loop_changes = changes if loop_changes is None else loop_changes
        self.takes = dict(takes)
        self.covers = covers
        self.unproved = unproved
        PROOFS[bare(function)] = self

    def notes(self, kind, subject=None):
        return [note for note in self.all_notes if (note.kind, note.subject) == (kind, subject)]

    @property
    def domain(self):
        return [note for note in self.all_notes if note.kind in (Kind.GIVEN, Kind.ASSUMES)]

    @property
    def is_conditional(self):
        return bool(self.notes(Kind.ASSUMES))

    @property
    def errors(self):
        raised = (note.subject for note in self.all_notes if note.kind is Kind.RAISES)
        return list(dict.fromkeys(raised))
