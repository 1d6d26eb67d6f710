"""The stack with its red/black deal, and the suit of a number."""

from crabcards import Stack, suit_of
from crabcards.cards import words
from crabcards.cards.names import BLACK, KNOWN, RED
from crabcards.cards.stack import deal_pair
from tests.evidence.prover.language import (
    Proof,
    after_turn,
    at_end,
    before_turn,
    definition,
    given,
    gives,
    invariant,
    variant,
)

Names = tuple[str, ...]


def is_stack(cards):
    return all(cards.count(card) == 1 and card in KNOWN for card in cards)


@definition(measure=lambda end: end)
def piled(cards: Names, colour: frozenset[str], end: int) -> Names:
    """The pile of one colour, once the cards above ``end`` are dealt."""
    pair = cards[end - 2], cards[end - 1]
    on_top = cards[end - 2 : end] if pair[0] in colour and pair[1] in colour else cards[:0]
    return cards[:0] if end < 2 else on_top + piled(cards, colour, end - 2)


@definition(measure=lambda end: end)
def red_lead(cards: Names, end: int) -> int:
    """The red cards above ``end``, less the others."""
    return 0 if end < 1 else red_lead(cards, end - 1) + (1 if cards[end - 1] in RED else -1)


IN_PAIRS = given(lambda cards: len(cards) % 2 == 0, "An even number of cards")
A_STACK = given(lambda self: is_stack(self._cards), "A stack")

Proof(words.pairs, IN_PAIRS)
Proof(
    words.pile,
    IN_PAIRS,
    invariant(lambda cards, left: 0 <= left <= len(cards) and left % 2 == 0, "Pairs are left"),
    invariant(
        lambda cards, colour, found, left: (
            found + piled(cards, colour, left) == piled(cards, colour, len(cards))
        ),
        "What is found lies on top of what the other cards give",
    ),
    variant(lambda left: left),
    gives(lambda cards, colour, result: result == piled(cards, colour, len(cards)), "The pile"),
    leaves=["The pairs of that colour, joined in reverse"],
)
Proof(
    words.red_surplus,
    invariant(lambda cards, surplus, turn: surplus == red_lead(cards, turn), "The surplus so far"),
    gives(lambda cards, result: result == red_lead(cards, len(cards)), "The surplus"),
    leaves=["Twice the red cards, less all cards"],
)


def _of_one_pair(pair):
    piled(pair, RED, 0), piled(pair, BLACK, 0)


Proof(
    deal_pair,
    given(lambda pair: pair[0] in KNOWN and pair[1] in KNOWN, "Two cards"),
    at_end(_of_one_pair),
)
Proof(
    Stack.__init__,
    given(lambda cards: is_stack(cards), "Distinct cards"),
    takes={"cards": Names | list[str]},
    covers=(Stack,),
)
Proof(Stack.__len__, A_STACK)
Proof(Stack.__iter__, A_STACK)
Proof(Stack.draw, A_STACK, given(lambda self, n: 0 <= n <= min(52, len(self._cards)), "So many"))
Proof(Stack.__add__, given(lambda self, other: is_stack(self._cards + other._cards), "Two stacks"))


def _one_more_pair(self, turn):
    cards, end = self._cards, 2 * turn
    assert cards[end - 2 : end] == (cards[end - 2], cards[end - 1])
    assert cards[:end] == cards[: end - 2] + cards[end - 2 : end]
    red_lead(cards, end - 1)


Proof(
    Stack.deal,
    A_STACK,
    given(lambda self: len(self._cards) % 2 == 0, "An even number of cards"),
    invariant(
        lambda self, piles, turn: (
            piles == (piled(self._cards, RED, 2 * turn), piled(self._cards, BLACK, 2 * turn))
        ),
        "The piles are those of the cards dealt so far",
    ),
    invariant(
        lambda self, piles, turn: len(piles[0]) - len(piles[1]) == red_lead(self._cards, 2 * turn),
        "The red/black law",
    ),
    invariant(
        lambda self, piles, turn: all(
            pile.count(card) <= self._cards[: 2 * turn].count(card)
            for pile in piles
            for card in pile
        ),
        "The piles hold only cards that were dealt",
    ),
    before_turn(lambda self, turn: (self._cards[2 * turn], self._cards[2 * turn + 1])),
    after_turn(_one_more_pair),
)
Proof(suit_of, given(lambda number: 1 <= number <= 52, "From 1 to 52"))
