"""The words that the contracts of Combat are written in.

They work on ``Deck.cards``, a plain tuple, so that checking one contract sets off no others.
"""

import re
from collections import deque
from collections.abc import Iterator

from crabcards.combat.deck import Split

Cards = tuple[int, ...]


def position(split: Split) -> tuple[Cards, Cards]:
    """Give the cards of both players."""
    return split.deck1.cards, split.deck2.cards


def sizes(split: Split) -> tuple[int, int]:
    """Give the number of cards of both players."""
    return len(split.deck1.cards), len(split.deck2.cards)


def gains(old: Split, new: Split) -> tuple[int, int]:
    """Give the change in the number of cards of both players."""
    return sizes(new)[0] - sizes(old)[0], sizes(new)[1] - sizes(old)[1]


def pool(split: Split) -> set[int]:
    """Give the set of all cards in play."""
    return set(split.deck1.cards) | set(split.deck2.cards)


def hand(split: Split, player: int) -> Cards:
    """Give the cards of ``player``, who is 1 or 2."""
    return {1: split.deck1.cards, 2: split.deck2.cards}[player]


def top(split: Split, player: int) -> int:
    """Give the card that ``player`` plays next."""
    return hand(split, player)[0]


def opponent(player: int) -> int:
    """Give the other player."""
    return {1: 2, 2: 1}[player]


def holder(split: Split, card: int) -> int:
    """Give the player who has ``card``."""
    return 1 if card in split.deck1.cards else 2


def higher(split: Split) -> int:
    """Give the player whose top card is higher."""
    return 1 if top(split, 1) > top(split, 2) else 2


def trick(split: Split, winner: int) -> tuple[int, int]:
    """Give the two top cards, that of ``winner`` first."""
    return top(split, winner), top(split, opponent(winner))


def can_recurse(split: Split) -> bool:
    """Tell whether each player has at least as many cards under the top card as its value."""
    return all(top(split, player) < len(hand(split, player)) for player in (1, 2))


def _replay(split: Split) -> Iterator[tuple[deque[int], deque[int]]]:
    """Yield the same two queues at each position of a classic game, the first included."""
    one, two = queues = deque(split.deck1.cards), deque(split.deck2.cards)
    yield queues
    while one and two:
        high, low = (one, two) if one[0] > two[0] else (two, one)
        high.rotate(-1)
        high.append(low.popleft())
        yield queues


def after(split: Split, rounds: int) -> tuple[Cards, Cards] | None:
    """Give the position after ``rounds`` classic rounds, or None if the game is over sooner."""
    for played, (one, two) in enumerate(_replay(split)):
        if played == rounds:
            return tuple(one), tuple(two)
    return None


def first_return(split: Split, within: int) -> int | None:
    """Count the classic rounds until ``split`` is back, or give None if not ``within`` so many."""
    start = deque(split.deck1.cards), deque(split.deck2.cards)
    for played, queues in zip(range(within + 1), _replay(split), strict=False):
        if played and queues == start:
            return played
    return None


def filled(lines: list[str]) -> list[str]:
    """Give the lines that are not blank."""
    return [line for line in lines if line]


def numbers_under(text: str, player: int) -> Cards:
    """Give every number between the last heading of ``player`` and the next heading."""
    lines = text.lstrip("\ufeff").replace("\r", "\n")
    _, *parts = re.split(r"(?im)^[^\S\n]*player[^\S\n]*([0-9]+)", lines)
    section = dict(zip(parts[::2], parts[1::2], strict=True))[str(player)]
    return tuple(map(int, re.findall("[0-9]+", section)))
