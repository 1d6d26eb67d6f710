"""A card, the stack with its red/black deal, and the suit of a number."""

from icontract import ensure, require

from crabcards import Card, Rank, Stack, Suit, suit_of
from crabcards.cards import words
from crabcards.cards.card import card_named
from crabcards.cards.stack import deal_pair
from crabcards.contracts import bare
from tests.evidence.proofs.laws import unfold
from tests.evidence.proofs.rules import BLACK, NAMES, RED, Names, is_stack, pile, piled
from tests.evidence.proofs.theorem import prove_theorem, what_each_card_tells
from tests.evidence.prover.classes import method_of
from tests.evidence.prover.language import (
    Proof,
    Run,
    after_turn,
    at_end,
    before_turn,
    definition,
    given,
    gives,
    invariant,
    lemma,
    variant,
)
from tests.evidence.prover.purity import only_reads

_PROPERTIES = Card.rank.fget, Card.suit.fget, Card.is_red.fget


def _faults_of_card(name, card):
    number, rank, suit, is_red = what_each_card_tells()[name]
    if type(card) is not Card or str.__str__(card) != name or hash(card) != hash(name):
        yield f"{name} gives {card!r}"
    for other in sorted(NAMES):
        if (card == other, other == card, card != other) != (name == other,) * 2 + (name != other,):
            yield f"{name} compares wrongly with {other}"
    if (type(card.rank), type(card.suit), type(card.is_red)) != (Rank, Suit, bool):
        yield f"{name} tells something of another type"
        return
    told = card.rank.value, card.rank.name, card.suit.value, card.suit.name, card.is_red
    if told != (number, rank.upper(), suit, suit.upper(), is_red):
        yield f"{name} tells {card.rank!r}, {card.suit!r} and is_red={card.is_red}"


def _faults_of_cards():
    """Try all 52 cards. A property has no other input, and only reads, so one call is all calls."""
    for function in _PROPERTIES:
        if not only_reads(bare(function)):
            yield f"{function.__qualname__} may do more than read"
    for name in vars(Card):
        if name != "__new__" and method_of(Card, name):
            yield f"Card has the method {name}, which could change what a string does"
    for name in sorted(NAMES):
        try:
            yield from _faults_of_card(name, Card(name))
            yield from _faults_of_card(name, Card(Card(name)))
            yield from _faults_of_card(name, card_named(name))
        except (AssertionError, LookupError) as error:
            yield f"{name} raises {error!r}"


WHAT_A_CARD_TELLS = Run(_faults_of_cards, covers=(Card, Card.__new__, *_PROPERTIES))


@definition(measure=lambda end: end)
def red_lead(cards: Names, end: int) -> int:
    """The red cards above ``end``, less the others."""
    return 0 if end < 1 else red_lead(cards, end - 1) + (1 if cards[end - 1] in RED else -1)


@lemma
@require(lambda card: card in NAMES)
@ensure(lambda card: (card in BLACK) == (card not in RED))
def is_red_or_black(card: str):
    """Z3 tries all 52 cards, which is quicker here than among the facts of a loop."""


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
    gives(lambda cards, colour, result: result == pile(cards, colour), "The pile"),
    unproved=["The pairs of that colour, joined in reverse"],
)
Proof(
    words.red_surplus,
    invariant(lambda cards, surplus, turn: surplus == red_lead(cards, turn), "The surplus so far"),
    gives(lambda cards, result: result == red_lead(cards, len(cards)), "The surplus"),
    unproved=["Twice the red cards, less all cards"],
)


def _of_one_pair(pair):
    unfold(piled(pair, RED, 0))
    unfold(piled(pair, BLACK, 0))


Proof(
    deal_pair,
    given(lambda pair: pair[0] in NAMES and pair[1] in NAMES, "Two cards"),
    at_end(_of_one_pair),
)
prove_theorem(
    Stack.__init__,
    given(lambda cards: is_stack(cards), "Distinct cards"),
    covers=(Stack,),
)
prove_theorem(Stack.__len__, A_STACK)
Proof(Stack.__iter__, A_STACK)
prove_theorem(Stack.__eq__, A_STACK)
prove_theorem(Stack.__getitem__, A_STACK)
prove_theorem(
    Stack.draw,
    A_STACK,
    given(lambda self, n: 0 <= n <= min(52, len(self._cards)), "So many"),
)
prove_theorem(
    Stack.__add__,
    given(lambda self, other: is_stack(self._cards + other._cards), "Two stacks"),
)


def _one_more_pair(self, turn):
    cards, end = self._cards, 2 * turn
    assert cards[end - 2 : end] == (cards[end - 2], cards[end - 1])
    assert cards[:end] == cards[: end - 2] + cards[end - 2 : end]
    unfold(red_lead(cards, end - 1))
    assert cards[end - 2] in NAMES and cards[end - 1] in NAMES
    is_red_or_black(cards[end - 2])
    is_red_or_black(cards[end - 1])


prove_theorem(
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
    loop_changes=(),
)
prove_theorem(suit_of, given(lambda number: 1 <= number <= 52, "From 1 to 52"))
