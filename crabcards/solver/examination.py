"""Runs a connected solver on its deals, and then diagnoses and shrinks what goes wrong."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from crabcards.combat.words import Position
from crabcards.contracts import ensure
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.reports.verdicts import State
from crabcards.running.limits import MEGABYTE
from crabcards.running.processes.process import Finished
from crabcards.samples.chosen import chosen, is_long
from crabcards.solver.answers import Location
from crabcards.solver.deals import (
    SMALL_SIZE,
    Scope,
    Shape,
    draw_deals,
    size_of,
    smaller_deals,
    telling_deals,
)
from crabcards.solver.diagnosis import (
    NO_NUMBERS,
    Answers,
    Evidence,
    Suspect,
    agrees,
    culprit,
    next_question,
    no_evidence,
    shows_on,
    with_answers,
)
from crabcards.solver.input_methods import InputMethod
from crabcards.solver.mistakes import GIVES_UP, Part
from crabcards.solver.runner import SolverRunner, hit_a_limit, overflowed_its_stack
from crabcards.solver.scores import has_sub_game, known_scores, right_score, rounds_of

#: The size of a deal with one card each.
TRIVIAL_SIZE = 2
#: Part 2 passes only after so many long deals, which show any cap of up to 3,900 rounds.
NEEDED_LONG_DEALS = 3
# A solver may print each of a million rounds.
_OUTPUT_OF_A_LONG_GAME = 2_000 * MEGABYTE
_MAX_SHRINK_TRIES = 200
# No language's stack is so small that a shorter game overflows it.
_ROUNDS_TO_OVERFLOW = 200
# Small deals with no sub-game, on which only their size can trip a solver.
_PLAIN_DEALS: list[Position] = [((6, 5, 4), (1, 3, 2)), ((1, 4, 2, 5, 3), (9, 10, 6, 8, 7))]


@dataclass(frozen=True)
class Counterexample:
    """A deal on which a part is wrong, the solver's run on it, and the mistake if it is known."""

    part: Part
    deal: Position
    run: Finished
    #: What it printed at the part's location, or None if it hung or crashed without that.
    answers: Answers
    suspect: Suspect | None = None
    #: Whether all that is wrong with the part is a call stack that overflows in long games.
    overflows: bool = False
    #: Whether it is wrong only with one card each.
    is_trivial: bool = False


@dataclass(frozen=True)
class Results:
    """How a solver did on all its deals."""

    states: dict[Part, State]
    shape: Shape
    counterexamples: list[Counterexample]
    #: The rounds of the longest game that it got right.
    longest: dict[Part, int]
    #: The rounds of the first long deal that it did not get through, and why.
    cut_short: tuple[int, EarlyEnd] | None


