"""What an audit tries: valid inputs with their wrong results, and forbidden inputs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, permutations, product
from random import Random
from typing import Any

from icontract import ensure, invariant, require

from crabcards import Deck, Split, Stack, Suit, compute_score, play, play_a_round, suit_of
from crabcards.cards.names import CARDS
from crabcards.checker.python.cases import ends
from crabcards.checker.python.rivals import Heaps, arrangements, layouts, near_misses
from crabcards.combat.words import position
from crabcards.contracts import WHEN_BUILT, Function
from crabcards.generation.small_splits import all_splits

_RED, _BLACK = ["2D", "10H", "AD", "3H", "10D", "KH"], ["2C", "10S", "AC", "3S", "10C", "KS"]
_SHUFFLED = tuple(Random(1).sample(CARDS, len(CARDS)))

#: The arguments of a call, how it rightly ends, and other ways to end, the likelier first.
Trial = tuple[tuple[Any, ...], Any, Iterable[Any]]


@invariant(
    lambda self: self.source.count("{}") == len(self.takes),
    "A place for each argument",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Subject:
    """One function that can be audited.

    An ending is the result, or for a stack the heaps of the result and then of each operand.
    """

    ours: Function
    source: str
    takes: tuple[type, ...]
    gives: Any
    trials: Callable[[], Iterable[Trial]]
    forbidden: list[tuple[Any, ...]]
    bound: str


@require(lambda cards: len(set(cards)) == len(cards), "Distinct cards", enabled=True)
def _rivals(
    right: Heaps, cards: tuple[Any, ...], new: list[Any], every_to: int, arranged_to: int
) -> Iterator[Heaps]:
    """Yield the near misses, and on small inputs every other result as well."""
    if len(cards) <= arranged_to:
        yield from arrangements(cards, len(right))
    yield from near_misses(right, [*new, *cards[:6]])
    if len(cards) <= every_to:
        yield from layouts([*cards, new[0]], len(right), sum(map(len, right)) + 1)


@require(lambda game: game in (play, play_a_round), "A function from split to split", enabled=True)
def _combat(game: Callable[[Split], Split]) -> Iterator[Trial]:
    rng = Random(1)
    small = [*all_splits(4), *all_splits(3, lowest=0), *all_splits(2, lowest=9)]
    larger = [
        Split(Deck(cards[:cut]), Deck(cards[cut:]))
        for size, count in [(3, 6), (5, 24), (6, 12), (10, 4), (50, 2)]
        for cards in (
            rng.sample(range(1, rng.choice([size + 1, 1000])), size) for _ in range(count)
        )
        for cut in [size // 2 if size > 6 else rng.randint(1, size - 1)]
    ]
    for split in sorted(small + larger, key=lambda each: len(each.deck1.cards + each.deck2.cards)):
        if game is play_a_round or ends(split):
            right, cards = position(game(split)), tuple(sorted(sum(position(split), ())))
            new = [max(cards) + 1, *{0} - set(cards)]
            consecutive = cards == tuple(range(1, len(cards) + 1))
            rivals = _rivals(right, cards, new, 3 * consecutive, 4)
            # A contract for a whole game replays it for each result, so offer few for a long one.
            few = game is play and len(cards) > 6
            yield (position(split),), right, islice(rivals, 0, None, 37 if few else 1)


@ensure(lambda result: len(result) > 40, "All small decks")
def _scores() -> list[Trial]:
    decks = [cards for size in range(4) for cards in permutations([1, 2, 0, 10], size)]
    decks += [
        tuple(Random(size).sample(range(1, 2 * size), size)) for size in (4, 5, 6, 10, 25, 50)
    ]
    scores = [compute_score(Deck(cards)) for cards in decks]
    return [
        (
            (cards,),
            right,
            [
                *range(100),
                *range(right - 50, right + 51),
                *range(-50, 0),
                2 * right,
                -right,
                sum(cards),
                compute_score(Deck(cards[::-1])),
                10**9,
            ],
        )
        for cards, right in zip(decks, scores, strict=True)
    ]


@ensure(
    lambda arguments, result: result[0] == arguments and len(result[1]) >= 2, "Result and operands"
)
def _stack_trial(arguments: tuple[Any, ...], method: Function, arranged_to: int) -> Trial:
    operands = [Stack(each) if isinstance(each, tuple) else each for each in arguments]
    result = method(*operands)
    stacks = [
        *(result if isinstance(result, tuple) else [result]),
        *(each for each in operands if isinstance(each, Stack)),
    ]
    right, cards = (
        tuple(map(tuple, stacks)),
        sum((each for each in arguments if isinstance(each, tuple)), ()),
    )
    new = [card for card in ("QD", "QC") if card not in cards] or list(cards[:1])
    return arguments, right, _rivals(right, cards, new, 2, arranged_to)


@ensure(lambda size, result: len(result) == 2**size, "Every pattern")
def _patterns(size: int) -> list[tuple[str, ...]]:
    return [
        tuple(colour[place] for place, colour in enumerate(each))
        for each in product([_RED, _BLACK], repeat=size)
    ]


_MIXED = "2C", "10H", "AD", "3S", "KS", "7H"
_NEAR = "; near misses on "
_SPLITS = "splits of 1..n: all results up to n = 3, all arrangements at n = 4" + _NEAR
SUBJECTS = {
    "play_a_round": Subject(
        play_a_round,
        "play_a_round({})",
        (Split,),
        Split,
        lambda: _combat(play_a_round),
        [(((), (1,)),), (((1,), ()),), (((), ()),)],
        _SPLITS + "some of up to 50 cards",
    ),
    "compute_score": Subject(
        compute_score,
        "compute_score({})",
        (Deck,),
        int,
        _scores,
        [],
        "47 decks of up to 50 cards: every score from -50 to 99, and within 50 of the right one",
    ),
    "play": Subject(
        play,
        "play({})",
        (Split,),
        Split,
        lambda: _combat(play),
        [(((), (1,)),), (((1,), ()),), (((), ()),)],
        _SPLITS + "some of up to 50 cards",
    ),
    "suit_of": Subject(
        suit_of,
        "suit_of({})",
        (int,),
        Suit,
        lambda: [((n,), suit_of(n), list(Suit)) for n in range(1, 53)],
        [(0,), (53,), (-1,)],
        "all 52 numbers and all four suits",
    ),
    "Stack.draw": Subject(
        Stack.draw,
        "{}.draw({})",
        (Stack, int),
        Stack,
        lambda: [
            _stack_trial((cards, n), Stack.draw, 4)
            for cards in [*(_MIXED[:size] for size in range(7)), _SHUFFLED]
            for n in sorted({*range(len(cards) + 1)[:7], len(cards) // 2, len(cards)})
        ],
        [((), 1), (("2C",), 2), (_MIXED, 7), (_SHUFFLED, 53), (("2C",), -1)],
        f"a stack of each size: all results up to 2, all arrangements up to 4{_NEAR}5, 6 and 52",
    ),
    "Stack.deal": Subject(
        Stack.deal,
        "{}.deal()",
        (Stack,),
        (Stack, Stack),
        lambda: [
            _stack_trial((cards,), Stack.deal, 4)
            for cards in chain(*map(_patterns, (0, 2, 4, 6)), [_SHUFFLED])
        ],
        [(("2C",),), (_MIXED[:3],), (_SHUFFLED[:51],)],
        f"colour patterns: all results up to 2 cards, all arrangements of 4{_NEAR}6 and 52",
    ),
    "Stack.__add__": Subject(
        Stack.__add__,
        "{} + {}",
        (Stack, Stack),
        Stack,
        lambda: [
            _stack_trial((cards[:cut], cards[cut:]), Stack.__add__, 0)
            for cards in [*(_MIXED[:size] for size in range(7)), _SHUFFLED]
            for cut in sorted({*range(len(cards) + 1)[:7], len(cards) // 2, len(cards)})
        ],
        [(("2C",), ("2C",)), (_MIXED[:2], _MIXED[1:3]), (_MIXED[:3], _MIXED[3:] + _MIXED[1:2])],
        f"a pair of each two sizes: all results up to 2 cards in all{_NEAR}up to 6 and 52",
    ),
}
