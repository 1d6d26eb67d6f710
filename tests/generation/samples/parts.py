"""Classes that other samples import."""

from icontract import require


class Percent:
    @require(lambda number: 0 <= number <= 100)
    def __init__(self, number: int) -> None:
        self.number = number


class Printer:
    """It has no contract and is in another module, so none of its methods is called."""

    def __init__(self) -> None:
        self.pages = 0

    def print_page(self) -> None:
        self.pages += 1
