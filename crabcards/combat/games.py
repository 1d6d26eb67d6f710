"""Whole games: the engine does the work, and the contracts tie it to the reference."""

from icontract import SLOW, ensure, require

from crabcards.combat import engine
from crabcards.combat.deck import Deck, Split
from crabcards.combat.errors import EndlessGameError, RoundLimitError
from crabcards.combat.records import Outcome
from crabcards.combat.reference import replayed
from crabcards.combat.steps import compute_score
from crabcards.combat.words import holder, pool, position, sizes
from crabcards.words import is_integer

MAX_ROUNDS = 50_000_000


def start_engine(split: Split, recursive: bool, max_rounds: int) -> engine.Game:
    """Hand the cards over to the engine."""
    meter = engine.Meter(max_rounds, RoundLimitError)
    return engine.Game(list(split.deck1.cards), list(split.deck2.cards), recursive, meter)


@ensure(
    lambda split, result: position(result) == position(replayed(split, recursive=False)),
    "Ends as the reference does",
    enabled=SLOW,
)
@ensure(
    lambda split, result: holder(result, max(pool(split))) == holder(split, max(pool(split))),
    "The highest card never changes hands",
)
@ensure(
    lambda split, result: sizes(result) in [(sum(sizes(split)), 0), (0, sum(sizes(split)))],
    "One player has all the cards",
)
@ensure(lambda split, result: pool(result) == pool(split), "No new cards")
@require(lambda max_rounds: max_rounds >= 0, "No negative limit", enabled=True)
@require(lambda max_rounds: is_integer(max_rounds), "An integer limit", enabled=True)
@require(lambda split: len(split.deck1.cards) > 0, "Not game over for player 1", enabled=True)
@require(lambda split: len(split.deck2.cards) > 0, "Not game over for player 2", enabled=True)
@require(lambda split: isinstance(split, Split), "A split", enabled=True)
def play(split: Split, *, max_rounds: int = MAX_ROUNDS) -> Split:
    """Play Crab Combat until one player has all the cards.

    >>> play(Split(Deck([0, 2]), Deck([1, 3])))
    Split(Deck([]), Deck([1, 0, 3, 2]))

    :raises EndlessGameError: if the deal cycles.
    :raises RoundLimitError: if more than ``max_rounds`` rounds have to be executed.
    """
    end = engine.finish(start_engine(split, False, max_rounds))
    final = Split(Deck(end.one), Deck(end.two))
    if end.period:
        raise EndlessGameError(split, final, end.rounds, end.period)
    return final


@ensure(
    lambda split, result: position(result.split) == position(replayed(split, recursive=True)),
    "Ends as the reference does",
    enabled=SLOW,
)
@ensure(
    lambda split, result: holder(result.split, max(pool(split))) == holder(split, max(pool(split))),
    "The highest card never changes hands",
)
@ensure(lambda split, result: pool(result.split) == pool(split), "No new cards")
@require(lambda max_rounds: max_rounds >= 0, "No negative limit", enabled=True)
@require(lambda max_rounds: is_integer(max_rounds), "An integer limit", enabled=True)
@require(lambda split: len(split.deck1.cards) > 0, "Not game over for player 1", enabled=True)
@require(lambda split: len(split.deck2.cards) > 0, "Not game over for player 2", enabled=True)
@require(lambda split: isinstance(split, Split), "A split", enabled=True)
def play_recursive(split: Split, *, max_rounds: int = MAX_ROUNDS) -> Outcome:
    """Play Recursive Combat until a deck is empty or a position comes back.

    >>> play_recursive(Split(Deck([43, 19]), Deck([2, 29, 14])))
    Outcome(winner=1, split=Split(Deck([43, 19]), Deck([2, 29, 14])), score=105, by_repetition=True)

    :raises RoundLimitError: if more than ``max_rounds`` rounds have to be executed, those of
        sub-games included.
    """
    end = engine.finish(start_engine(split, True, max_rounds))
    final = Split(Deck(end.one), Deck(end.two))
    winner, deck = (1, final.deck1) if end.one else (2, final.deck2)
    return Outcome(winner, final, compute_score(deck), by_repetition=bool(end.period))
