"""Checks a program in any language by the scores that it prints."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from crabcards import InputError
from crabcards.reports.outcomes import NotJudged, or_not_judged
from crabcards.reports.verdicts import SolverReport
from crabcards.running.copies import copy_of
from crabcards.running.limits import Limits
from crabcards.running.processes.process import Finished
from crabcards.solver import reporting
from crabcards.solver.answers import answers_at, find_answers
from crabcards.solver.connecting import connect
from crabcards.solver.examination import Examination
from crabcards.solver.mistakes import Part
from crabcards.solver.runner import SolverRunner, paths_to_copy, was_denied


@dataclass(frozen=True)
class Request:
    """What the user asks to have checked. The fields are the flags of ``check --command``."""

    command: str
    seed: int = 0
    #: None for each part that the solver prints.
    part: Part | None = None
    any_deal: bool = False
    input_file: Path | None = None
    #: The patterns of ``--answer``.
    answers: Sequence[str] = ()
    in_place: bool = False

    @property
    def parts(self) -> list[Part]:
        """The parts that the report is about."""
        return [self.part] if self.part else list(Part)


def check_solver(
    request: Request, limits: Limits, progress: Callable[[int], None] = lambda done: None
) -> SolverReport:
    """Connect to a solver, check its answers, and explain the wrong ones.

    The solver runs in a process of its own, so any exception here is a fault of ours. It gives the
    verdict "not judged".

    :raises InputError: for bad usage, or for a folder that is too large to copy.
    """
    _refuse_bad_usage(request)
    report = or_not_judged(partial(_check_in_a_copy, request, limits, progress))
    if isinstance(report, NotJudged):
        return reporting.not_judged(request.command, request.parts, report.cause)
    return report


def _refuse_bad_usage(request: Request) -> None:
    if request.in_place and request.input_file:
        raise InputError("--input-file is replaced only in a copy, so it cannot go with --in-place")
    if len(request.answers) > len(Part):
        raise InputError("give --answer once for each part, at most")
    for pattern in request.answers:
        try:
            groups = re.compile(pattern).groups
        except re.error as error:
            raise InputError(f"--answer {pattern!r} is no regular expression: {error}") from None
        if groups != 1:
            raise InputError(
                f"--answer {pattern!r} needs one group for the number, as in 'Score: ([0-9]+)'"
            )


def _check_in_a_copy(
    request: Request, limits: Limits, progress: Callable[[int], None]
) -> SolverReport:
    command, parts = request.command, request.parts
    with copy_of(paths_to_copy(command), in_place=request.in_place) as copy:
        runner = SolverRunner(copy, limits)
        connection = connect(command, runner, request.input_file)
        trials = connection.trials
        if was_denied(connection.first_run) and not request.in_place:
            return _denied(request, connection.first_run)
        if not trials:
            return reporting.not_connected(command, parts, connection)
        if request.answers:
            answers = answers_at(request.answers, trials, request.part)
        else:
            answers = find_answers(trials, request.part)
        # With a part that we cannot read, we cannot tell whose hang or crash it is.
        for trial in trials:
            if trial.run.early_end and list(answers.locations) != parts:
                return reporting.ended_badly(
                    command, parts, connection.method, trial.deal, trial.run
                )
        if not answers.locations:
            return reporting.without_answers(command, parts, connection, answers)
        examination = Examination(runner, connection.method, answers.locations, request.seed)
        results = examination.results(request.any_deal, progress)
    for example in results.counterexamples:
        if was_denied(example.run) and not request.in_place:
            return _denied(request, example.run)
    return reporting.report_of(command, parts, connection.method, answers, results)


def _denied(request: Request, run: Finished) -> SolverReport:
    assert run.early_end is not None
    advice = "It may write only in the copy of its folder. To allow more, add --in-place."
    return reporting.not_judged(request.command, request.parts, f"It {run.early_end.cause}", advice)
