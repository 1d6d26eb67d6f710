"""The fixed cases for each specified name, smallest first. The rules are not in here."""

from collections.abc import Callable, Iterator
from itertools import chain, permutations, product

from icontract import ensure, require

from crabcards import Deck, Split
from crabcards.checker.chosen import chosen
from crabcards.checker.python import stack_cases
from crabcards.checker.python.calls import Case, Operation, Written, single
from crabcards.checker.python.rivals import telling_places
from crabcards.combat import engine
from crabcards.combat.games import MAX_ROUNDS
from crabcards.combat.meter import Meter
from crabcards.combat.words import pool, position
from crabcards.generation.small_splits import all_splits

_CARDS = [1, 2, 0, 10, 7, 1000]
_OVER = [Split(Deck([]), Deck([1])), Split(Deck([1]), Deck([]))]


@ensure(lambda split, result: result or len(pool(split)) >= 5, "No deal of fewer cards is endless")
def ends(split: Split) -> bool:
    """Tell whether Crab Combat on ``split`` ever ends."""
    return not engine.finish(position(split), False, Meter(MAX_ROUNDS))[2]


@ensure(lambda result: list(map(len, result)) == sorted(map(len, result)), "Smallest first")
def _small_decks() -> list[Deck]:
    return [Deck(cards) for size in range(4) for cards in permutations(_CARDS[:4], size)]


@ensure(lambda result: len(pool(result[0])) == 2, "Smallest first")
def _small_splits() -> list[Split]:
    # 9 and 10 are the lowest cards that compare differently as text.
    every = chain(
        all_splits(5), all_splits(4, lowest=0), all_splits(4, lowest=9), all_splits(3, lowest=1000)
    )
    return sorted(every, key=lambda split: len(pool(split)))


@require(lambda deck: isinstance(deck, Deck), "A deck", enabled=True)
def deck_cases(deck: Deck) -> Iterator[Case]:
    """Yield calls of each method, on a deck of any size."""
    cards, size = list(deck.cards), len(deck)
    places = telling_places(size)
    yield single(Operation.NEW_DECK, cards)
    for operation in Operation.DECK_CARDS, Operation.DECK_ITER, Operation.DECK_LEN:
        yield single(operation, deck)
    for index in [*places, *(place - size for place in reversed(places))]:
        yield single(Operation.DECK_ITEM, deck, index)
    for start, stop in product([None, 0, 1, 2, -1, -2], [None, 0, 1, 2, -1, size + 1]):
        yield single(Operation.DECK_SLICE, deck, slice(start, stop))
    for step in -1, 2:
        yield single(Operation.DECK_SLICE, deck, slice(None, None, step))
    for cut in [*places, size]:
        yield single(Operation.DECK_ADD, deck[:cut], deck[cut:])
    unused = max(cards, default=0) + 1
    changed = [[*cards[:at], unused, *cards[at + 1 :]] for at in places]
    swapped = [
        [*cards[: at - 1], cards[at], cards[at - 1], *cards[at + 1 :]] for at in places if at
    ]
    for other in cards, cards[::-1], cards[:-1], cards[1:], [*cards, unused], *changed, *swapped:
        yield single(Operation.DECK_EQUALS, deck, Deck(other))
        yield single(Operation.DECK_EQUALS, Deck(other), deck)
        yield single(Operation.DECK_EQUALS, deck, other)
    yield single(Operation.DECK_EQUALS, deck, None)


@ensure(lambda result: result[0][0].operation is Operation.NEW_DECK, "The constructor first")
def _decks() -> list[Case]:
    # Python shares small integers, and equal literals. These are equal, and other objects.
    computed = Written("Deck(list(range(5000, 5002)))", Deck([5000, 5001]))
    return [
        # Or else its faults would be laid on the methods that use it.
        *(single(Operation.NEW_DECK, list(deck)) for deck in _small_decks()),
        *(case for size in range(len(_CARDS) + 1) for case in deck_cases(Deck(_CARDS[:size]))),
        single(Operation.DECK_EQUALS, computed, Deck([5000, 5001])),
        single(Operation.DECK_EQUALS, computed, [5000, 5001]),
        single(Operation.NEW_DECK, [1, 1]),
        single(Operation.NEW_DECK, [-1]),
        single(Operation.DECK_ADD, Deck([1]), Deck([1])),
    ]


@ensure(lambda result: any(case[0].refused for case in result), "Some overlap")
def _new_splits() -> list[Case]:
    pairs = product([Deck([]), Deck([1]), Deck([0]), Deck([2, 10]), Deck([10, 1])], repeat=2)
    return [single(Operation.NEW_SPLIT, *pair) for pair in pairs]


@ensure(lambda result: len(pool(result[-1][0].arguments[0])) > 50, "Up to a very long game")
def _games() -> list[Case]:
    hard = [Split(*map(Deck, deal)) for deal in chosen("returning") + chosen("long")]
    return [
        single(Operation.PLAY, each) for each in [*filter(ends, _small_splits()), *_OVER, *hard]
    ]


@ensure(lambda result: [case[0].refused for case in result].count(True) == 4, "Four are forbidden")
def _lines() -> list[Case]:
    rests = (
        rest for size in (3, 4) for rest in product(["1", "Player 2:", "", "10", "0"], repeat=size)
    )
    texts = [["Player 1:", *rest] for rest in rests if rest.count("Player 2:") == 1]
    refused = [
        ["Player 1:", "1", "Player 2:"],
        ["", "Player 1:", "1", "Player 2:", "2"],
        ["Player 1:", "1", "2", "3"],
        ["Player 1:", "-1", "Player 2:", "2"],
    ]
    return [single(Operation.PARSE_LINES, lines) for lines in texts + refused]


#: The names that can be checked, in the order in which they are.
FIXED: dict[str, Callable[[], list[Case]]] = {
    "Deck": _decks,
    "Split": _new_splits,
    "play_a_round": lambda: [
        single(Operation.PLAY_A_ROUND, each) for each in [*_small_splits(), *_OVER]
    ],
    "play": _games,
    "compute_score": lambda: [single(Operation.COMPUTE_SCORE, deck) for deck in _small_decks()],
    "parse_lines": _lines,
    "Stack": stack_cases.fixed,
    "suit_of": lambda: [single(Operation.SUIT_OF, number) for number in [*range(1, 53), 0, 53]],
}
