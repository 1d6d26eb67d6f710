"""Puts a submission through the cases of each definition, and writes down the outcomes."""

from collections.abc import Callable
from dataclasses import dataclass

from icontract import ensure, invariant

from crabcards.checker.conformance.breaches import Breach, failure_of
from crabcards.checker.conformance.cases import Case, source_of
from crabcards.checker.conformance.examples import fixed_cases
from crabcards.checker.conformance.reader_choice import choose_reader
from crabcards.checker.conformance.runner import Runner
from crabcards.checker.conformance.shrinking import smallest
from crabcards.checker.interface.operations import Definition
from crabcards.checker.outcomes import CheckOutcome, Failed, NotJudged, Passed, or_not_judged
from crabcards.checker.reports import Failure, Trouble, Verdict
from crabcards.checker.worker.journal import Activity
from crabcards.checker.worker.messages import Judged, Note
from crabcards.contracts import WHEN_BUILT


@invariant(lambda self: len(self.fixed) > 0, "Some cases in every run", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Cases:
    """All cases of one definition."""

    fixed: list[Case]
    generated: list[Case]


def cases_for(definition: Definition, seed: int) -> Cases:
    """Give the fixed cases of a definition, and draw the generated ones."""
    from crabcards.checker.conformance.generated import generated_cases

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
                self._write(subject, fault or self._outcome_without_breach(subject))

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
        for place, case in enumerate(cases.fixed + cases.generated):
            if self.settled.issuperset(subjects):
                break
            breaches = runner.breaches(case)
            self._fail_what_is_too_slow()
            for breach in breaches:
                if runner.subject_of(breach.case[-1]) not in self.settled:
                    self._fail(breach, was_generated=place >= len(cases.fixed))
        self._fail_what_is_too_slow()

    @ensure(lambda self: self.runner.out_of_time.keys() <= self.settled, "Each has its outcome")
    def _fail_what_is_too_slow(self) -> None:
        for subject, case in self.runner.out_of_time.items():
            if subject not in self.settled:
                cause = f"takes more than {self.runner.settings.timeout:g} seconds in all"
                failure = Trouble(Verdict.TIMEOUT, cause).at(subject, source_of(case))
                self._write(subject, Failed(failure))

    @ensure(
        lambda self, breach: self.runner.subject_of(breach.case[-1]) in self.settled,
        "It is settled, so that it fails only once",
    )
    def _fail(self, breach: Breach, *, was_generated: bool) -> None:
        runner = self.runner
        subject = runner.subject_of(breach.case[-1])
        prelude = runner.prelude_for(breach.case)
        # At once, in case the worker does not survive the shrinking.
        self._write(subject, Failed(failure_of(breach, subject, prelude)))
        shrunk = or_not_judged(lambda: smallest(runner, breach, was_generated=was_generated))
        if isinstance(shrunk, NotJudged):
            runner.journal.write(Note(f"A fault in crabcards kept the example of {subject} large."))
        else:
            self._write(subject, Failed(failure_of(shrunk, subject, prelude)))

    @ensure(
        lambda self, subject, result: (
            isinstance(result, Passed) == (subject in self.runner.seconds)
        ),
        "Only what has run can pass",
    )
    def _outcome_without_breach(self, subject: str) -> CheckOutcome:
        if calls := self.runner.calls_made[subject]:
            return Passed(calls)
        return Failed(
            Failure(subject, "Can be reached", got="no stack could be built to try it on")
        )

    def _write(self, subject: str, outcome: CheckOutcome) -> None:
        self.runner.journal.write(Judged(subject, outcome))
        self.outcomes[subject] = outcome
        if isinstance(outcome, Failed):
            self.settled.add(subject)
