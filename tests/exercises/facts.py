"""Strategies for the facts that the checker's deciding functions take."""

import ast
from argparse import Namespace
from functools import cache
from pathlib import Path

from hypothesis import strategies as st

from crabcards import Suit
from crabcards.exercises.conformance.counterexamples import Counterexample
from crabcards.exercises.conformance.writing import case_of
from crabcards.exercises.messages import Judged, Note, Unguarded
from crabcards.exercises.scripts.experiment import experiment_on
from crabcards.exercises.scripts.steering import Run, Skipped
from crabcards.exercises.table import DEFINITIONS, OPERATIONS
from crabcards.grading.marks import MarkSheet, grade_of, with_work
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.reports.outcomes import Failed, NotJudged, Passed, our_fault
from crabcards.running.boundary import Raised, call_theirs
from crabcards.running.python.keyboard import WantsInput
from crabcards.running.workers.journal import Activity, LastStep
from crabcards.running.workers.work import Ended, work_of
from tests.exercises.in_process import suit_count
from tests.gallery.wrong import HERE

ITEMS = "Deck", "Split", "play"
#: What a student may make us show: line breaks, escapes, and what starts a formula.
TEXTS = st.text("a =;+\"'$\n\r\x1b", min_size=1, max_size=8).map("{}.".format)
FILES = st.sampled_from([Path(__file__), HERE / "wrong.py"])
_NAMES = st.sampled_from(ITEMS)
_ERRORS = [ValueError("no"), ImportError("numpy"), SystemExit(1), WantsInput(), SyntaxError("mine")]
_ERRORS.append(SyntaxError("invalid syntax", (__file__, 3, None, None)))
ERRORS = st.sampled_from(_ERRORS)
RAISED = ERRORS.map(Raised)
OUR_FAULTS = ERRORS.map(our_fault)
TREES = st.sampled_from(
    ["def f(): g = 1", "from ..a.d import b as c", "if x:\n  class A: ...", "f, g = h = 1, 2"]
).map(ast.parse)

FUNCTIONS = st.sampled_from(["pass", "a = 1", "'To do'; return 0", "return f()"]).map(
    lambda body: ast.parse(f"def f(): {body}").body[0]
)
_GOT = TEXTS | st.just("raises NameError: name 'np' is not defined")
FAILURES = st.builds(Failed, _NAMES, TEXTS, TEXTS, _GOT, TEXTS)
TROUBLES = st.builds(EarlyEnd, st.sampled_from([Reason.TIMEOUT, Reason.CRASH]), TEXTS)
_NO_FAILURES = st.just(Passed(1)) | st.builds(NotJudged, TEXTS) | OUR_FAULTS
OUTCOMES = _NO_FAILURES | FAILURES


@st.composite
def messages(draw):
    """Draw what a worker may write. One that is done has judged all that it found."""
    written = draw(st.lists(st.builds(Note, TEXTS), max_size=2))
    ended = draw(st.just(Ended()) | st.none() | st.builds(Ended, TROUBLES | OUR_FAULTS))
    for name in draw(st.lists(_NAMES, unique=True)):
        written += [Judged(name, None), Unguarded(name, "A guard")]
        if ended == Ended() or draw(st.booleans()):
            failed = Failed(name, "A clause", got="1")
            written.append(Judged(name, draw(_NO_FAILURES | st.just(failed))))
    return [*written, ended] if ended else written


STEPS = st.builds(LastStep, st.sampled_from(Activity), _NAMES | st.just("a.py, line 1"))
THEIR_ACTIVITIES = st.sampled_from(Activity).filter(lambda step: step is not Activity.OUR_OWN_WORK)
WORK = st.builds(
    work_of,
    messages(),
    STEPS,
    st.none() | TROUBLES,
)
SHEETS = st.just(MarkSheet(ITEMS)) | WORK.map(lambda work: with_work(MarkSheet(ITEMS), work))
GRADES = st.builds(grade_of, TEXTS, SHEETS, st.just("/copy"))


@st.composite
def cases(draw):
    """Draw a generated case of any operation."""
    rows = [row for row in OPERATIONS if row.examples and row.examples.strategy]
    # Telling whether a game ends would take most of the time.
    operation = draw(st.sampled_from([row for row in rows if row.name != "play"]))
    return case_of(DEFINITIONS[operation.name], operation, draw(operation.examples.strategy()))


#: A counterexample in the first call of a case, before which there is no stack.
COUNTEREXAMPLES = st.builds(
    lambda case, got: Counterexample("A clause", case[:1], got, {}), cases(), TEXTS
)


def _crashing_on_52(choose):
    ended = call_theirs(lambda: suit_count(place_of=lambda number: number // 13)(choose))
    return Run([range(1, 53)], 52, "", ended) if isinstance(ended, Raised) else ended


RIGHT_SCRIPT = suit_count()
_SCRIPTS = [
    RIGHT_SCRIPT,
    suit_count(range(53), place_of=lambda number: max(number - 1, 0) // 13),
    suit_count(range(52), place_of=lambda number: number // 13, layout="{} {} {} {}"),
    suit_count(layout="Done."),
    _crashing_on_52,
]
SCRIPTS = st.sampled_from(_SCRIPTS)
EXPERIMENTS = SCRIPTS.map(cache(lambda script: experiment_on(script, "import random", 0)))
TOKENS = st.lists(st.sampled_from(Suit) | st.integers(0, 9), min_size=4, max_size=20) | st.just(
    [token for count, suit in enumerate(Suit) for token in (suit, count)]
)
OUTPUTS = st.builds("C {0} D 1 H 1 S {1} (3%)".format, st.integers(0, 2), st.integers(0, 2))
_SKIPPED = st.builds(
    Skipped, TEXTS, st.sampled_from([KeyError(), ModuleNotFoundError()]).map(Raised)
)
RUNS_WITHOUT_DRAWS = st.builds(
    Run,
    st.just([]),
    st.just(0),
    OUTPUTS | TEXTS,
    st.none() | RAISED,
    st.just(()) | st.tuples(_SKIPPED),
    st.booleans(),
)
OPTIONS = st.builds(
    Namespace, timeout=st.integers(1, 9), memory=st.integers(10, 99), seed=st.none() | st.just(0)
)
CARDS = st.lists(st.integers(0, 9), max_size=3, unique=True).map(tuple)
PILES = st.lists(CARDS, min_size=1, max_size=3).map(tuple)
