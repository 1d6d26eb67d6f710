"""The fast engine. It works on plain lists and shares no rule code with the reference.

Its shortcuts rest on these facts about a game of n distinct, non-negative cards:

1. A round starts a sub-game only if the cards played add up to at most n - 2, since that is
   all that the players have left between them.
2. The highest card is at least n - 1, so by (1) it starts no sub-game. It wins each round that
   it is played in and never changes hands.
3. Player 1 wins any game in which they hold the highest card: by (2) they never run out, and a
   repetition is their win too. That is why the same is false for player 2.
4. Each round takes a card off both decks, so a game that goes on for ever plays the highest
   card for ever. Comparing positions only after those rounds misses no cycle.
5. A position fixes all that follows. So a game that repeats once cycles for ever, and it is
   player 1's however late the repetition is noticed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice

# Played cards are dropped from the lists after this many rounds, which bounds their length.
BATCH = 4096

_watcher: ContextVar[Callable[[int], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watched(watcher: Callable[[int], None]) -> Iterator[None]:
    """Have the games inside tell ``watcher`` the rounds executed so far, after every batch."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


class Meter:
    """Counts the rounds that are executed, in all games."""

    def __init__(self, limit: int, error: Callable[[int], Exception]) -> None:
        self.limit, self.error, self.watcher = limit, error, _watcher.get()
        self.rounds = 0

    def add(self, rounds: int) -> None:
        """Count a batch, and raise the error if that passes the limit."""
        self.rounds += rounds
        if self.rounds > self.limit:
            raise self.error(self.limit)
        if self.watcher:
            self.watcher(self.rounds)


class Game:
    """A game in progress. It owns its two lists."""

    __slots__ = ("meter", "one", "period", "recursive", "rounds", "two")

    def __init__(self, one: list[int], two: list[int], recursive: bool, meter: Meter) -> None:
        self.one, self.two, self.recursive, self.meter = one, two, recursive, meter
        self.rounds = 0
        self.period: int | None = None

    def copy(self) -> Game:
        """Start a new game from this position."""
        return Game(self.one.copy(), self.two.copy(), self.recursive, self.meter)

    def run(self, rounds: int | None = None) -> Game:
        """Play ``rounds`` more rounds, or else until a deck is empty or a cycle is noticed."""
        # A list, not recursion: sub-games can nest deeper than the call stack allows.
        games = [self._play(rounds)]
        while games:
            if sub_game := next(games[-1], None):
                games.append(sub_game._play(None))
            else:
                games.pop()
        return self

    def _play(self, rounds: int | None) -> Iterator[Game]:
        """Play in place, and yield each sub-game that must be played before this can go on."""
        one, two = self.one, self.two
        size = len(one) + len(two)
        room = size - 2 if self.recursive else 0  # Two distinct cards add up to more than 0.
        highest = max(one + two) if rounds is None else None
        # Brent's method: keep one position, and a newer one each time the game triples in length.
        kept_one = kept_two = None
        kept_round = 0
        while one and two and rounds != 0 and not self.period:
            batch = BATCH if rounds is None else min(BATCH, rounds)
            # Nothing is popped: zip walks down both lists as they grow, two cards a round.
            for card1, card2 in islice(zip(one, two), batch):  # noqa: B905
                if (
                    card1 + card2 > room  # Fact 1.
                    or (start := (len(one) + len(two) - room) // 2) + card1 > len(one)
                    or start + card2 > len(two)
                ):
                    if card1 > card2:
                        one.append(card1)
                        one.append(card2)
                        if card1 != highest:  # Fact 4.
                            continue
                    else:
                        two.append(card2)
                        two.append(card1)
                        if card2 != highest:
                            continue
                else:
                    sub1, sub2 = one[start : start + card1], two[start : start + card2]
                    if not (sub1 and sub2 and max(sub1) > max(sub2)):  # Fact 3.
                        yield Game(sub1, sub2, True, self.meter)
                    if sub1:  # Player 1 has lost only if out of cards (fact 5).
                        one += card1, card2
                    else:
                        two += card2, card1
                    continue
                played = (len(one) + len(two) - size) // 2
                if one[played:] == kept_one and two[played:] == kept_two:
                    self.period = self.rounds + played - kept_round
                    break
                if self.rounds + played >= 3 * kept_round:
                    kept_one, kept_two = one[played:], two[played:]
                    kept_round = self.rounds + played
            played = (len(one) + len(two) - size) // 2
            del one[:played], two[:played]
            self.rounds += played
            self.meter.add(played)
            if rounds is not None:
                rounds -= played


def finish(start: Game) -> Game:
    """Play a copy of ``start`` to its end, or to the first position that comes back."""
    end = start.copy().run()
    if not end.period:
        return end
    # Two copies that are one period apart differ until the cycle starts, and agree from there
    # on (fact 5). Bisect between the deal and the kept position, which is on the cycle.
    behind, ahead = start.copy(), start.copy().run(end.period)
    low, high = 0, end.rounds - end.period
    while low < high:
        stride = (high - low) // 2
        first, second = behind.copy().run(stride), ahead.copy().run(stride)
        if (first.one, first.two) == (second.one, second.two):
            high = low + stride
        else:
            behind, ahead, low = first.run(1), second.run(1), low + stride + 1
    behind.rounds, behind.period = low, end.period
    return behind
