"""Puts a submission through the cases of each definition, and writes down the outcomes."""

from collections.abc import Callable
from dataclasses import dataclass

from crabcards.exercises.conformance.cases import Case, source_of
from crabcards.exercises.conformance.counterexamples import Counterexample, failure_of
from crabcards.exercises.conformance.reader_choice import choose_reader
from crabcards.exercises.conformance.runner import CaseRunner
from crabcards.exercises.conformance.shrinking import smallest
from crabcards.exercises.conformance.sweep import unrefused
from crabcards.exercises.conformance.writing import fixed_cases
from crabcards.exercises.interface.operations import Definition
from crabcards.exercises.messages import Judged, Note
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.reports.outcomes import (
    CheckOutcome,
    Failed,
    NotJudged,
    Passed,
    module_missing,
    or_not_judged,
)
from crabcards.running.workers.journal import Activity


@dataclass(frozen=True)
class Cases:
    """All cases of one definition."""

    fixed: list[Case]
    generated: list[Case]


def cases_for(definition: Definition, seed: int) -> Cases:
    """Return the fixed cases of a definition, and draw the generated ones."""
    from crabcards.exercises.conformance.generated import generated_cases

    return Cases(fixed_cases(definition), generated_cases(definition, seed))


class Examiner:
    """Gives each subject of a submission one outcome. The runner says what a subject is."""

    def __init__(self, runner: CaseRunner) -> None:
        self.runner = runner
        #: The subjects that need no more cases: they went wrong, or an earlier worker had them.
        self.settled = set(runner.settings.settled | runner.settings.skipped)
        self.outcomes: dict[str, CheckOutcome] = {}
        #: The modules that some call needed, and that are not installed.
        self.missing_modules: set[str] = set()

    def examine(self, definition: Definition, get_cases: Callable[[], Cases]) -> None:
        """Judge each subject of a definition. After a fault of ours, the rest is not judged."""
        subjects = self._subjects_of(definition)
        fault = or_not_judged(lambda: self._try_all(definition, get_cases, subjects))
        for subject in subjects:
            if subject not in self.settled:
                self._write(
                    subject, fault or self._outcome_without_counterexample(subject, definition)
                )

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
        counterexamples = self.runner.counterexamples(case)
        self._fail_what_is_too_slow()
        for counterexample in counterexamples:
            if self.runner.subject_of(counterexample.case[-1]) not in self.settled:
                self._fail(counterexample, was_generated=was_generated)

    def _fail_what_is_too_slow(self) -> None:
        for subject, case in self.runner.out_of_time.items():
            if subject not in self.settled:
                cause = f"takes more than {self.runner.time_for(subject):g} seconds in all"
                too_slow = EarlyEnd(Reason.TIMEOUT, cause)
                self._write(subject, too_slow.as_failure(subject, source_of(case)))

    def _fail(self, counterexample: Counterexample, *, was_generated: bool) -> None:
        runner = self.runner
        subject = runner.subject_of(counterexample.case[-1])
        error = counterexample.error
        module = None if error is None else runner.settings.missing_module(error)
        if module:
            self.missing_modules.add(module)
            self.settled.add(subject)
            self._write(subject, module_missing(module))
            return
        prelude = runner.prelude_for(counterexample.case)
        # At once, in case the worker does not survive the shrinking.
        self._write(subject, failure_of(counterexample, subject, prelude))
        runner.is_shrinking = True
        shrunk = or_not_judged(
            lambda: smallest(runner, counterexample, was_generated=was_generated)
        )
        runner.is_shrinking = False
        if isinstance(shrunk, NotJudged):
            runner.journal.write(Note(f"A fault in crabcards kept the example of {subject} large."))
        else:
            self._write(subject, failure_of(shrunk, subject, prelude))

    def _outcome_without_counterexample(self, subject: str, definition: Definition) -> CheckOutcome:
        runner = self.runner
        if runner.calls_made[subject] == 0 or subject in runner.cut_off - runner.reached:
            if self.missing_modules:
                return module_missing(min(self.missing_modules))
            got = "no stack of two or more cards could be built to try it on"
            return Failed(subject, "Can be reached", got=got)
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
