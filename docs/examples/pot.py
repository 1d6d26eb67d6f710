from icontract import ensure, require


class Pot:
    def __init__(self) -> None:
        self.bets: list[int] = []
        self.total = 0

    @require(lambda chips: chips > 0)
    def add(self, chips: int) -> None:
        self.bets.append(chips)
        self.total += chips

    @require(lambda self: len(self.bets) > 0)
    @ensure(lambda self: self.total == sum(self.bets))
    def undo(self) -> None:
        self.bets.pop()
        self.total -= 1
