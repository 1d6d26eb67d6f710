"""The seven functions whose right results we know, and the calls on which each is audited.

All values here are plain data, which ``their_values`` builds in the user's own classes.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, permutations
from random import Random
from typing import Any, TypeAlias

from crabcards import Deck, Split, Stack, Suit, compute_score, play, play_a_round, suit_of
from crabcards.audit.specified.wrong_results import (
    Cards,
    Piles,
    all_results,
    arrangements,
    near_misses,
)
from crabcards.cards.names import CARDS
from crabcards.combat.words import pool, position
from crabcards.contracts import Function
from crabcards.exercises.interface.operations import Operation
from crabcards.exercises.table import OPERATIONS
from crabcards.samples.small import CARD_VALUES, colour_patterns, ends
from crabcards.samples.small_splits import all_splits

#: How a call ends: a number, a suit, or piles. For a method of a stack, those of the result are
#: followed by the cards that each operand is left with.
CallEnding: TypeAlias = int | Suit | Piles
#: For each argument a number, or the cards of a deck, a stack or a split.
ArgumentData: TypeAlias = tuple[Any, ...]

_MIXED = "2C", "10H", "AD", "3S", "KS", "7H"
_SHUFFLED = tuple(Random(1).sample(CARDS, len(CARDS)))
_STACKS = [*(_MIXED[:size] for size in range(len(_MIXED) + 1)), _SHUFFLED]
# For larger deals than all the small ones: how many cards, and how many such deals.
_LARGER_DEALS = {3: 6, 5: 24, 6: 12, 10: 4, 50: 2}


@dataclass(frozen=True)
class AuditTrial:
    """A valid call, and how it may and may not end."""

    arguments: ArgumentData
    right: CallEnding
    #: The likelier first. The right ending may be among them, and any may come twice.
    wrong: Iterable[CallEnding]


@dataclass(frozen=True)
class AuditPlan:
    """How the contracts of one specified function are audited."""

    #: The library's own function.
    function: Function
    trials: Callable[[], list[AuditTrial]]
    #: The calls that a precondition must refuse.
    forbidden: Sequence[ArgumentData]
    #: What the trials cover. "Complete" is said only together with this.
    bound: str

    @property
    def name(self) -> str:
        """A name such as ``play`` or ``Stack.draw``."""
        return self.function.__qualname__

    @property
    def operation(self) -> Operation:
        """The function's row in the table of the exercises."""
        return next(row for row in OPERATIONS if row.function is self.function)


def _wrong_piles(
    right: Piles, cards: Cards, new: Sequence[Hashable], *, exhaustive: bool, all_orders: bool
) -> Iterator[Piles]:
    """Yield the near misses, and on request the arrangements and all results of the ``cards``.

    :param new: cards that are not in play.
    """
    if all_orders:
        yield from arrangements(cards, len(right))
    yield from near_misses(right, (*new, *cards[:6]))
    if exhaustive:
        yield from all_results([*cards, new[0]], len(right), sum(map(len, right)) + 1)


def _splits() -> list[Split]:
    splits = [*all_splits(4), *all_splits(3, lowest=0), *all_splits(2, lowest=9)]
    rng = Random(1)
    for size, count in _LARGER_DEALS.items():
        for _ in range(count):
            cards = rng.sample(range(1, rng.choice([size + 1, 1000])), size)
            cut = size // 2 if size > 6 else rng.randint(1, size - 1)
            splits.append(Split(Deck(cards[:cut]), Deck(cards[cut:])))
    return sorted(splits, key=lambda split: len(pool(split)))


def _combat_trials(function: Callable[[Split], Split]) -> list[AuditTrial]:
    trials = []
    for split in _splits():
        if function is play and not ends(split):
            continue
        right = position(function(split))
        cards = tuple(sorted(pool(split)))
        new = [cards[-1] + 1] if 0 in cards else [cards[-1] + 1, 0]
        counts_from_one = cards == tuple(range(1, len(cards) + 1))
        wrong = _wrong_piles(
            right,
            cards,
            new,
            exhaustive=counts_from_one and len(cards) <= 3,
            all_orders=len(cards) <= 4,
        )
        # A contract for a whole game replays it for each result, so offer few for a long one.
        if function is play and len(cards) > 6:
            wrong = islice(wrong, 0, None, 37)
        trials.append(AuditTrial((position(split),), right, wrong))
    return trials


