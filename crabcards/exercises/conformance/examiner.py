"""Puts a submission through the cases of each definition, and writes down the outcomes."""

from collections.abc import Callable
from dataclasses import dataclass

from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.exercises.conformance.breaches import Breach, failure_of
from crabcards.exercises.conformance.cases import Case, source_of
from crabcards.exercises.conformance.examples import fixed_cases
from crabcards.exercises.conformance.reader_choice import choose_reader
from crabcards.exercises.conformance.runner import Runner
from crabcards.exercises.conformance.shrinking import smallest
from crabcards.exercises.conformance.sweep import unrefused
from crabcards.exercises.interface.operations import Definition
from crabcards.exercises.messages import Judged, Note
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.reports.outcomes import CheckOutcome, Failed, NotJudged, Passed, or_not_judged
from crabcards.running.workers.journal import Activity

#: The clause that an item breaks if nothing could be tried that might have failed.
UNREACHED = "Can be reached"


@invariant(lambda self: len(self.fixed) > 0, "Some cases in every run", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Cases:
    """All cases of one definition."""

    fixed: list[Case]
    generated: list[Case]


def cases_for(definition: Definition, seed: int) -> Cases:
    """Give the fixed cases of a definition, and draw the generated ones."""
    from crabcards.exercises.conformance.generated import generated_cases

    return Cases(fixed_cases(definition), generated_cases(definition, seed))


@invariant(
    lambda self: self.runner.settings.fatal <= self.settled,
    "What a worker did not survive is not judged again",
    check_on=WHEN_BUILT,
)
class Examiner:
    """Gives each subject of a submission one outcome. The runner says what a subject is."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        #: The subjects that need no more cases: they have failed, or an earlier worker had them.
        self.settled = set(runner.settings.settled | runner.settings.fatal)
        self.outcomes: dict[str, CheckOutcome] = {}

    @ensure(
        lambda self, definition: (
            set(self._subjects_of(definition)) <= self.settled.union(self.outcomes)
        ),
        "No subject is left without an outcome",
    )
    def examine(self, definition: Definition, get_cases: Callable[[], Cases]) -> None:
        """Judge each subject of a definition. After a fault of ours, the rest is not judged."""
        subjects = self._subjects_of(definition)
        fault = or_not_judged(lambda: self._try_all(definition, get_cases, subjects))
        for subject in subjects:
            if subject not in self.settled:
                self._write(subject, fault or self._outcome_without_breach(subject, definition))

    @ensure(lambda self, result: self.runner.settings.by_item or len(result) == 1, "One to check")
    def _subjects_of(self, definition: Definition) -> list[str]:
        if not self.runner.settings.by_item:
            return [definition.name]
        return [item.name for item in definition.items]

    def _try_all(
        self, definition: Definition, get_cases: Callable[[], Cases], subjects: list[str]
    ) -> None:
        runner = self.runner
        runner.journal.begin_step(Activity.OUR_OWN_WORK)
        cases = get_cases()
        runner.readers[definition.name] = choose_reader(runner, definition, self.settled)
        for case in cases.fixed:
            self._try(case, subjects)
        for operation in definition.operations:
            for case in unrefused(runner, operation, self.settled):
                self._try(case, subjects)
        for case in cases.generated:
            self._try(case, subjects, was_generated=True)
        self._fail_what_is_too_slow()

    def _try(self, case: Case, subjects: list[str], *, was_generated: bool = False) -> None:
        if self.settled.issuperset(subjects):
            return
        breaches = self.runner.breaches(case)
        self._fail_what_is_too_slow()
        for breach in breaches:
            if self.runner.subject_of(breach.case[-1]) not in self.settled:
                self._fail(breach, was_generated=was_generated)

    @ensure(lambda self: self.runner.out_of_time.keys() <= self.settled, "Each has its outcome")
    def _fail_what_is_too_slow(self) -> None:
        for subject, case in self.runner.out_of_time.items():
            if subject not in self.settled:
                cause = f"takes more than {self.runner.time_for(subject):g} seconds in all"
                too_slow = EarlyEnd(Reason.TIMEOUT, cause)
                self._write(subject, too_slow.as_failure(subject, source_of(case)))

    @ensure(
        lambda self, breach: self.runner.subject_of(breach.case[-1]) in self.settled,
        "It is settled, so that it fails only once",
    )
    def _fail(self, breach: Breach, *, was_generated: bool) -> None:
        runner = self.runner
        subject = runner.subject_of(breach.case[-1])
        prelude = runner.prelude_for(breach.case)
        # At once, in case the worker does not survive the shrinking.
        self._write(subject, failure_of(breach, subject, prelude))
        runner.is_shrinking = True
        shrunk = or_not_judged(lambda: smallest(runner, breach, was_generated=was_generated))
        runner.is_shrinking = False
        if isinstance(shrunk, NotJudged):
            runner.journal.write(Note(f"A fault in crabcards kept the example of {subject} large."))
        else:
            self._write(subject, failure_of(shrunk, subject, prelude))

    @ensure(
        lambda self, subject, result: (
            isinstance(result, Failed) or self.runner.calls_made[subject] > 0
        ),
        "Only what has run can pass",
    )
    def _outcome_without_breach(self, subject: str, definition: Definition) -> CheckOutcome:
        runner = self.runner
        if runner.calls_made[subject] == 0 or subject in runner.cut_off - runner.reached:
            got = "no stack of two or more cards could be built to try it on"
            return Failed(subject, UNREACHED, got=got)
        for row in definition.operations:
            is_its_refusal = row.refusal_item != row.item and row.refusal_item.name == subject
            was_tried = runner.calls_made[row.item.name] > 0 and row.item.name not in runner.barred
            if is_its_refusal and was_tried and row not in runner.accepting:
                got = "it refuses the valid calls too"
                return Failed(subject, "Refuses only what is forbidden", got=got)
        return Passed(runner.calls_made[subject])

    def _write(self, subject: str, outcome: CheckOutcome) -> None:
        self.runner.journal.write(Judged(subject, outcome))
        self.outcomes[subject] = outcome
        if isinstance(outcome, Failed):
            self.settled.add(subject)
