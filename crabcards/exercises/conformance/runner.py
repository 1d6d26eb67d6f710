"""Runs cases on one submission, tells the journal of each call, and keeps the time."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crabcards import Stack
from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.exercises.conformance.breaches import Breach, accepted
from crabcards.exercises.conformance.cases import Call, Case, could_fail
from crabcards.exercises.conformance.one_case import run_case
from crabcards.exercises.conformance.reproduction import CaseReplay
from crabcards.exercises.conformance.timing import Stopwatch
from crabcards.exercises.interface.kinds import Conventions
from crabcards.exercises.interface.operations import Operation
from crabcards.exercises.interface.readers import Reader
from crabcards.exercises.interface.submission import Submission
from crabcards.exercises.messages import Unguarded
from crabcards.exercises.table import DEFINITIONS, OPERATIONS
from crabcards.running.workers.journal import Activity, Journal

_A_CARD_TWICE = Call(
    DEFINITIONS["Stack"].operation_for(Stack.__init__), (["2C", "2C"],), is_forbidden=True
)


@invariant(
    lambda self: self.by_item or not (self.settled or self.fatal),
    "Only grading goes on from an earlier worker",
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
    fatal: frozenset[str] = frozenset()


@invariant(
    lambda self: self.out_of_time.keys() <= self.barred,
    "What has used up its time runs no more",
    check_on=WHEN_BUILT,
)
class Runner:
    """A loaded submission, and what has run on it.

    A *subject* is what an outcome is about: an item to grade, or a specified name to check.
    """

    def __init__(
        self, settings: Settings, journal: Journal, load: Callable[[], Submission], prelude: str
    ) -> None:
        self.settings = settings
        self.journal = journal
        self.load = load
        self.prelude = prelude
        #: The subjects whose calls must not be made.
        self.barred = set(settings.fatal)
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

    @ensure(lambda self: self.history == [], "Nothing has run on it yet")
    def reload(self) -> None:
        """Load the submission anew, so that it remembers no earlier call."""
        self.submission = self.load()
        self.history = []
        self._conventions.clear()

    @ensure(
        lambda self, result: self.settings.by_item or DEFINITIONS.keys() >= set(result),
        "A check speaks of the specified names",
    )
    def subjects_of(self, calls: Sequence[Call]) -> list[str]:
        """Give what each call counts for."""
        return [call.item if self.settings.by_item else call.operation.name for call in calls]

    def subject_of(self, call: Call) -> str:
        """Give what one call counts for."""
        return self.subjects_of([call])[0]

    @ensure(lambda self, result: result.startswith(self.prelude), "It loads the file first")
    def prelude_for(self, case: Case) -> str:
        """Give the Python that loads the file, and the classes of ours that the case borrows."""
        borrowed = self.submission.borrowed(DEFINITIONS[case[-1].operation.name])
        if not borrowed:
            return self.prelude
        return f"{self.prelude}; from crabcards import {', '.join(borrowed)}"

    @ensure(
        lambda self, result: (
            self.settings.strict or not any(breach.is_unguarded for breach in result)
        ),
        "A missing guard counts only in a strict check",
    )
    def breaches(self, case: Case) -> list[Breach]:
        """Run a case, and give the breaches that count against the submission."""
        breaches = self._run(case)
        if not breaches:
            return breaches
        last = breaches[-1]
        call = last.case[-1]
        if last.is_unguarded and not self.settings.strict:
            self.journal.write(Unguarded(call.operation.name, last.label))
            return breaches[:-1]
        is_forbidden_sum = call.is_forbidden and call.operation.function is Stack.__add__
        if self.settings.by_item and is_forbidden_sum and _A_CARD_TWICE.item not in self.barred:
            # `+` mostly leaves its refusal to the constructor, and one fault costs one point.
            of_constructor = [breach.got for breach in self._run((_A_CARD_TWICE,))]
            return [breach for breach in breaches if breach.got not in of_constructor]
        return breaches

    @ensure(lambda self, case: self.history[-1] is case, "It is remembered, for shrinking")
    def _run(self, case: Case) -> list[Breach]:
        name = case[-1].operation.name
        if name not in self._conventions:
            namespace = self.submission.namespace(DEFINITIONS[name])
            self._conventions[name] = Conventions(namespace, self.readers[name])
        self.journal.begin_case(CaseReplay(self.prelude_for(case), case))
        self.history.append(case)
        subjects = self.subjects_of(case)
        made = []

        def may_run(count: int) -> bool:
            call = case[count - 1]
            subject = subjects[count - 1]
            self.journal.begin_step(Activity.CALL, subject, count, call.operation.time_factor)
            if subject in self.barred:
                return False
            made.append(call)
            # The time for shrinking is ours.
            self._stopwatch.switch_to(None if self.is_shrinking else subject)
            return True

        breaches = run_case(case, self._conventions[name], may_run)
        self._stopwatch.switch_to(None)
        self._note_calls(case, made, breaches)
        if self.settings.by_item:
            self._bar_what_is_too_slow(case)
        return breaches

    @ensure(
        lambda self, made: all(self.calls_made[self.subject_of(call)] for call in made[-1:]),
        "The call that ended the case counts too",
    )
    def _note_calls(self, case: Case, made: list[Call], breaches: list[Breach]) -> None:
        subjects = self.subjects_of(made)
        self.calls_made.update(subjects)
        self.accepting.update(call.operation for call in accepted(made, breaches))
        if could_fail(case):
            self.reached.update(subjects)
            self.cut_off.update(self.subjects_of(case[len(made) :]))

    @ensure(lambda self: self.out_of_time.keys() <= self.barred, "What is out of time runs no more")
    def _bar_what_is_too_slow(self, case: Case) -> None:
        for subject, seconds in self._stopwatch.over(self.settings.timeout).items():
            if seconds > self.time_for(subject):
                self.barred.add(subject)
                self.out_of_time.setdefault(subject, case)

    @ensure(lambda self, result: result >= self.settings.timeout, "At least the user's limit")
    def time_for(self, item: str) -> float:
        """Give the seconds that all calls of an item may take together."""
        factors = [row.time_factor for row in OPERATIONS if row.item.name == item]
        return self.settings.timeout * max(factors, default=1)
