"""Complete contracts for all seven functions, as a learner would write them. No body matters."""

from icontract import ensure, invariant, require, snapshot

from crabcards import Deck, Split


def after_a_round(one, two):
    if one[0] > two[0]:
        return [*one[1:], one[0], two[0]], list(two[1:])
    return list(one[1:]), [*two[1:], two[0], one[0]]


def at_the_end(one, two):
    while one and two:
        one, two = after_a_round(one, two)
    return one, two


@require(lambda split: len(split.deck1) > 0 and len(split.deck2) > 0, "Not over")
@ensure(
    lambda split, result: {*result.deck1, *result.deck2} == {*split.deck1, *split.deck2}, "Same"
)
@ensure(lambda split, result: result.deck1 == after_a_round(split.deck1, split.deck2)[0], "Deck 1")
@ensure(lambda split, result: result.deck2 == after_a_round(split.deck1, split.deck2)[1], "Deck 2")
def play_a_round(split: Split) -> Split: ...


@require(lambda split: split.deck1 and split.deck2)
@ensure(
    lambda split, result: (
        (list(result.deck1), list(result.deck2)) == at_the_end(list(split.deck1), list(split.deck2))
    )
)
def play(split: Split) -> Split: ...


@ensure(lambda deck, result: result == sum((len(deck) - at) * card for at, card in enumerate(deck)))
def compute_score(deck: Deck) -> int: ...


@require(lambda n: 1 <= n <= 52)
@ensure(lambda n, result: result == ["Clubs", "Diamonds", "Hearts", "Spades"][(n - 1) // 13])
def suit_of(n: int) -> str: ...


def pile(cards, suits):
    pairs = [cards[top : top + 2] for top in range(0, len(cards), 2)]
    return [card for pair in pairs[::-1] if all(c[-1] in suits for c in pair) for card in pair]


@invariant(lambda self: len(set(self.cards)) == len(self.cards), "Unique")
class Stack:
    def __init__(self, cards):
        self.cards = list(cards)

    def __len__(self):
        return len(self.cards)

    @require(lambda self, n: 0 <= n <= len(self), "Enough")
    @snapshot(lambda self: self.cards[:], name="cards")
    @ensure(lambda n, result, OLD: result.cards == OLD.cards[:n], "Drawn")
    @ensure(lambda self, n, OLD: self.cards == OLD.cards[n:], "Left")
    def draw(self, n): ...

    @require(lambda self: len(self) % 2 == 0, "Even")
    @snapshot(lambda self: self.cards[:], name="cards")
    @ensure(lambda self: len(self) == 0, "Empty")
    @ensure(lambda result, OLD: result[0].cards == pile(OLD.cards, "DH"), "Red")
    @ensure(lambda result, OLD: result[1].cards == pile(OLD.cards, "CS"), "Black")
    def deal(self): ...

    @require(lambda self, other: set(self.cards).isdisjoint(other.cards), "Apart")
    @snapshot(lambda self, other: (self.cards[:], other.cards[:]), name="both")
    @ensure(lambda result, OLD: result.cards == OLD.both[0] + OLD.both[1], "Joined")
    @ensure(lambda self, other, OLD: (self.cards, other.cards) == OLD.both, "Unchanged")
    def __add__(self, other): ...
