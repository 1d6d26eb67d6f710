"""Runs a connected solver on its deals, and then diagnoses and shrinks what goes wrong."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from icontract import ensure, invariant

from crabcards.checker.chosen import chosen
from crabcards.checker.process import Finished
from crabcards.checker.reports import Verdict
from crabcards.checker.solver.deals import (
    Scope,
    Shape,
    draw_deals,
    size_of,
    smaller_deals,
    telling_deals,
)
from crabcards.checker.solver.diagnosis import (
    Suspect,
    agrees,
    culprit,
    is_worth_asking,
    no_evidence,
    shows_on,
    with_answers,
)
from crabcards.checker.solver.parts import Part
from crabcards.checker.solver.places import Places, answers_in
from crabcards.checker.solver.probing import Connection, short_time_limit
from crabcards.checker.solver.results import Counterexample, Results, fails_alike
from crabcards.checker.solver.runner import SolverRunner
from crabcards.checker.solver.standing import (
    TRIVIAL_SIZE,
    Standing,
    after_run,
    copes_with,
    is_worth_running,
    trivial_last,
)
from crabcards.combat.words import Position

_MAX_SHRINK_TRIES = 200
# Small deals with no sub-game, on which only their size can trip a solver.
_PLAIN_DEALS: list[Position] = [((6, 5, 4), (1, 3, 2)), ((1, 4, 2, 5, 3), (9, 10, 6, 8, 7))]


@invariant(
    lambda self: all(deal in self.runs for deal in self.standing.wrong.values()),
    "A part is wrong only on a deal that the solver was run on",
)
class Examination:
    """The runs of one solver, each made only once, and how the solver stands after them."""

    def __init__(
        self, runner: SolverRunner, connection: Connection, places: Places, seed: int
    ) -> None:
        self.runner = runner
        self.connection = connection
        self.places = places
        self.rng = Random(seed)
        self.runs: dict[Position, Finished] = {}
        self.standing = Standing(places)

    @ensure(
        lambda any_deal, result: (result.shape is Shape.ANY) == any_deal,
        "A solver gets unusual deals only if the user asks for them",
    )
    def results(self, any_deal: bool, progress: Callable[[int], None]) -> Results:
        """Try each part until it goes wrong. ``progress`` is told how many deals are done."""
        scope = Scope(frozenset(self.places), self._shape(any_deal))
        deals = draw_deals(scope, self.rng)
        if self.connection.is_connected:
            deals = trivial_last(deals)
        for done, deal in enumerate(deals):
            progress(done)
            if is_worth_running(self.standing, deal):
                self.standing = after_run(self.standing, deal, self._run(deal))
        examples = [self._counterexample(part, scope) for part in sorted(self.standing.wrong)]
        return Results(self.standing, scope.shape, tuple(examples))

    def _run(self, deal: Position, *, may_hang: bool = False) -> Finished:
        """Run the solver, unless it has had this deal. Once it is wrong, it gets less time."""
        if deal not in self.runs:
            time_limit = None
            if may_hang or self.standing.wrong:
                time_limit = short_time_limit(list(self.runs.values()))
            self.runs[deal] = self.runner.run(self.connection.feed, deal, time_limit)
        return self.runs[deal]

    @ensure(
        lambda self: not any(run.trouble for run in self.runs.values()),
        "No run that had only a short time limit is kept to count against the solver",
    )
    def _shape(self, any_deal: bool) -> Shape:
        """Find out whether the solver copes with full-size deals but with no small one."""
        if any_deal:
            return Shape.ANY
        if not self.connection.is_connected:
            return Shape.REGULAR
        takes_full_size = any(self._copes_with(deal) for deal in chosen("probe")[:2])
        needs_full_size = takes_full_size and not any(map(self._copes_with, _PLAIN_DEALS))
        self.runs = {deal: run for deal, run in self.runs.items() if run.trouble is None}
        return Shape.FULL_SIZE if needs_full_size else Shape.REGULAR

    def _copes_with(self, deal: Position) -> bool:
        return copes_with(self.places, deal, self._run(deal, may_hang=True))

    @ensure(
        lambda self, part, result: (
            result.suspect is None
            or agrees(result.suspect, result.deal, answers_in(self.places, part, result.run))
        ),
        "The named mistake foretells the answer that is shown",
    )
    def _counterexample(self, part: Part, scope: Scope) -> Counterexample:
        deal = self.standing.wrong[part]
        example = Counterexample(part, deal, self.runs[deal])
        if not self.connection.is_connected or size_of(deal) == TRIVIAL_SIZE:
            return example
        suspect = self._diagnose(part, [deal, *telling_deals(scope.shape)])
        return self._shrunk(replace(example, suspect=suspect), scope)

    def _diagnose(self, part: Part, deals: list[Position]) -> Suspect | None:
        evidence = no_evidence(part)
        for deal in dict.fromkeys(deals):
            if is_worth_asking(evidence, deal):
                answers = answers_in(self.places, part, self._run(deal))
                evidence = with_answers(evidence, deal, answers)
        return culprit(evidence)

    @ensure(
        lambda self, example, result: (
            result == example or fails_alike(self.places, example, result.deal, result.run)
        ),
        "It still shows the same failure",
    )
    @ensure(
        lambda example, result: result == example or size_of(result.deal) < size_of(example.deal),
        "The deal is changed only for a smaller one",
    )
    def _shrunk(self, example: Counterexample, scope: Scope) -> Counterexample:
        """Take cards out of the deal for as long as the solver fails in the same way."""
        candidates = smaller_deals(example.deal, scope, self.rng)
        for _ in range(_MAX_SHRINK_TRIES):
            # Each further hang would cost time again.
            if example.run.trouble and example.run.trouble.verdict is not Verdict.CRASH:
                break
            deal = next(candidates, None)
            if deal is None:
                break
            if example.suspect and not shows_on(example.suspect, deal):
                continue
            run = self._run(deal)
            if fails_alike(self.places, example, deal, run):
                example = replace(example, deal=deal, run=run)
                candidates = smaller_deals(deal, scope, self.rng)
        return example
