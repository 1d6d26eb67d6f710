"""The scores that a solver should print for a deal, and those that a known mistake leads to.

Deals as long as real inputs stand in ``chosen.txt`` with their scores, so that we need not play
them. Its group ``ladder`` has ever longer games, and ``capped`` those on which a limit on the
rounds shows.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

from crabcards import (
    Deck,
    EndlessGameError,
    Split,
    compute_score,
    parse_split,
    play,
    play_recursive,
)
from crabcards.combat.words import Position, position
from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.solver.mistakes import CATALOGUE, GIVES_UP, RULES, WITH_SHORTCUT, Part, Slip
from crabcards.solver.simulation import MAX_STEPS, play_as


@invariant(
    lambda self: sorted(self.deal[0] + self.deal[1]) == list(range(1, 51)),
    "It has the cards of a real input",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: self.rounds[Part.ONE] % 2 == 1,
    "It takes an odd number of rounds to win 25 cards",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class LongDeal:
    """A deal, and the score and the rounds of each part."""

    deal: Position
    scores: dict[Part, int]
    #: As a solver without shortcuts plays them, sub-games included.
    rounds: dict[Part, int]


@cache
@ensure(
    lambda result: all(
        shorter.rounds[Part.TWO] <= longer.rounds[Part.TWO] for shorter, longer in pairwise(result)
    ),
    "The shorter come first",
)
@ensure(lambda result: len(result) > 0, "The group has deals")
def long_deals(group: Literal["ladder", "capped"]) -> tuple[LongDeal, ...]:
    """Give the deals of a group."""
    text = files("crabcards.samples").joinpath("chosen.txt").read_text("ascii")
    deals = []
    for line in text.splitlines():
        name, _, entry = line.partition(": ")
        if name != group:
            continue
        decks, _, numbers = entry.partition(" = ")
        score_1, score_2, rounds_1, rounds_2 = map(int, numbers.split())
        deal = position(parse_split(decks.replace("/", "\n")))
        scores = {Part.ONE: score_1, Part.TWO: score_2}
        rounds = {Part.ONE: rounds_1, Part.TWO: rounds_2}
        deals.append(LongDeal(deal, scores, rounds))
    return tuple(deals)


@ensure(lambda deal, result: result is None or result.deal == deal, "It is that very deal")
def stored(deal: Position) -> LongDeal | None:
    """Give what is stored about a deal, if it is one of the long ones."""
    for long_deal in long_deals("ladder") + long_deals("capped"):
        if long_deal.deal == deal:
            return long_deal
    return None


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
@ensure(lambda part, result: result is not None or part is Part.ONE, "Part 2 always has one")
@ensure(
    lambda deal, part, result: (
        stored(deal)
        or play_as(RULES, deal, part).step_count > MAX_STEPS
        or result == play_as(RULES, deal, part).score
    ),
    "On a short game, it is the score of the simulation",
)
def right_score(deal: Position, part: Part) -> int | None:
    """Give the score that a solver should print, or None for an endless deal."""
    long_deal = stored(deal)
    return long_deal.scores[part] if long_deal else _played_score(deal, part)


@lru_cache(maxsize=1024)
@ensure(
    lambda deal, result: result >= min(map(len, deal)), "A player loses one card a round at most"
)
def rounds_of(deal: Position, part: Part) -> int:
    """Give the rounds that a solver without shortcuts plays on a fair deal or a stored one."""
    long_deal = stored(deal)
    return long_deal.rounds[part] if long_deal else play_as(RULES, deal, part).round_count


@lru_cache(maxsize=64)
@ensure(
    lambda deal, part, result: play_as(RULES, deal, part).score in {*result, None},
    "The right score is among them",
)
def known_scores(deal: Position, part: Part) -> frozenset[int]:
    """Give the scores that the rules and all known mistakes give. Use it on short games only."""
    variants = [WITH_SHORTCUT]
    for mistake in CATALOGUE:
        # A short game reaches no cap.
        if mistake != GIVES_UP:
            variants += mistake.variants(part)
    if part is Part.TWO:
        # Comparing cards as text makes even the probes take too long.
        variants = [variant for variant in variants if Slip.AS_TEXT not in variant]
    scores = (play_as(variant, deal, part).score for variant in variants)
    return frozenset(score for score in scores if score is not None)


@ensure(
    lambda deal, result: (
        result
        or play_as(RULES, deal, Part.ONE).score in (play_as(RULES, deal, Part.TWO).score, None)
    ),
    "Without one, both parts have the same score",
)
@ensure(
    lambda deal, result: result or not all(0 < deck[0] < len(deck) for deck in deal),
    "A sub-game in the first round is not overlooked",
)
def has_sub_game(deal: Position) -> bool:
    """Tell whether the two parts play this deal differently."""
    return play_as(RULES, deal, Part.TWO).depth > 1
