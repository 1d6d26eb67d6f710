"""Runs cases on one submission, tells the journal of each call, and keeps the time."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from crabcards import Stack
from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.exercises.conformance.cases import Call, Case, could_fail
from crabcards.exercises.conformance.counterexamples import Counterexample
from crabcards.exercises.conformance.one_case import run_case
from crabcards.exercises.conformance.reproduction import CaseReplay
from crabcards.exercises.conformance.timing import Stopwatch
from crabcards.exercises.interface.kinds import Conventions
from crabcards.exercises.interface.operations import Operation
from crabcards.exercises.interface.readers import Reader
from crabcards.exercises.interface.submission import Submission
from crabcards.exercises.messages import Unguarded
from crabcards.exercises.table import DEFINITIONS, OPERATIONS
from crabcards.reports.outcomes import module_not_found
from crabcards.running.workers.journal import Activity, Journal

_A_CARD_TWICE = Call(
    DEFINITIONS["Stack"].operation_for(Stack.__init__), (["2C", "2C"],), is_forbidden=True
)


@cache
def _time_factor(item: str) -> int:
    return max((row.time_factor for row in OPERATIONS if row.item.name == item), default=1)


@invariant(
    lambda self: self.by_item or not (self.settled or self.skipped),
    "Only grading takes over results from an earlier worker",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Settings:
    """How a submission is examined."""

    timeout: float
    seed: int = 0
    #: Whether a forbidden call must raise, even where no error is specified.
    strict: bool = False
    #: To grade, each item is judged by its own calls. To check, one fault settles a whole name.
    by_item: bool = False
    #: The items that an earlier worker has judged, and those that it did not survive.
    settled: frozenset[str] = frozenset()
    skipped: frozenset[str] = frozenset()
    #: Returns the module that is not installed, if an exception of theirs is due to that.
    missing_module: Callable[[BaseException], str | None] = module_not_found


class CaseRunner:
    """A loaded submission, and what has run on it.

    A *subject* is what gets one outcome: an item in ``grade``, a function or class in ``check``.
    """

    def __init__(
        self, settings: Settings, journal: Journal, load: Callable[[], Submission], prelude: str
    ) -> None:
        self.settings = settings
        self.journal = journal
        self.load = load
        self.prelude = prelude
        #: The subjects whose calls must not be made.
        self.barred = set(settings.skipped)
        #: The subjects that have used up their time, each with the case in which it did.
        self.out_of_time: dict[str, Case] = {}
        self.calls_made: Counter[str] = Counter()
        #: The subjects that have run in a case with two or more cards, and those that were cut off.
        self.reached: set[str] = set()
        self.cut_off: set[str] = set()
        #: The operations that have accepted a valid call.
        self.accepting: set[Operation] = set()
        self.is_shrinking = False
        self._stopwatch = Stopwatch()
        #: For each specified name, how to see the cards in its results.
        self.readers: dict[str, Reader] = {}
        self._conventions: dict[str, Conventions] = {}
        #: The cases that have run since the submission was loaded.
        self.history: list[Case] = []
        started = time.process_time()
        self.submission = load()
        self.loads_quickly = time.process_time() - started < settings.timeout / 20

    def reload(self) -> None:
        """Load the submission anew, so that it remembers no earlier call."""
        self.submission = self.load()
        self.history = []
        self._conventions.clear()

    def subject_of(self, call: Call) -> str:
        """Return the item or the specified name that a call counts for."""
        return call.item if self.settings.by_item else call.operation.name

    def prelude_for(self, case: Case) -> str:
        """Return the Python that loads the file, and the classes of ours that the case borrows."""
        borrowed = self.submission.borrowed(DEFINITIONS[case[-1].operation.name])
        if not borrowed:
            return self.prelude
        return f"{self.prelude}; from crabcards import {', '.join(borrowed)}"

    def counterexamples(self, case: Case) -> list[Counterexample]:
        """Run a case, and return the counterexamples that count against the submission."""
        counterexamples = self._run(case)
        if not counterexamples:
            return counterexamples
        last = counterexamples[-1]
        call = last.case[-1]
        if last.is_unguarded and not self.settings.strict:
            self.journal.write(Unguarded(call.operation.name, last.label))
            return counterexamples[:-1]
        is_forbidden_sum = call.is_forbidden and call.operation.function is Stack.__add__
        if self.settings.by_item and is_forbidden_sum and _A_CARD_TWICE.item not in self.barred:
            # `+` mostly leaves its refusal to the constructor, and one fault costs one point.
            of_constructor = [counterexample.got for counterexample in self._run((_A_CARD_TWICE,))]
            return [
                counterexample
                for counterexample in counterexamples
                if counterexample.got not in of_constructor
            ]
        return counterexamples

    def _run(self, case: Case) -> list[Counterexample]:
        name = case[-1].operation.name
        if name not in self._conventions:
            namespace = self.submission.namespace(DEFINITIONS[name])
            self._conventions[name] = Conventions(namespace, self.readers[name])
        self.journal.begin_case(CaseReplay(self.prelude_for(case), case))
        self.history.append(case)
        made = []

        def may_run(count: int) -> bool:
            call = case[count - 1]
            subject = self.subject_of(call)
            self.journal.begin_step(Activity.CALL, subject, count, call.operation.time_factor)
            if subject in self.barred:
                return False
            made.append(call)
            # The time for shrinking is ours.
            self._stopwatch.switch_to(None if self.is_shrinking else subject)
            return True

        counterexamples = run_case(case, self._conventions[name], may_run)
        self._stopwatch.switch_to(None)
        self._note_calls(case, made, counterexamples)
        if self.settings.by_item:
            self._bar_what_is_too_slow(case)
        return counterexamples

    def _note_calls(
        self, case: Case, made: list[Call], counterexamples: list[Counterexample]
    ) -> None:
        subjects = list(map(self.subject_of, made))
        self.calls_made.update(subjects)
        refused = [
            found.case[-1] for found in counterexamples if type(found.error) is AssertionError
        ]
        for call in made:
            if not call.is_forbidden and call not in refused:
                self.accepting.add(call.operation)
        if could_fail(case):
            self.reached.update(subjects)
            self.cut_off.update(map(self.subject_of, case[len(made) :]))

    def _bar_what_is_too_slow(self, case: Case) -> None:
        for subject, seconds in self._stopwatch.seconds().items():
            if seconds > self.time_for(subject):
                self.barred.add(subject)
                self.out_of_time.setdefault(subject, case)

    def time_for(self, item: str) -> float:
        """Return the seconds that all calls of an item may take together."""
        return self.settings.timeout * _time_factor(item)
