"""Names the known mistake that a solver behaves like, and shows where that leaves the rules."""

from collections.abc import Callable, Iterable
from functools import cache

from icontract import ensure, require

from crabcards.checker.solver.mistakes import CATALOGUE, Event, Mistake, Slip, Variant, play_as
from crabcards.combat.words import Position

# A mistake is named only after it has foretold so many wrong answers, or hangs.
_WRONG_ANSWERS, _HANGS = 3, 2
_HARMLESS = frozenset({Slip.SHORTCUT})


@cache
@ensure(lambda result: len(result) > 0, "Some answer")
def known_answers(deal: Position, part: int) -> frozenset[int]:
    """Give the scores that the rules and all known mistakes give. Use it on short games only."""
    variants = [_HARMLESS, *(each for mistake in CATALOGUE for each in mistake.variants(part))]
    scores = (
        play_as(each, deal, part).score
        for each in variants
        if Slip.AS_TEXT not in each or part == 1
    )
    return frozenset(score for score in scores if score is not None)


@ensure(
    lambda part, result: result is None or result[1] in result[0].variants(part), "Of this part"
)
def matching_mistake(
    part: int, deals: Iterable[Position], answers: Callable[[Position], set[int] | None]
) -> tuple[Mistake, Variant] | None:
    """Give the one mistake that agrees with the solver on all the deals, if there is one.

    ``answers`` gives what the solver prints for a deal, or None if it hangs or crashes.
    """
    # For each variant still in the running, the wrong results that it has foretold.
    foretold = {(mistake, each): 0 for mistake in CATALOGUE for each in mistake.variants(part)}
    hangs = 0
    for deal in deals:
        scores = {key: play_as(key[1], deal, part).score for key in foretold}
        may_hang = [key for key, score in scores.items() if score is None]
        # A hang costs time, so ask for few, and for none that would tell nothing.
        tells = any(Slip.NO_HISTORY in each for _, each in may_hang) and hangs < _HANGS
        if not scores or (len(may_hang) == len(scores) and not tells):
            continue
        got, right = answers(deal), play_as(_HARMLESS, deal, part).score
        hangs += got is None
        for key, score in scores.items():
            if score is None and Slip.NO_HISTORY not in key[1]:
                continue  # Its game is too long for us, so it may print anything.
            if (got is None) if score is None else (got is not None and score in got):
                foretold[key] += score != right
            else:
                del foretold[key]
    sure = [
        key
        for key, count in foretold.items()
        if count >= (_HANGS if Slip.NO_HISTORY in key[1] else _WRONG_ANSWERS)
    ]
    return sure[0] if sure and len({mistake for mistake, _ in foretold}) == 1 else None


@ensure(lambda result: "{" not in result and "(" not in result, "Words and numbers")
def _told(event: Event) -> str:
    _, _, words, values = event
    return words.format(*(_spaced(each) for each in values))


@ensure(lambda result: result != "", "Something to read")
def _spaced(value: object) -> str:
    return (" ".join(map(str, value)) or "no cards") if isinstance(value, tuple) else str(value)


@ensure(lambda mistake, result: mistake.rule in result, "States the rule")
@require(lambda mistake, variant, part: variant in mistake.variants(part), "Its own", enabled=True)
def diagnosis(mistake: Mistake, variant: Variant, part: int, deal: Position) -> str:
    """Name the mistake, state the rule, and show the first round in which the two differ."""
    text = f"Part {part} behaves like this mistake: {mistake.title}. {mistake.rule}"
    right, wrong = (play_as(each, deal, part).log for each in (variant & _HARMLESS, variant))
    for ours, theirs in zip(right, wrong, strict=False):
        if ours != theirs:
            path, (one, two) = ours[:2]
            places = [f"round {number}" for number in reversed(path)]
            place = (
                "in " + " of the sub-game of ".join(places)
                if places
                else f"after the last round, round {right[-2][0][0]}"
            )
            return (
                f"{text} On the deal shown, it first goes wrong {place}, where player 1 has"
                f" {_spaced(one)} and player 2 has {_spaced(two)}: by the rules {_told(ours)},"
                f" but with this mistake {_told(theirs)}."
            )
    return text
