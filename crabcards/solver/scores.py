"""The scores that a solver should print for a deal, and those that a known mistake leads to."""

from functools import lru_cache

from crabcards import Deck, EndlessGameError, Split, compute_score, play, play_recursive
from crabcards.combat.words import Position
from crabcards.contracts import ensure
from crabcards.samples.chosen import stored_result
from crabcards.solver.mistakes import CATALOGUE, GIVES_UP, RULES, WITH_SHORTCUT, Deviation, Part
from crabcards.solver.simulation import play_as


@ensure(
    lambda deal, part, result: play_as(RULES, deal, part).score in (result, None),
    "The simulation agrees, if it gets to the end",
)
def _played_score(deal: Position, part: Part) -> int | None:
    split = Split(Deck(deal[0]), Deck(deal[1]))
    if part is Part.TWO:
        return play_recursive(split).score
    try:
        final = play(split)
    except EndlessGameError:
        return None
    return compute_score(final.deck1 if final.deck1.cards else final.deck2)


@lru_cache(maxsize=1024)
def right_score(deal: Position, part: Part) -> int | None:
    """Return the score that a solver should print, or None for an endless deal."""
    stored = stored_result(deal)
    return stored.scores[part] if stored else _played_score(deal, part)


def rounds_of(deal: Position, part: Part) -> int:
    """Return how many rounds a solver without shortcuts plays on a short deal or a stored one."""
    stored = stored_result(deal)
    return stored.rounds[part] if stored else play_as(RULES, deal, part).round_count


@lru_cache(maxsize=64)
@ensure(
    lambda deal, part, result: play_as(RULES, deal, part).score in {*result, None},
    "The right score is among the known ones",
)
def known_scores(deal: Position, part: Part) -> frozenset[int]:
    """Return the right score of a short game, and its score under each known mistake."""
    variants = [WITH_SHORTCUT]
    for mistake in CATALOGUE:
        # A short game reaches no cap.
        if mistake != GIVES_UP:
            variants += mistake.variants(part)
    if part is Part.TWO:
        # Comparing cards as text makes even the trial deals take too long.
        variants = [variant for variant in variants if Deviation.AS_TEXT not in variant]
    scores = (play_as(variant, deal, part).score for variant in variants)
    return frozenset(score for score in scores if score is not None)


@ensure(
    lambda deal, result: (
        result
        or play_as(RULES, deal, Part.ONE).score in (play_as(RULES, deal, Part.TWO).score, None)
    ),
    "Without a sub-game, both parts have the same score",
)
def has_sub_game(deal: Position) -> bool:
    """Tell whether the two parts play this deal differently."""
    return play_as(RULES, deal, Part.TWO).depth > 1