class Examination:
    """The runs of one solver, each made only once, and what they have shown so far."""

    def __init__(
        self, runner: SolverRunner, method: InputMethod, locations: dict[Part, Location], seed: int
    ) -> None:
        self.runner = runner
        self.method = method
        self.locations = locations
        self.rng = Random(seed)
        self.runs: dict[Position, Finished] = {}
        #: For each part that has gone wrong, the first deal on which it did.
        self.wrong: dict[Part, Position] = {}
        #: The parts that could not be tried far enough to pass.
        self.unfinished: set[Part] = set()
        #: The long deals that were run although part 2 was wrong already. They are too long for
        #: us to foretell a mistake in part 2, so they do not count in its diagnosis.
        self.only_for_part_1: set[Position] = set()

    @ensure(
        lambda result: all(
            right_score(example.deal, example.part) not in (example.answers or ())
            for example in result.counterexamples
        ),
        "No part is blamed for a right answer",
    )
    def results(self, any_deal: bool, progress: Callable[[int], None]) -> Results:
        """Try each part until it goes wrong. ``progress`` is told how many deals are done."""
        scope = Scope(frozenset(self.locations), Shape.ANY if any_deal else self._shape())
        # One card each comes last, so that a fault there hides none that spoils a real input.
        deals = sorted(draw_deals(scope, self.rng), key=lambda deal: size_of(deal) == TRIVIAL_SIZE)
        for done, deal in enumerate(deals):
            progress(done)
            if self._is_worth_running(deal):
                self._judge(deal)
        cut_short = self._try_long_deals(lambda done: progress(len(deals) + done))
        examples = [self._counterexample(part, scope) for part in sorted(self.wrong)]
        states = {part: self._state_of(part) for part in self.locations}
        longest = {part: self._longest_game(part) for part in self.locations}
        return Results(states, scope.shape, examples, longest, cut_short)

    def _run(self, deal: Position) -> Finished:
        """Run the solver, unless it has had this deal. Once it is wrong, it gets less time."""
        if deal not in self.runs:
            limits = self.runner.short_limits() if self.wrong else None
            self.runs[deal] = self.runner.run(self.method, deal, limits)
        return self.runs[deal]

    def _answers(self, part: Part, run: Finished) -> Answers:
        """Read a part's answer. A hang or a crash always counts against the last part."""
        numbers = self.locations[part].read(run)
        if run.early_end is None or (numbers and part < max(self.locations)):
            return numbers
        return None

    def _is_right(self, part: Part, deal: Position) -> bool:
        return self._has_right_answer(part, deal, self._run(deal))

    def _has_right_answer(self, part: Part, deal: Position, run: Finished) -> bool:
        answers = self._answers(part, run)
        return answers is not None and right_score(deal, part) in answers

    def _is_hidden(self, part: Part, run: Finished) -> bool:
        """Tell whether a hang or a crash in part 2 may have swallowed this part's answer."""
        return part < max(self.locations) and self._answers(part, run) is None

    def _shape(self) -> Shape:
        """Return ``FULL_SIZE`` for a solver that can play deals of 50 cards, but no small one."""

        def can_play(deal: Position) -> bool:
            part = min(self.locations)
            run = self.runner.run(self.method, deal, self.runner.short_limits())
            # A solver that could not read the deal often prints 0.
            return not known_scores(deal, part).isdisjoint(
                set(self.locations[part].read(run)) - {0}
            )

        if not any(map(can_play, _PLAIN_DEALS)) and any(map(can_play, chosen("trial")[:2])):
            return Shape.FULL_SIZE
        return Shape.REGULAR

    def _is_worth_running(self, deal: Position) -> bool:
        """Tell whether a run on this deal could show something new in reasonable time."""
        if self.locations.keys() <= {*self.wrong, *self.unfinished}:
            return False
        if Part.TWO not in self.wrong or not has_sub_game(deal):
            return True
        # A wrong part 2 may take for ever, on large deals above all.
        is_large = size_of(deal) > SMALL_SIZE and deal not in chosen("trial")
        return not is_large and not any(run.early_end for run in self.runs.values())

    def _judge(self, deal: Position) -> None:
        """Note the parts that are wrong on a deal.

        If a hang or a crash leaves part 1 unanswered, part 2 may be the cause. So part 1 is blamed
        only on a deal without a sub-game, and only if part 2 was right so far.
        """
        run = self._run(deal)
        part_2_was_wrong = Part.TWO in self.wrong
        for part in self.locations:
            if part in self.wrong or self._is_right(part, deal):
                continue
            if not self._is_hidden(part, run):
                self.wrong[part] = deal
            elif is_long(deal) or (part_2_was_wrong and not has_sub_game(deal)):
                self.unfinished.add(part)
            elif not has_sub_game(deal):
                self.wrong[part] = deal

    def _try_long_deals(self, progress: Callable[[int], None]) -> tuple[int, EarlyEnd] | None:
        """Run ever longer games, until one is wrong or the solver hits a limit.

        Return the rounds of the game on which it hit a limit, and that limit.
        """
        # How many each part needs in order to pass. The first deal is the longest in part 1.
        needed = {Part.ONE: 1, Part.TWO: NEEDED_LONG_DEALS}
        for done, deal in enumerate(chosen("realistic")):
            progress(done)
            right_so_far = self.locations.keys() - self.wrong.keys() - self.unfinished
            part_1_needs_it = Part.ONE in right_so_far and done < needed[Part.ONE]
            if Part.TWO not in right_so_far and not part_1_needs_it:
                break
            limits = self.runner.limits
            if Part.TWO in self.wrong:
                limits = self.runner.short_limits()
                self.only_for_part_1.add(deal)
            limits = replace(limits, output_bytes=_OUTPUT_OF_A_LONG_GAME)
            run = self.runner.run(self.method, deal, limits)
            if run.early_end and hit_a_limit(run):
                for part in right_so_far:
                    if done < needed[part] and not self._has_right_answer(part, deal, run):
                        self.unfinished.add(part)
                return rounds_of(deal, max(right_so_far)), run.early_end
            self.runs[deal] = run
            self._judge(deal)
        return None

    def _state_of(self, part: Part) -> State:
        if part in self.wrong:
            return State.FAILED
        return State.UNFINISHED if part in self.unfinished else State.PASSED

    def _longest_game(self, part: Part) -> int:
        right = [deal for deal in self.runs if self._is_right(part, deal)]
        return max((rounds_of(deal, part) for deal in right), default=0)

    @ensure(
        lambda result: (
            result.suspect is None or agrees(result.suspect, result.deal, result.answers)
        ),
        "The named mistake foretells the answer that is shown",
    )
    def _counterexample(self, part: Part, scope: Scope) -> Counterexample:
        """Diagnose a wrong part, and shrink the deal that shows it."""
        deal = self.wrong[part]
        if size_of(deal) == TRIVIAL_SIZE:
            run = self.runs[deal]
            return Counterexample(part, deal, run, self._answers(part, run), is_trivial=True)
        evidence = self._gather_evidence(part, scope.shape)
        suspect = culprit(evidence)
        if not is_long(deal):  # No short deal shows what took a long one.
            deal = self._shrunk(part, deal, suspect, scope)
        # The runs that shrank the deal may refute the mistake too.
        evidence = with_answers(evidence, self._observed(part))
        suspect = culprit(evidence) if suspect else None
        overflows = not evidence.suspects and self._fails_only_by_overflow(part)
        run = self.runs[deal]
        return Counterexample(part, deal, run, self._answers(part, run), suspect, overflows)

    def _answers_to_diagnose(self, part: Part, run: Finished) -> Answers:
        """Read a part's answer, and keep a plain crash from passing for an endless game."""
        answers = self._answers(part, run)
        may_be_endless = hit_a_limit(run) or overflowed_its_stack(run)
        if answers is None and not may_be_endless:
            return NO_NUMBERS
        return answers

    def _observed(self, part: Part) -> dict[Position, Answers]:
        """Return all answers to a part, first those that rule out the most at the least cost."""

        def cost(deal: Position) -> tuple[bool, bool, int]:
            return is_long(deal), self._is_right(part, deal), size_of(deal)

        observed = {}
        for deal in sorted(self.runs, key=cost):
            run = self.runs[deal]
            if self._is_hidden(part, run) and has_sub_game(deal):
                continue
            if part is Part.ONE or deal not in self.only_for_part_1:
                observed[deal] = self._answers_to_diagnose(part, run)
        return observed

    def _gather_evidence(self, part: Part, shape: Shape) -> Evidence:
        """Run the solver on each chosen deal that could rule out a mistake."""
        evidence = with_answers(no_evidence(part), self._observed(part))
        deals = telling_deals(shape)
        # A wrong part 2 may play a large deal for longer than we can foretell, and so go unnamed.
        if part is Part.ONE and Part.TWO in self.wrong and shape is not Shape.FULL_SIZE:
            deals = list(chosen("small"))
        evidence = self._rule_out_suspects(part, evidence, deals)
        # These take long, so they wait until only they can tell.
        if {suspect.mistake for suspect in evidence.suspects} == {GIVES_UP}:
            evidence = self._rule_out_suspects(part, evidence, list(chosen("capped")))
        return evidence

    def _rule_out_suspects(self, part: Part, evidence: Evidence, deals: list[Position]) -> Evidence:
        """Run those of the deals that tell the suspects apart, and add their answers."""
        while deal := next_question(evidence, deals):
            answers = self._answers_to_diagnose(part, self._run(deal))
            evidence = with_answers(evidence, {deal: answers})
        return evidence

    def _fails_only_by_overflow(self, part: Part) -> bool:
        wrong = [deal for deal in self.runs if not self._is_right(part, deal)]
        return all(
            overflowed_its_stack(self.runs[deal]) and rounds_of(deal, part) >= _ROUNDS_TO_OVERFLOW
            for deal in wrong
        )

    def _shrunk(
        self, part: Part, deal: Position, suspect: Suspect | None, scope: Scope
    ) -> Position:
        """Take cards out of the deal for as long as the solver fails in the same way."""
        early_end = self.runs[deal].early_end
        candidates = smaller_deals(deal, scope, self.rng)
        for _ in range(_MAX_SHRINK_TRIES):
            latest = self.runs[deal].early_end
            if latest and latest.reason is not Reason.CRASH:  # Each hang would cost time again.
                break
            smaller = next(candidates, None)
            if smaller is None:
                break
            if suspect and not shows_on(suspect, smaller):
                continue
            run = self._run(smaller)
            ends_alike = (run.early_end is None) == (early_end is None)
            is_explained = suspect is None or agrees(suspect, smaller, self._answers(part, run))
            if ends_alike and is_explained and not self._is_right(part, smaller):
                deal = smaller
                candidates = smaller_deals(deal, scope, self.rng)
        return deal
