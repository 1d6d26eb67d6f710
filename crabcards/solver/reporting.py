"""Turns what was found out about a solver into a report."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from crabcards.combat.words import Position
from crabcards.contracts import ensure
from crabcards.display import clipped
from crabcards.reports.early_ends import Reason
from crabcards.reports.outcomes import Failed
from crabcards.reports.verdicts import SolverReport, State, Verdict
from crabcards.running.processes.process import Finished
from crabcards.samples.chosen import chosen, is_long
from crabcards.solver.answers import AnswerLocations
from crabcards.solver.connecting import Connection
from crabcards.solver.deals import Shape
from crabcards.solver.examination import Counterexample, Results
from crabcards.solver.explanations import OVERFLOW, explanation
from crabcards.solver.input_methods import PATH_MARK, PUZZLE, WITHOUT_FINAL_NEWLINE, InputMethod
from crabcards.solver.mistakes import Part
from crabcards.solver.scores import right_score, rounds_of

_HOW_TO_CONNECT = (
    "To connect it, have it read the deal from standard input or from the path in its last"
    " argument, put {} in the command where the path goes, or name its file with --input-file."
    " It must open that file by a relative path, and --in-place replaces no file."
)
_HOW_TO_READ = (
    "Say where it prints that with --answer, as in --answer 'Score: ([0-9]+)', or check only the"
    " other part with --part."
)
_NEEDS_FULL_SIZE = "It cannot take small deals, so it is judged on deals of 50 cards only."
_ROUNDS_OF_A_REAL_INPUT = 1_000_000
_PRINTF_ESCAPES = str.maketrans({"\n": r"\n", "\r": r"\r", "\\": "\\\\", "%": "%%", "'": r"\047"})


def _unchecked(parts: Sequence[Part]) -> dict[str, State]:
    return {f"part {part}": State.NOT_JUDGED for part in parts}


def not_judged(command: str, parts: Sequence[Part], *notes: str) -> SolverReport:
    """Report a check that could not be made."""
    return SolverReport(command, Verdict.NOT_JUDGED, _unchecked(parts), [], notes=list(notes))


def not_connected(command: str, parts: Sequence[Part], connection: Connection) -> SolverReport:
    """Report a solver that did not answer the deal, however it was handed over."""
    run = connection.first_run
    if run.early_end and run.read_stdin:
        return ended_badly(command, parts, connection.method, chosen("trial")[0], run)
    if run.early_end:
        got = run.early_end.cause
        note = (
            "It stops before it answers, so nothing was checked. Unless it only misses its input,"
            " mend that first."
        )
    else:
        got = f"prints {_last_lines(run)}"
        note = "Its output does not depend on the deal, so nothing was checked."
    failure = Failed("the solver", "Answers the deal that it is given", got=got)
    notes = [note, _HOW_TO_CONNECT]
    return SolverReport(command, Verdict.NOT_CONNECTED, _unchecked(parts), [failure], notes=notes)


def ended_badly(
    command: str, parts: Sequence[Part], method: InputMethod, deal: Position, run: Finished
) -> SolverReport:
    """Report a hang or a crash that cannot be laid on either part."""
    assert run.early_end is not None
    failure = run.early_end.as_failure("the solver", PUZZLE.write(deal), reproduction(method, deal))
    notes = [f"It {_how_it_reads(method)}. It does not end well, so no part is judged."]
    if run.early_end.reason is Reason.CRASH:
        notes.append("If it must write outside its folder, add --in-place.")
    return SolverReport(command, run.early_end.reason, _unchecked(parts), [failure], notes=notes)


def without_answers(
    command: str, parts: Sequence[Part], connection: Connection, answers: AnswerLocations
) -> SolverReport:
    """Report a solver that takes the deal, and in whose output no answer can be read."""
    score = right_score(chosen("trial")[0], Part.ONE)
    return not_judged(
        command,
        parts,
        f"It {_how_it_reads(connection.method)}. For a deal that scores {score} in both parts, it"
        f" prints {_last_lines(connection.first_run)}",
        *_doubt_notes(answers) or [f"No number there looks like an answer. {_HOW_TO_READ}"],
    )


def _last_lines(run: Finished) -> str:
    lines = (run.stdout.strip() or run.stderr.strip()).splitlines()[-4:]
    return clipped(" | ".join(lines), 300) or "nothing"


def report_of(
    command: str,
    parts: Sequence[Part],
    method: InputMethod,
    answers: AnswerLocations,
    results: Results,
) -> SolverReport:
    """Report a solver that was run on its deals."""
    locations = [
        f"part {part} stands {location.description}" for part, location in answers.locations.items()
    ]
    notes = ["; ".join([f"It {_how_it_reads(method)}", *locations]) + "."]
    if results.shape is Shape.FULL_SIZE:
        notes.append(_NEEDS_FULL_SIZE)
    diagnoses = []
    for example in results.counterexamples:
        if example.suspect:
            diagnoses.append(explanation(example.suspect, example.deal))
        elif example.overflows:
            diagnoses.append(OVERFLOW.format(example.part))
        else:
            notes.append(_without_diagnosis(example))
    for part in parts:
        if part not in answers.locations and part not in answers.doubts:
            notes.append(
                f"No answer to part {part} was found in its output, so that is not checked."
            )
    notes += _doubt_notes(answers) + _length_notes(results)
    states = {f"part {part}": state for part, state in results.states.items()}
    return SolverReport(
        command,
        _verdict_on(answers, results),
        _unchecked(parts) | states,
        [_failure_of(example, method) for example in results.counterexamples],
        diagnosis=" ".join(diagnoses) or None,
        notes=notes,
        longest_game={f"part {part}": rounds for part, rounds in results.longest.items()},
    )


def _verdict_on(answers: AnswerLocations, results: Results) -> Verdict | Reason:
    if results.counterexamples:
        first = results.counterexamples[0]
        if first.run.early_end and first.answers is None:
            return first.run.early_end.reason
        return Verdict.FAILS
    if answers.doubts or State.UNFINISHED in results.states.values():
        return Verdict.NOT_JUDGED
    return Verdict.CONFORMS


def _failure_of(example: Counterexample, method: InputMethod) -> Failed:
    name = f"part {example.part}"
    given = PUZZLE.write(example.deal)
    reproduce = reproduction(method, example.deal)
    if example.answers is None and example.run.early_end:
        return example.run.early_end.as_failure(name, given, reproduce)
    got = str(example.answers[0]) if example.answers else "no integer"
    expected = str(right_score(example.deal, example.part))
    return Failed(name, "Prints the winner's score", given, got, expected, reproduce)


def _how_it_reads(method: InputMethod) -> str:
    if method.files:
        names = " and ".join(map(os.path.relpath, method.files))
        return f"reads {names} (replaced in a temporary copy)"
    words = "takes the deal's path as an argument" if method.has_path else "reads standard input"
    if method.layout == WITHOUT_FINAL_NEWLINE:
        return f"{words}, without a final newline, on which it breaks"
    return words


def _doubt_notes(answers: AnswerLocations) -> list[str]:
    notes = [f"Part {part} is not judged: {cause}." for part, cause in answers.doubts.items()]
    return [*notes, _HOW_TO_READ] if notes else []


def _without_diagnosis(example: Counterexample) -> str:
    part = example.part
    if example.is_trivial:
        return f"Part {part} is wrong only with one card each, which no real input has."
    if is_long(example.deal):
        return (
            f"Part {part} matches none of the known mistakes. It first goes wrong on a game of"
            f" {rounds_of(example.deal, part):,} rounds, so look for a limit on the rounds, or on"
            " the size of a stack or a table."
        )
    return f"Part {part} matches none of the known mistakes."


def _length_notes(results: Results) -> list[str]:
    lengths = [f"{rounds:,} rounds in part {part}" for part, rounds in results.longest.items()]
    counted = ", sub-games included" if Part.TWO in results.longest else ""
    notes = [f"The longest game that it got right had {' and '.join(lengths)}{counted}."]
    if results.cut_short and results.states.get(Part.TWO) is State.FAILED:
        notes.append("It does not get through a long game. Mend part 2, and check it again.")
    elif results.cut_short:
        rounds, early_end = results.cut_short
        note = (
            f"Games of {rounds:,} rounds or more were not judged, since its run on one was cut"
            f" short ({early_end.cause}). Raise --timeout or --memory to try them."
        )
        if results.longest.get(Part.TWO, _ROUNDS_OF_A_REAL_INPUT) < _ROUNDS_OF_A_REAL_INPUT:
            note += " Real inputs take a million rounds or more."
        notes.append(note)
    return notes


def reproduction(method: InputMethod, deal: Position) -> str:
    """Return a shell line that runs the solver on a deal. It replaces none of the user's files."""
    if method.files:
        return _reproduction_in_a_copy(method, deal)
    write = _printf(method.layout.write(deal))
    if method.has_path:
        return f'deal="$(mktemp)"; {write} > "$deal"; {method.line.replace(PATH_MARK, "$deal")}'
    if re.search("[;&|]", method.line):
        return f"{write} | ({method.line})"
    return f"{write} | {method.line}"


def _reproduction_in_a_copy(method: InputMethod, deal: Position) -> str:
    writes = {
        os.path.relpath(path): _printf(layout.write(deal)) for path, layout in method.files.items()
    }
    # A copy of the present folder will not do if the file or the program lies outside it.
    words = [word for word in method.line.split() if Path(word).parent.name != "bin"]
    if any(name.startswith(("..", "/", "~")) for name in [*writes, *words]):
        return f"{'; '.join(writes.values())}  # goes into a copy of {' and '.join(writes)!a}"
    commands = ['copy="$(mktemp -d)"', 'cp -RL . "$copy"', 'cd "$copy"']
    for name, write in writes.items():
        if not os.path.isdir(os.path.dirname(name) or "."):
            commands.append(f"mkdir -p -- {shlex.quote(os.path.dirname(name))}")
        commands.append(f"{write} > {shlex.quote(name)}")
    return f"({' && '.join([*commands, f'({method.line})'])})"


@ensure(lambda result: len(shlex.split(result)) == 2, "The shell takes the text for one word")
def _printf(text: str) -> str:
    return f"printf '{text.translate(_PRINTF_ESCAPES)}'"
