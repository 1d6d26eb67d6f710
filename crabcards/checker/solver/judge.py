"""Checks a program in any language by the scores that it prints."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from icontract import ensure, invariant, require

from crabcards.checker.chosen import chosen
from crabcards.checker.process import Finished, Limits
from crabcards.checker.reports import Failure, Report, State, Verdict
from crabcards.checker.solver.connection import Connection, Search, leash, output_of
from crabcards.checker.solver.deals import Deals, answer, has_sub_game
from crabcards.checker.solver.diagnosis import diagnosis, known_answers, matching_mistake
from crabcards.checker.solver.feeds import Layout, Runner
from crabcards.checker.solver.mistakes import play_as
from crabcards.checker.solver.places import LAST_INTEGER, Place
from crabcards.combat.words import Position
from crabcards.display import clipped

_MAX_SHRINK_RUNS = 200
_SMALL = 12
_SCORE = "Prints the winner's score"
_WAYS = (
    "To connect it, have it read the deal from standard input or from the path in its first"
    " argument, put {} in the command where the path goes, or name its file with --input-file."
)
# Small deals with no sub-game, on which only their size can trip a solver.
_PLAIN: list[Position] = [((6, 5, 4), (1, 3, 2)), ((1, 4, 2, 5, 3), (9, 10, 6, 8, 7))]
_ABSOLUTE = (
    "It opens a file by its absolute path, for which no copy can stand in. Make it relative."
)


@invariant(
    lambda self: set(self.wrong) <= set(self.places), "Only a part that is checked goes wrong"
)
class _Judge:
    """Runs a connected solver, and remembers each run."""

    @require(lambda places: len(places) > 0, "A part to check", enabled=True)
    def __init__(self, runner: Runner, connection: Connection, places: dict[int, Place]) -> None:
        self.runner, self.feed, self.places = runner, connection.feed, places
        self.runs: dict[Position, Finished] = {}
        #: For each part that is wrong, the deal that shows it.
        self.wrong: dict[int, Position] = {}

    @ensure(lambda self, deal, result: self.runs[deal] is result, "Remembered")
    def run(self, deal: Position, *, briefly: bool = False) -> Finished:
        """Run the solver once on a deal. After the first failure it is given less time to hang."""
        if deal not in self.runs:
            seconds = leash(list(self.runs.values())) if self.wrong or briefly else None
            self.runs[deal] = self.runner.run(self.feed, deal, seconds)
        return self.runs[deal]

    @ensure(
        lambda self, deal, result: result is not None or self.runs[deal].trouble, "None for trouble"
    )
    def answers(self, part: int, deal: Position) -> set[int] | None:
        """Give what may be its answer, or None if it hung or crashed without one."""
        run = self.run(deal)
        found = set(self.places[part].read(output_of(run)))
        return None if run.trouble and not (found and part < max(self.places)) else found

    @ensure(
        lambda self, deal, result: not (result and self.runs[deal].trouble) or len(self.places) > 1,
        "Trouble is wrong",
    )
    def is_right(self, part: int, deal: Position) -> bool:
        """Tell whether it prints the right score."""
        return answer(deal, part) in (self.answers(part, deal) or ())

    @ensure(lambda self, deal: deal in self.runs, "It has been run")
    def _is_known(self, deal: Position) -> bool:
        part = min(self.places)
        printed = self.places[part].read(output_of(self.run(deal, briefly=True)))
        return any(score and score in known_answers(deal, part) for score in printed)

    @ensure(lambda self: not self.wrong, "Nobody is blamed")
    def needs_full_size(self) -> bool:
        """Tell whether it answers full-size deals, but no small one, as some known solver would."""
        takes = any(map(self._is_known, chosen("probe")[:2])) and not any(
            map(self._is_known, _PLAIN)
        )
        self.runs = {deal: run for deal, run in self.runs.items() if not run.trouble}
        return takes

    @ensure(lambda self, result: set(result) == set(self.places), "A state for each part")
    def try_all(self, deals: list[Position], progress: Callable[[int], None]) -> dict[int, State]:
        """Judge each part until it goes wrong."""
        stuck = False
        for done, deal in enumerate(deals):
            progress(done)
            parts = [part for part in self.places if part not in self.wrong]
            # A wrong part 2 may take for ever, on large deals above all.
            risky = stuck or (len(sum(deal, ())) > _SMALL and deal not in chosen("probe"))
            if not parts or (2 in self.wrong and risky and has_sub_game(deal)):
                continue
            missed = [part for part in parts if not self.is_right(part, deal)]
            # A hang or a crash in part 2 can swallow what part 1 has printed.
            if 1 in missed and 2 in self.places and self.answers(1, deal) is None:
                if has_sub_game(deal):
                    missed.remove(1)
                elif 2 in self.wrong:
                    return {1: State.UNFINISHED, 2: State.FAILED}
            self.wrong |= dict.fromkeys(missed, deal)
            stuck |= 2 in self.wrong and self.run(deal).trouble is not None
        return {part: State.FAILED if part in self.wrong else State.PASSED for part in self.places}

    @ensure(lambda self, part: not self.is_right(part, self.wrong[part]), "It is still wrong there")
    def explain(self, part: int, deals: Deals) -> str | None:
        """Shrink the deal on which a part is wrong, and give the known mistake that explains it."""
        telling = [
            self.wrong[part],
            *chosen("probe"),
            *chosen("full" if deals.full_only else "small"),
        ]
        match = matching_mistake(part, dict.fromkeys(telling), partial(self.answers, part))
        smaller = deals.smaller(self.wrong[part])
        for _ in range(_MAX_SHRINK_RUNS):
            trouble = self.runs[self.wrong[part]].trouble
            # Each further hang would cost time again.
            if (trouble and trouble.verdict != Verdict.CRASH) or not (deal := next(smaller, None)):
                break
            foretold = match and play_as(match[1], deal, part).score
            if match and foretold in (None, answer(deal, part)):
                continue
            if self.is_right(part, deal) or bool(self.run(deal).trouble) != bool(trouble):
                continue
            if not match or foretold in (self.answers(part, deal) or ()):
                self.wrong[part], smaller = deal, deals.smaller(deal)
        return match and diagnosis(*match, part, self.wrong[part])

    @ensure(lambda result: result[0] != Verdict.CONFORMS, "A failure")
    def failure(self, part: int) -> tuple[Verdict, Failure]:
        """Describe how the part goes wrong."""
        deal, name = self.wrong[part], f"part {part}"
        run, text, again = self.runs[deal], Layout().write(deal), self.feed.reproduce(deal)
        if run.trouble and self.answers(part, deal) is None:
            return run.trouble.verdict, run.trouble.at(name, text, again)
        got = [*map(str, self.places[part].read(output_of(run))), "no integer"][0]
        return Verdict.FAILS, Failure(name, _SCORE, text, got, str(answer(deal, part)), again)


@ensure(lambda result: result.verdict != Verdict.CONFORMS, "Nothing was shown to work")
def _without_answers(command: str, connection: Connection, part: int | None) -> Report:
    """Report a solver in whose output no answer to the deal was found."""
    deal, first = chosen("probe")[0], connection.first
    name, text, again = (
        f"part {part}" if part else "the solver",
        Layout().write(deal),
        connection.feed.reproduce(deal),
    )
    checked = {f"part {each}": State.NOT_CHECKED for each in ([part] if part else [1, 2])}
    if first.trouble:
        return Report(
            command,
            first.trouble.verdict,
            checked,
            [first.trouble.at(name, text, again)],
            notes=[_ABSOLUTE if re.search(r"(?i)no such file.*[ '\"]/\w", first.stderr) else _WAYS],
        )
    printed = " | ".join((first.stdout.strip() or first.stderr.strip()).splitlines()[-4:])
    got = f"prints {clipped(printed, 300)}" if printed else "prints nothing"
    if connection.connected:
        failure = Failure(name, _SCORE, text, got, str(answer(deal, 1)), again)
        return Report(
            command,
            Verdict.FAILS,
            checked,
            [failure],
            notes=["No number that it prints looks like an answer; --part judges the last one."],
        )
    notes = [
        "Its output does not depend on the deal that it is given, so nothing was checked.",
        _WAYS,
    ]
    failure = Failure(name, "Answers the deal that it is given", got=got + ", whatever the deal")
    return Report(command, Verdict.NOT_CONNECTED, checked, [failure], notes=notes)


@ensure(lambda command, result: result.target == command, "Of that command")
@ensure(lambda result: result.diagnosis is None or result.failures, "A diagnosis only of a failure")
@require(lambda part: part in (None, 1, 2), "Part 1, part 2, or those that it prints", enabled=True)
def check_solver(
    command: str,
    limits: Limits,
    seed: int,
    *,
    part: int | None = None,
    any_deal: bool = False,
    input_file: Path | None = None,
    progress: Callable[[int], None] = lambda done: None,
) -> Report:
    """Connect to the shell line ``command``, judge its answers, and explain the wrong ones."""
    with TemporaryDirectory() as folder:
        runner = Runner(command, limits, Path(folder).resolve())
        connection = Search(command, runner, input_file).connect()
        places = connection.places
        if part:
            places = {part: places.get(part, Place((LAST_INTEGER,)))}
        if not places or not (connection.connected or connection.first.trouble):
            return _without_answers(command, connection, part)
        judge = _Judge(runner, connection, places)
        found = "".join(f"; part {each} stands {place}" for each, place in places.items())
        trimmed = " without a final newline, on which it breaks" * connection.needs_trimming
        notes = [f"It {connection.feed}{trimmed}{found}." if connection.connected else _WAYS]
        full_only = connection.connected and not any_deal and judge.needs_full_size()
        if full_only:
            notes.append("It cannot take small deals, so it is judged on deals of 50 cards only.")
        deals = Deals(list(places), seed, any_deal, full_only)
        # A slip that shows only with one card each must not hide the one that spoils a real input.
        order = sorted(
            deals.draw_all(), key=lambda deal: connection.connected and len(deal[0] + deal[1]) == 2
        )
        states = judge.try_all(order, progress)
        diagnoses = []
        for each in sorted(judge.wrong) if connection.connected else []:
            if len(sum(judge.wrong[each], ())) == 2:
                notes.append(
                    f"Part {each} is wrong only with one card each, which no real input has."
                )
            elif named := judge.explain(each, deals):
                diagnoses.append(named)
            else:
                notes.append(f"Part {each} matches none of the known mistakes.")
    for each in {1, 2} - set(places) if part is None else ():
        states[each] = State.NOT_CHECKED
        notes.append(f"No answer to part {each} was found in its output, so that is not checked.")
    failures = [judge.failure(each) for each in sorted(judge.wrong)]
    return Report(
        command,
        failures[0][0] if failures else Verdict.CONFORMS,
        {f"part {each}": states[each] for each in sorted(states)},
        [failure for _, failure in failures],
        diagnosis=" ".join(diagnoses) or None,
        notes=notes,
    )