def _score_trials() -> list[AuditTrial]:
    decks = [cards for size in range(4) for cards in permutations(CARD_VALUES[:4], size)]
    for size in 4, 5, 6, 10, 25, 50:
        decks.append(tuple(Random(size).sample(range(1, 2 * size), size)))
    trials = []
    for cards in decks:
        right = compute_score(Deck(cards))
        from_the_top = compute_score(Deck(cards[::-1]))
        wrong = [*range(100), *range(right - 50, right + 51), *range(-50, 0)]
        wrong += [2 * right, -right, sum(cards), from_the_top, 10**9]
        trials.append(AuditTrial((cards,), right, wrong))
    return trials


def _stack_trial(method: Function, arguments: tuple[Any, ...]) -> AuditTrial:
    """Return the trial of one call of a method. A tuple among the arguments stands for a stack."""
    values = [Stack(value) if isinstance(value, tuple) else value for value in arguments]
    result = method(*values)
    results = result if isinstance(result, tuple) else [result]
    operands = [value for value in values if isinstance(value, Stack)]
    right = tuple(tuple(map(str, stack)) for stack in [*results, *operands])
    cards = sum((value for value in arguments if isinstance(value, tuple)), ())
    new = [card for card in ("QD", "QC") if card not in cards] or [cards[0]]
    # A sum holds each card twice, so no arrangement of the cards comes near it.
    all_orders = len(cards) <= (0 if method is Stack.__add__ else 4)
    wrong = _wrong_piles(right, cards, new, exhaustive=len(cards) <= 2, all_orders=all_orders)
    return AuditTrial(arguments, right, wrong)


def _places_to_cut(cards: Cards) -> list[int]:
    return sorted({*range(len(cards) + 1)[:7], len(cards) // 2, len(cards)})


def _suit_trials() -> list[AuditTrial]:
    return [AuditTrial((number,), suit_of(number), list(Suit)) for number in range(1, 53)]


def _draw_trials() -> list[AuditTrial]:
    calls = [(cards, n) for cards in _STACKS for n in _places_to_cut(cards)]
    return [_stack_trial(Stack.draw, arguments) for arguments in calls]


def _deal_trials() -> list[AuditTrial]:
    stacks = [cards for size in (0, 2, 4, 6) for cards in colour_patterns(size)]
    return [_stack_trial(Stack.deal, (cards,)) for cards in [*stacks, _SHUFFLED]]


def _add_trials() -> list[AuditTrial]:
    calls = [(cards[:cut], cards[cut:]) for cards in _STACKS for cut in _places_to_cut(cards)]
    return [_stack_trial(Stack.__add__, arguments) for arguments in calls]


_GAMES_THAT_ARE_OVER = [(((), (1,)),), (((1,), ()),), (((), ()),)]
_ALL_SMALL_SPLITS = (
    "splits of 1..n: all results up to n = 3, all arrangements at n = 4;"
    " near misses on some of up to 50 cards"
)
_PLANS = [
    AuditPlan(
        play_a_round,
        partial(_combat_trials, play_a_round),
        forbidden=_GAMES_THAT_ARE_OVER,
        bound=_ALL_SMALL_SPLITS,
    ),
    AuditPlan(
        compute_score,
        _score_trials,
        forbidden=[],
        bound="47 decks of up to 50 cards: every score from -50 to 99,"
        " and within 50 of the right one",
    ),
    AuditPlan(
        play,
        partial(_combat_trials, play),
        forbidden=_GAMES_THAT_ARE_OVER,
        bound=_ALL_SMALL_SPLITS,
    ),
    AuditPlan(
        suit_of,
        _suit_trials,
        forbidden=[(0,), (53,), (-1,)],
        bound="all 52 numbers and all four suits",
    ),
    AuditPlan(
        Stack.draw,
        _draw_trials,
        forbidden=[((), 1), (("2C",), 2), (_MIXED, 7), (_SHUFFLED, 53), (("2C",), -1)],
        bound="a stack of each size: all results up to 2, all arrangements up to 4;"
        " near misses on 5, 6 and 52",
    ),
    AuditPlan(
        Stack.deal,
        _deal_trials,
        forbidden=[(("2C",),), (_MIXED[:3],), (_SHUFFLED[:51],)],
        bound="colour patterns: all results up to 2 cards, all arrangements of 4;"
        " near misses on 6 and 52",
    ),
    AuditPlan(
        Stack.__add__,
        _add_trials,
        forbidden=[
            (("2C",), ("2C",)),
            (_MIXED[:2], _MIXED[1:3]),
            (_MIXED[:3], _MIXED[3:] + _MIXED[1:2]),
        ],
        bound="a pair of each two sizes: all results up to 2 cards in all;"
        " near misses on up to 6 and 52",
    ),
]
#: The plans by name, in the order of a report.
PLANS = {plan.name: plan for plan in _PLANS}
