"""Decides, deal by deal, which parts a solver gets wrong."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from icontract import ensure, invariant, require

from crabcards.checker.chosen import chosen
from crabcards.checker.process import Finished
from crabcards.checker.reports import State
from crabcards.checker.solver.deals import SMALL_SIZE, size_of
from crabcards.checker.solver.parts import Part
from crabcards.checker.solver.places import LAST_INTEGER, Places, answers_in
from crabcards.checker.solver.scores import has_sub_game, known_scores, right_score
from crabcards.combat.words import Position
from crabcards.contracts import WHEN_BUILT

#: The size of a deal with one card each.
TRIVIAL_SIZE = 2


@invariant(lambda self: len(self.places) > 0, "There is a part to check", check_on=WHEN_BUILT)
@invariant(
    lambda self: set(self.wrong) <= set(self.places),
    "Only a part that is checked goes wrong",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: Part.TWO in self.wrong or not (self.part_2_breaks_runs or self.part_1_is_hidden),
    "Only a wrong part 2 stands in the way of part 1",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Standing:
    """How a solver has done on the deals so far."""

    places: Places
    #: For each part that has gone wrong, the first deal on which it did.
    wrong: dict[Part, Position] = field(default_factory=dict)
    #: Whether a run has hung or crashed since part 2 went wrong.
    part_2_breaks_runs: bool = False
    #: Whether that hides the answer to part 1 even on a deal without a sub-game.
    part_1_is_hidden: bool = False
    #: Whether a run on a long deal may have hung, which leaves the last part in doubt.
    may_hang: bool = False


@ensure(
    lambda part, result: part is None or set(result) == {part},
    "A part that is asked for is checked, and no other",
)
@ensure(
    lambda found, result: all(result[part] == found[part] for part in set(found) & set(result)),
    "An answer is read where it was found",
)
def places_to_check(found: Places, part: Part | None) -> Places:
    """Give the place of the part that the user asks for, or else all that were found."""
    if part is None:
        return found
    return {part: found.get(part, LAST_INTEGER)}


@ensure(lambda deals, result: sorted(result) == sorted(deals), "No deal is lost")
@ensure(
    lambda result: all(
        size_of(later) == TRIVIAL_SIZE
        for earlier, later in pairwise(result)
        if size_of(earlier) == TRIVIAL_SIZE
    ),
    "Only trivial deals follow a trivial one",
)
def trivial_last(deals: list[Position]) -> list[Position]:
    """Put deals of one card each last, so that a slip on them hides none that spoils real input."""
    trivial = [deal for deal in deals if size_of(deal) == TRIVIAL_SIZE]
    return [deal for deal in deals if deal not in trivial] + trivial


@ensure(
    lambda places, part, run, result: not (result and run.trouble) or part < max(places),
    "The last part is never right in a run that hangs or crashes",
)
@require(lambda places, part: part in places, "The part has a place", enabled=True)
def is_right(places: Places, part: Part, deal: Position, run: Finished) -> bool:
    """Tell whether a run printed the right score for a part."""
    answers = answers_in(places, part, run)
    return answers is not None and right_score(deal, part) in answers


@ensure(
    lambda places, deal, run, result: result or not is_right(places, min(places), deal, run),
    "A right answer counts",
)
@require(
    lambda deal: 0 not in deal[0] + deal[1], "No card is 0, so no right score is", enabled=True
)
@require(lambda places: len(places) > 0, "There is a part to check", enabled=True)
def copes_with(places: Places, deal: Position, run: Finished) -> bool:
    """Tell whether a solver could play a short deal: it printed a right or a known wrong score."""
    part = min(places)
    # A solver that could not read the deal often prints 0.
    printed = set(places[part].read(run)) - {0}
    return not printed.isdisjoint(known_scores(deal, part))


@ensure(lambda standing, result: result or standing.wrong, "A solver that is right gets every deal")
@ensure(
    lambda standing, result: not result or set(standing.wrong) != set(standing.places),
    "Nothing is run once every part is wrong",
)
def is_worth_running(standing: Standing, deal: Position) -> bool:
    """Tell whether a run on this deal could show something new in reasonable time."""
    if standing.part_1_is_hidden or len(standing.wrong) == len(standing.places):
        return False
    if Part.TWO not in standing.wrong:
        return True
    # A wrong part 2 may take for ever, on large deals above all.
    is_large = size_of(deal) > SMALL_SIZE and deal not in chosen("probe")
    is_risky = is_large or standing.part_2_breaks_runs
    return not (is_risky and has_sub_game(deal))


@ensure(
    lambda standing, result: standing.wrong.items() <= result.wrong.items(),
    "A part stays wrong, on the deal that first showed it",
)
@ensure(
    lambda standing, deal, run, result: (
        not any(
            is_right(standing.places, part, deal, run)
            for part in result.wrong.keys() - standing.wrong.keys()
        )
    ),
    "No part is blamed for a right answer",
)
@ensure(
    lambda deal, run, result: (
        run.trouble
        or all(
            part in result.wrong or is_right(result.places, part, deal, run)
            for part in result.places
        )
    ),
    "No wrong answer of a run that ended well goes unnoticed",
)
def after_run(standing: Standing, deal: Position, run: Finished) -> Standing:
    """Take the solver's run on one more deal into account."""
    places = standing.places
    unblamed = [part for part in places if part not in standing.wrong]
    missed = [part for part in unblamed if not is_right(places, part, deal, run)]
    # A hang or a crash in part 2 can swallow what part 1 has printed.
    if Part.ONE in missed and Part.TWO in places and answers_in(places, Part.ONE, run) is None:
        if has_sub_game(deal):
            missed.remove(Part.ONE)
        elif Part.TWO in standing.wrong:
            return replace(standing, part_1_is_hidden=True)
    standing = replace(standing, wrong=standing.wrong | dict.fromkeys(missed, deal))
    if Part.TWO in standing.wrong and run.trouble:
        return replace(standing, part_2_breaks_runs=True)
    return standing


@ensure(
    lambda standing, part, result: (result is State.FAILED) == (part in standing.wrong),
    "A part fails exactly if a deal shows it",
)
@ensure(
    lambda standing, part, result: result is not State.PASSED or part in standing.places,
    "No part passes unchecked",
)
def state_of(standing: Standing, part: Part) -> State:
    """Tell how far a part got."""
    if part not in standing.places:
        return State.NOT_CHECKED
    if part in standing.wrong:
        return State.FAILED
    if standing.part_1_is_hidden or (standing.may_hang and part is max(standing.places)):
        return State.UNFINISHED
    return State.PASSED
