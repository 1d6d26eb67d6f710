"""Tries one input method after another, until a deal reaches the solver."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from crabcards import InputError
from crabcards.combat.words import Position
from crabcards.reports.early_ends import Reason
from crabcards.running.copies import Copy
from crabcards.running.folders import entries_below
from crabcards.running.processes.process import Finished
from crabcards.samples.chosen import chosen
from crabcards.samples.minimise import minimise
from crabcards.solver.answers import Trial, could_be_a_score, trial_of
from crabcards.solver.input_methods import (
    EXAMPLE,
    PATH_MARK,
    PUZZLE,
    WITHOUT_FINAL_NEWLINE,
    InputMethod,
    deal_in,
    layout_of,
    with_a_path,
)
from crabcards.solver.mistakes import Part
from crabcards.solver.output import LARGE, numbers_in
from crabcards.solver.runner import SolverRunner
from crabcards.solver.scores import known_scores

# The statuses with which the shell says that it cannot find or start a program.
_NOT_RUNNABLE = 126, 127
_MAX_DEAL_BYTES = 2_000


@dataclass(frozen=True)
class Connection:
    """The method that reaches a solver. If none does, the first that was tried, and no trials."""

    method: InputMethod
    #: Its run on the first trial deal.
    first_run: Finished
    trials: list[Trial]


def connect(command: str, runner: SolverRunner, input_file: Path | None) -> Connection:
    """Return the first input method with which the solver prints a score of the deal.

    The score may be that of a known mistake. Failing that, return the first method with which
    its numbers depend on the deal.

    :raises InputError: if the shell cannot run the command.
    """
    deal = chosen("trial")[0]
    tried: list[tuple[InputMethod, Finished]] = []
    for method in _methods_to_try(command, runner.copy, input_file):
        run = runner.run(method, deal)
        if run.early_end and run.status in _NOT_RUNNABLE and not tried:
            raise InputError(f"--command cannot be run: it {run.early_end.cause}")
        if run.early_end is None and _has_a_known_score(run, deal):
            return _connection(runner, method)
        tried.append((method, run))
    for method, run in tried:
        if _has_a_known_score(run, deal) or _depends_on_the_deal(runner, method, run):
            return _connection(runner, method)
    method, run = tried[0]
    return Connection(replace(method, files={}), run, trials=[])


def _methods_to_try(command: str, copy: Copy, input_file: Path | None) -> Iterator[InputMethod]:
    """Yield the input methods in the order that the manual gives."""
    if input_file:
        layout = layout_of(_text_of(input_file))
        yield InputMethod(command, files={input_file: layout})
        if layout == PUZZLE:
            yield InputMethod(command, files={input_file: WITHOUT_FINAL_NEWLINE})
        return
    if PATH_MARK in command:
        yield with_a_path(command, PUZZLE)
    texts = {} if copy.is_in_place else _files_with_a_deal(copy)
    layouts = {path: layout_of(text) for path, text in texts.items()}
    # A solver may test itself on the example first, so that is replaced only in a second try.
    real = {path: layouts[path] for path, text in texts.items() if deal_in(text) != EXAMPLE}
    # Files and standard input go together, so that no run is spent on a long, real input.
    yield InputMethod(command, files=real)
    if layouts != real:
        yield InputMethod(command, files=layouts)
    if PATH_MARK not in command:
        yield with_a_path(command, PUZZLE)
    yield InputMethod(command, layout=WITHOUT_FINAL_NEWLINE, files=real)
    yield with_a_path(command, WITHOUT_FINAL_NEWLINE)


def _files_with_a_deal(copy: Copy) -> dict[Path, str]:
    """Return the text of each of the user's files that is in the copy and holds a deal."""
    copied = [path for path in entries_below(copy.root) if not path.is_symlink()]
    originals = [Path("/", path.relative_to(copy.root)) for path in copied]
    texts = {path: _text_of(path) for path in originals}
    return {path: text for path, text in texts.items() if deal_in(text)}


def _text_of(path: Path) -> str:
    """Read a file that is small enough to be a deal. Any other counts as empty."""
    if not path.is_file() or path.stat().st_size > _MAX_DEAL_BYTES:
        return ""
    return path.read_bytes().decode(errors="replace")


def _values_in(run: Finished) -> set[int]:
    return {number.value for number in numbers_in(run)}


def _has_a_known_score(run: Finished, deal: Position) -> bool:
    known = known_scores(deal, Part.ONE) | known_scores(deal, Part.TWO)
    return not known.isdisjoint(_values_in(run) - {0})


def _depends_on_the_deal(runner: SolverRunner, method: InputMethod, run: Finished) -> bool:
    """Tell whether the solver prints some number for one deal each time, and not for another.

    :param run: its run on the first trial deal, which player 2 wins. Player 1 wins the second.
    """
    deal, other_deal = chosen("trial")[:2]
    if run.early_end and run.early_end.reason is not Reason.CRASH:
        return False
    other = runner.run(method, other_deal)
    if _has_a_known_score(other, other_deal):
        return True
    # A small number may be a timing that happens to come twice.
    own = {value for value in _values_in(run) - _values_in(other) if abs(value) >= LARGE}
    if run.early_end or other.early_end or not own:
        return False
    return not own.isdisjoint(_values_in(runner.run(method, deal)))


def _connection(runner: SolverRunner, method: InputMethod) -> Connection:
    """Run the solver twice on each trial deal."""
    if method.files:
        method = _with_only_the_files_it_reads(runner, method)
    trials: list[Trial] = []
    for deal in chosen("trial"):
        # One hang has shown what there is to see, so wait less for the others.
        has_had_trouble = any(trial.run.early_end for trial in trials)
        run = runner.run(method, deal, runner.short_limits() if has_had_trouble else None)
        again = run if run.early_end else runner.run(method, deal)
        trials.append(trial_of(deal, run, again))
    return Connection(method, trials[0].run, trials)


def _with_only_the_files_it_reads(runner: SolverRunner, method: InputMethod) -> InputMethod:
    """Leave out each file without which the solver still prints the same scores."""
    deal = chosen("trial")[2]  # The two parts differ on it.

    def through(paths: list[Path]) -> InputMethod:
        return replace(method, files={path: method.files[path] for path in paths})

    def scores_with(paths: list[Path]) -> set[int]:
        values = _values_in(runner.run(through(paths), deal, runner.short_limits()))
        return {value for value in values if could_be_a_score(value, deal)}

    paths = list(method.files)
    run = runner.run(method, deal, runner.short_limits())
    scores = scores_with(paths) & _values_in(run)
    if not scores:
        return through([]) if run.read_stdin else method
    return through(minimise(paths, lambda kept: scores <= scores_with(kept)))
