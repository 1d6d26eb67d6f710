from icontract import ensure, invariant, require, snapshot


@invariant(lambda self: len(set(self.cards)) == len(self.cards), "Unique cards")
class Stack:
    def __init__(self, cards):
        self.cards = list(cards)

    @snapshot(lambda self: self.cards[:], name="cards")
    @ensure(lambda self, result, OLD: result.cards + self.cards == OLD.cards, "From the top")
    @ensure(lambda n, result: len(result.cards) == n, "Draws n cards")
    @require(lambda self, n: 0 <= n <= len(self.cards), "As many cards as there are, at most")
    def draw(self, n): ...
