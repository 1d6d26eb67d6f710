"""What the checker tries on each specified name. The inputs are here; the rules are not."""

from collections.abc import Callable, Iterator
from itertools import chain, permutations, product
from typing import NamedTuple

from hypothesis import strategies as st

from crabcards import Deck, Split, format_split
from crabcards.checker.python import calls, stack_cases
from crabcards.checker.python.calls import Case, single
from crabcards.combat.engine import finish
from crabcards.combat.games import MAX_ROUNDS, start_engine
from crabcards.combat.words import filled, pool
from crabcards.generation.small_splits import all_splits
from crabcards.generation.strategies import decks, splits

# The clauses of our own that a specified function is not held to.
EXTRAS = {"Leaves other types to Python"}


class Plan(NamedTuple):
    """The cases for one name: all small ones, smallest first, and then generated ones."""

    small: Callable[[], list[Case]]
    generated: st.SearchStrategy[Case] | None = None
    examples: int = 40


def ends(split: Split) -> bool:
    """Tell whether Crab Combat on ``split`` ever ends."""
    return not finish(start_engine(split, False, MAX_ROUNDS)).period


def _small_decks() -> list[Deck]:
    return [Deck(cards) for size in range(4) for cards in permutations([1, 2, 0, 10], size)]


def _small_splits() -> list[Split]:
    # 9 and 10 are the lowest cards that compare differently as text.
    every = chain(all_splits(5), all_splits(4, lowest=0), all_splits(4, lowest=9))
    return sorted(every, key=lambda split: len(pool(split)))


def _deck_cases(deck: Deck) -> Iterator[Case]:
    cards = list(deck.cards)
    yield single(calls.NEW_DECK, cards)
    yield single(calls.DECK_CARDS, deck)
    yield single(calls.DECK_LEN, deck)
    for index in [0, len(cards) // 2, -1] if cards else []:
        yield single(calls.DECK_ITEM, deck, index)
    for part in slice(1, None), slice(0, 2), slice(None, -1), slice(None, None, -1):
        yield single(calls.DECK_SLICE, deck, part)
    for cut in sorted({0, len(cards) // 2, len(cards)}):
        yield single(calls.DECK_ADD, deck[:cut], deck[cut:])
    for other in cards, cards[::-1], cards[:-1]:
        yield single(calls.DECK_EQUALS, deck, Deck(other))
        yield single(calls.DECK_EQUALS, deck, other)
    yield single(calls.DECK_EQUALS, deck, None)


def _decks() -> list[Case]:
    return [
        # The constructor comes first, or its faults would be laid on the methods that use it.
        *(single(calls.NEW_DECK, list(deck)) for deck in _small_decks()),
        *chain.from_iterable(map(_deck_cases, _small_decks())),
        single(calls.NEW_DECK, [1, 1]),
        single(calls.NEW_DECK, [-1]),
        single(calls.DECK_ADD, Deck([1]), Deck([1])),
    ]


def _new_splits() -> list[Case]:
    pairs = product([Deck([]), Deck([1]), Deck([0]), Deck([2, 10]), Deck([10, 1])], repeat=2)
    return [single(calls.NEW_SPLIT, *pair) for pair in pairs]


def _games(operation: calls.Operation, examples: int, wanted: Callable[[Split], bool]) -> Plan:
    over = [Split(Deck([]), Deck([1])), Split(Deck([1]), Deck([]))]
    return Plan(
        lambda: [single(operation, split) for split in [*filter(wanted, _small_splits()), *over]],
        (splits() | splits(min_size=50)).filter(wanted).map(lambda split: single(operation, split)),
        examples,
    )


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
    return [single(calls.PARSE_LINES, lines) for lines in texts + refused]


@st.composite
def input_lines(draw: st.DrawFn) -> list[str]:
    """Generate lines for ``parse_lines``, with blank ones anywhere below the first."""
    lines = filled(format_split(draw(splits())).splitlines())
    for place in draw(st.lists(st.integers(1, len(lines)), max_size=3)):
        lines.insert(place, "")
    return lines


PLANS = {
    "Deck": Plan(_decks, decks().flatmap(lambda deck: st.sampled_from(list(_deck_cases(deck))))),
    "Split": Plan(
        _new_splits,
        splits(allow_empty=True).map(
            lambda split: single(calls.NEW_SPLIT, split.deck1, split.deck2)
        ),
    ),
    "play_a_round": _games(calls.PLAY_A_ROUND, 60, lambda split: True),
    "play": _games(calls.PLAY, 25, ends),
    "compute_score": Plan(
        lambda: [single(calls.COMPUTE_SCORE, deck) for deck in _small_decks()],
        (decks() | decks(min_size=50)).map(lambda deck: single(calls.COMPUTE_SCORE, deck)),
    ),
    "parse_lines": Plan(_lines, input_lines().map(lambda lines: single(calls.PARSE_LINES, lines))),
    "Stack": Plan(stack_cases.small, stack_cases.generated(), 60),
    "suit_of": Plan(lambda: [single(calls.SUIT_OF, number) for number in [*range(1, 53), 0, 53]]),
}
