"""Each of these has one bug."""

import functools
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from enum import Enum
from random import Random

from icontract import DBC, InvariantCheckEvent, ensure, invariant, require, snapshot

from crabcards import Deck


class Suit(Enum):
    CLUBS = 1
    SPADES = 2


@ensure(lambda result: result < 52)
@require(lambda number: 1 <= number <= 52)
def last_card(number: int) -> int:
    return number


@ensure(lambda deck, result: result == len(deck))
def deck_size(deck: Deck, suit: Suit) -> int:
    return len(deck) if suit is Suit.CLUBS else min(1, len(deck))


@ensure(lambda result: result >= 0)
def magnitude(number: float) -> float:
    return abs(number)


@ensure(lambda _ARGS, result: result == sum(_ARGS))
def total(*numbers: int) -> int:
    return 0


@ensure(lambda _KWARGS, result: result == len(_KWARGS))
def options(**named: int) -> int:
    return 0


@ensure(lambda result: result > 0)
def bad_default(*, scale: int = 0, offset: bool) -> int:
    return abs(scale) + 1 if scale else 0


@require(lambda left, right: left[-1] == right[0])
def join(left: str, right: str) -> str:
    return left + right[1:]


@ensure(lambda items, result: result == len(items))
def clears(items: list[int]) -> int:
    size = len(items)
    items.clear()
    return size


@functools.lru_cache
@ensure(lambda result: result >= 0)
def cached(number: int) -> int:
    return -1


@ensure(lambda result: result >= 0)
async def later() -> int:
    return -1


@require(lambda stop: 0 <= stop < 9)
def inverses(stop: int) -> Iterator[float]:
    yield from (1 / (number - 2) for number in range(stop))


@require(lambda stop: 0 <= stop < 9)
async def inverses_later(stop: int) -> AsyncIterator[float]:
    for number in range(stop):
        yield 1 / (number - 2)


@contextmanager
@require(lambda depth: depth >= 0)
def nested(depth: int) -> Iterator[None]:
    yield
    raise KeyError(depth)


@require(lambda depth: depth >= 0)
@asynccontextmanager
async def nested_later(depth: int) -> AsyncIterator[None]:
    yield
    raise KeyError(depth)


@require(lambda degrees: degrees >= -274)
@ensure(lambda result: result >= 0)
def kelvin(degrees: int) -> int:
    return degrees + 273


@ensure(lambda result: result)
def accepts(test: Callable[[], bool]) -> bool:
    return test()


@require(lambda line: "=" in line)
def setting(line: str) -> str:
    _, value = line.split("=")
    return value


@invariant(lambda self: False)
class Impossible:
    pass


class Queue:
    def __init__(self) -> None:
        self.items: list[int] = []

    def put(self, item: int) -> None:
        self.items.append(item)

    @ensure(lambda self, result: result == len(self.items))
    def size(self) -> int:
        return 0

    @require(lambda self: len(self.items) > 0)
    @snapshot(lambda self: len(self.items), name="size")
    @ensure(lambda self, OLD: len(self.items) == OLD.size - 1)
    def take(self) -> None:
        self.items = []

    @functools.cached_property
    @ensure(lambda result: result)
    def is_fine(self) -> bool:
        return False


@ensure(lambda result: result)
def both_empty(one: Queue, two: Queue) -> bool:
    return not one.items or not two.items


class Path:
    def __init__(self) -> None:
        self.length = 0

    def longer(self) -> "Path":
        path = Path()
        path.length = self.length + 1
        return path

    @ensure(lambda result: result)
    def is_short(self) -> bool:
        return self.length < 2


class Tally(DBC):
    def __init__(self) -> None:
        self.count = 0

    def bump(self) -> None:
        self.count += 10


@invariant(lambda self: self.count < 5)
class SmallTally(Tally):
    pass


@invariant(lambda self: self.level >= 0, error=ValueError)
class Dial:
    def __init__(self, level: int) -> None:
        self._level = level

    @property
    def level(self) -> int:
        return self._level

    @level.setter
    def level(self, level: int) -> None:
        self._level = level


@invariant(lambda self: self.high >= self.low)
@dataclass
class Span:
    low: int
    high: int = field(init=False)

    def __post_init__(self) -> None:
        self.high = self.low * 2


def _is_consistent(twice) -> bool:
    return twice.double == 2 * twice.number


@invariant(lambda self: _is_consistent(self))
@dataclass
class Twice:
    number: int

    def __post_init__(self) -> None:
        self.double = 2 * abs(self.number)


@invariant(lambda self: sum(self.marks) / len(self.marks) >= 0, error=ValueError)
@dataclass
class Marks:
    marks: list[bool]


def _scaler(factor):
    @ensure(lambda number, result: result == 2 * number)
    def scale(number: int) -> int:
        return factor * number

    return scale


double, triple = _scaler(2), _scaler(3)


class Order:
    def __init__(self) -> None:
        self.state = "new"

    @require(lambda self: self.state == "new")
    def pay(self) -> None:
        self.state = "paid"

    @require(lambda self: self.state == "paid")
    def ship(self) -> None:
        self.state = "shipped"

    @require(lambda self: self.state == "shipped")
    @ensure(lambda self: self.state == "refunded")
    def refund(self) -> None:
        self.state = "paid"


@invariant(lambda self: self.chips >= 0, check_on=InvariantCheckEvent.SETATTR)
class Purse:
    def __init__(self) -> None:
        self.chips = 0

    def pay(self) -> None:
        self.chips -= 1


class Key:
    pass


@require(lambda key, keys: key in keys)
@ensure(lambda result: result)
def opens(keys: list[Key], key: Key) -> bool:
    return False


@ensure(lambda result: result < 1)
def roll(generator: Random) -> float:
    return generator.random() + 1
