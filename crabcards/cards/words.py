"""The words that the contracts of stacks and suits are written in."""

from collections import Counter
from collections.abc import Iterator, Set
from copy import copy
from math import exp, lgamma, log
from random import Random

from crabcards.cards.names import RANKS, RED, SUITS

Cards = tuple[str, ...]


def pairs(cards: Cards) -> Iterator[tuple[str, str]]:
    """Give the cards two by two, from the top."""
    return zip(cards[::2], cards[1::2], strict=True)


def pile(cards: Cards, colour: Set[str]) -> Cards:
    """Give the pairs that are wholly of one colour, with the last pair on top."""
    tops = [top for top in range(0, len(cards), 2) if set(cards[top : top + 2]) <= colour]
    return tuple(card for top in reversed(tops) for card in cards[top : top + 2])


def red_surplus(cards: Cards) -> int:
    """Give the number of red cards minus the number of black cards."""
    return sum(1 if card in RED else -1 for card in cards)


def spellings(card: str) -> set[str]:
    """Give every way to write ``card``, in lower case."""
    ranks = card[:-1].lower(), *RANKS[card[:-1]]
    suits = card[-1].lower(), *SUITS[card[-1]]
    short = {rank + suit for rank in ranks for suit in suits if len(suit) == 1}
    return short | {f"{rank} of {suit}" for rank in ranks for suit in suits}


def twin(rng: Random | None) -> Random | None:
    """Copy a plain ``Random``. The draws of any other source cannot be foretold."""
    return copy(rng) if type(rng) is Random else None


def shuffle_by(rng: Random, cards: Cards) -> Cards:
    """Give ``cards`` in the order that ``rng.shuffle`` gives to their positions."""
    order = list(range(len(cards)))
    rng.shuffle(order)
    return tuple(cards[index] for index in order)


def quarter_counts(rng: Random, deals: int) -> list[int]:
    """Count how many of ``deals`` draws from 1..52 fall in each quarter of that range."""
    quarters = Counter((rng.randint(1, 52) - 1) // 13 for _ in range(deals))
    return [quarters[quarter] for quarter in range(4)]


def chi_square_tail(statistic: float) -> float:
    """Give P(X > ``statistic``) for 3 degrees of freedom, by the incomplete gamma series."""
    if statistic == 0:
        return 1.0
    half = min(statistic, 100) / 2  # The tail beyond 100 is under 1e-20.
    return 1 - sum(exp((k + 1.5) * log(half) - half - lgamma(k + 2.5)) for k in range(150))
