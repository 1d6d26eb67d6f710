"""Functions for the audit that runs bodies. Each docstring is the verdict that is due."""

import asyncio
import enum
import itertools
import math
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

import numpy as np
from icontract import ensure, invariant, require, snapshot
from numpy.typing import NDArray

from crabcards import Card


@ensure(lambda result: result >= 0)
def distance(a: int, b: int) -> int:
    """too weak"""
    return abs(a - b)


@ensure(lambda a, b, result: result >= 0 and result in (a - b, b - a))
def exact_distance(a: int, b: int) -> int:
    """no weakness found"""
    return abs(a - b)


@require(lambda number: number > 0)
def successor(number: int) -> int:
    """too weak"""
    return number + 1


@ensure(lambda *, number, result: result >= number)
def by_keyword(number: int) -> int:
    """too weak"""
    return number


@ensure(lambda number, result: result == by_itself(number))
def by_itself(number: int) -> int:
    """too weak"""
    return 2 * number


@require(lambda number: 0 <= number <= 100)
@ensure(lambda number, result: result >= 0 and math.isclose(result * result, number, abs_tol=1e-9))
def root(number: float) -> float:
    """no weakness found"""
    return math.sqrt(number)


@ensure(lambda number, result: not result or number % 2 == 0)
def is_even(number: int) -> bool:
    """too weak"""
    return number % 2 == 0


class Sign(enum.Enum):
    MINUS = -1
    ZERO = 0
    PLUS = 1


@ensure(lambda number, result: (result is Sign.PLUS) == (number > 0))
def sign(number: int) -> Sign:
    """too weak"""
    return Sign((number > 0) - (number < 0))


@ensure(lambda text, result: len(result) == len(text))
def reverse(text: str) -> str:
    """too weak"""
    return text[::-1]


@ensure(lambda items, result: result is None or result == max(items, default=None))
def largest(items: list[int]) -> int | None:
    """too weak"""
    return max(items, default=None)


@ensure(lambda items, result: set(result) == set(items) and result == sorted(result))
def ordered(items: list[int]) -> list[int]:
    """too weak"""
    return sorted(items)


@ensure(lambda items, result: result.keys() == set(items))
def counts(items: list[bool]) -> dict[bool, int]:
    """too weak"""
    return {item: items.count(item) for item in items}


@ensure(lambda number, result: sum(result) == number)
def halves(number: int) -> tuple[int, int]:
    """too weak"""
    return number // 2, number - number // 2


@invariant(lambda self: self.end == self.start + 1)
@dataclass(frozen=True)
class Step:
    start: int
    end: int


@ensure(lambda start, result: result.start == start)
def step_from(start: int) -> Step:
    """no weakness found"""
    return Step(start, start + 1)


@dataclass
class Point:
    x: int
    y: int


@ensure(lambda point, result: result.x == point.y)
def mirrored(point: Point) -> Point:
    """too weak"""
    return Point(point.y, point.x)


@snapshot(lambda items: list(items), name="items")
@ensure(lambda items, item, OLD: items == [*OLD.items, item])
def push(items: list[int], item: int, untouched: list[int]) -> None:
    """no weakness found"""
    items.append(item)


@snapshot(lambda items: items, name="items")
@ensure(lambda items, OLD: items == OLD.items[: len(items)])
def drop_last(items: list[int]) -> None:
    """too weak"""
    del items[-1:]


class Counter:
    @ensure(lambda self: self.count == 0)
    def __init__(self) -> None:
        """no weakness found"""
        self.count = 0

    @snapshot(lambda self: self.count, name="count")
    @ensure(lambda self, OLD: self.count > OLD.count)
    def tick(self) -> None:
        """too weak"""
        self.count += 1


@ensure(lambda number, result: result > number)
async def later(number: int) -> int:
    """too weak"""
    await asyncio.sleep(0)
    return number + 1


@ensure(lambda number, result: result == abs(number))
def broken(number: int) -> int:
    """not judged"""
    return number


@require(lambda count: 0 <= count < 5)
def log(count: int) -> None:
    """not judged"""


@require(lambda count: 0 <= count < 5)
@ensure(lambda result: result is not None)
def countdown(count: int) -> Iterator[int]:
    """not judged"""
    return reversed(range(count))


@ensure(lambda thing, result: result == 1)
def unannotated(thing) -> int:
    """not judged"""
    return 1


@invariant(lambda self: self.used + self.free == 3)
class Pool:
    @ensure(lambda self: self.used == 0)
    def __init__(self) -> None:
        """no weakness found"""
        self.used = 0
        self.free = 3

    def take(self) -> None:
        """too weak"""
        self.used += 1
        self.free -= 1

    @snapshot(lambda self: self.used, name="used")
    @ensure(lambda self, OLD: OLD.used - 1 <= self.used <= OLD.used)
    def give_back(self) -> None:
        """too weak"""
        self.used -= 1
        self.free += 1


class Tag(str):
    def __new__(cls, key: str, value: str):
        return super().__new__(cls, f"{key}={value}")


@ensure(lambda result: result is not None)
def tag(key: str) -> Tag:
    """not judged"""
    return Tag(key, "")


@ensure(lambda items, result: all(2 * a == b for a, b in zip(items, result, strict=False)))
def doubled(items: list[int]) -> Sequence[int]:
    """too weak"""
    return tuple(2 * item for item in items)


@ensure(lambda pair: pair[1][-1] == 7)
def add_seven(pair: tuple[int, list[int]]) -> None:
    """too weak"""
    pair[1].append(7)


@snapshot(lambda pair: list(pair[1]), name="items")
@ensure(lambda pair, OLD: pair[1] == [*OLD.items, 7])
def add_just_seven(pair: tuple[int, list[int]]) -> None:
    """no weakness found"""
    pair[1].append(7)


@snapshot(lambda cache: dict(cache), name="entries")
@ensure(lambda cache, OLD: dict(cache) == OLD.entries)
def age(cache: OrderedDict[int, int]) -> None:
    """too weak"""
    for key in list(cache)[:1]:
        cache.move_to_end(key)


@require(lambda result: result > 0)
def record(result: int) -> int:
    """too weak"""
    return result


@ensure(lambda result: result == 1)
def unfinished() -> int:
    """not judged"""
    raise KeyError


@ensure(lambda items, result: result == items[0])
def head(items: list[int]) -> int | None:
    """not judged"""
    return None if not items else items[0]


@require(lambda day: 1 < day.year < 9999)
@ensure(lambda day, result: result.weekday() == 0 and result > day)
def next_monday(day: date) -> date:
    """too weak"""
    return day + timedelta(7 - day.weekday())


@ensure(lambda items, result: set(result) == set(items) and len(result) == len(items))
@ensure(lambda result: result == sorted(result))
def ordered_alike(items: list[bool]) -> list[bool]:
    """too weak"""
    return sorted(items)


@ensure(lambda text, result: not result or text.endswith(".python"))
def is_python(text: str) -> bool:
    """no weakness found"""
    return text.endswith(".python") and text.startswith("no one would guess")


class Shelf:
    @ensure(lambda self, books: self.books == books)
    def __init__(self, books: list[int]) -> None:
        """no weakness found"""
        self.books = books


@dataclass(frozen=True)
class Place:
    row: int


class Pawn:
    def __init__(self, row: int) -> None:
        self.start = self.place = Place(row)

    @snapshot(lambda self: (self.start, self.place), name="places")
    @ensure(lambda self, OLD: self.start == OLD.places[0])
    @ensure(lambda self, OLD: self.place.row == OLD.places[1].row + 1)
    def move(self) -> None:
        """no weakness found"""
        self.place = Place(self.place.row + 1)


@require(lambda count: 0 <= count < 5)
def count_up(count: int) -> Iterator[int]:
    """not judged"""
    yield from range(count)


@dataclass
class Square:
    side: int
    area: int = field(init=False)

    @snapshot(lambda self: self.side, name="side")
    @ensure(lambda self, OLD: (self.side, self.area) == (OLD.side, OLD.side**2))
    def __post_init__(self) -> None:
        """not judged"""
        self.area = self.side * self.side


@ensure(lambda card, result: result.rank == card.rank)
def same_card(card: Card) -> Card:
    """too weak"""
    return card


@ensure(lambda result: result is not None)
def any_step(start: int) -> Step:
    """too weak"""
    return Step(start, start + 1)


class Cubes:
    def __init__(self) -> None:
        self._known: dict[int, int] = {}
        self._first: list[int] | None = None

    @ensure(lambda number, result: result == number**3)
    def cube(self, number: int) -> int:
        """no weakness found"""
        return self._known.setdefault(number, number**3)

    @ensure(lambda number, result: result == number**3)
    def cube_in_turn(self, number: int) -> int:
        """no weakness found"""
        with vars(self).setdefault("_lock", threading.Lock()):
            return self._known.setdefault(number, number**3)

    @require(lambda number: 0 <= number <= 20)
    @ensure(lambda number, result: result == number**3)
    def cube_from_table(self, number: int) -> int:
        """no weakness found"""
        self._first = self._first or []
        self._first += [each**3 for each in range(len(self._first), number + 1)]
        return self._first[number]


class Purse:
    def __init__(self) -> None:
        self._coins = 0
        self._allowed: set[str] = set()

    @ensure(lambda coins, result: result == coins)
    def fill(self, coins: int) -> int:
        """too weak"""
        self._coins = coins
        return coins

    @ensure(lambda result: result is True)
    def allow(self, name: str) -> bool:
        """too weak"""
        self._allowed.add(name)
        return True


_SERIALS = itertools.count()


class Bet:
    def __init__(self, stake: int) -> None:
        self.stake = stake

    @cached_property
    def prize(self) -> int:
        return 2 * self.stake

    @cached_property
    def serial(self) -> int:
        return next(_SERIALS)

    @snapshot(lambda self: self.serial, name="serial")
    @ensure(lambda self, stake, OLD: self.prize == 2 * stake and self.serial == OLD.serial)
    def change(self, stake: int) -> None:
        """no weakness found"""
        self.stake = stake
        vars(self).pop("prize", None)

    @ensure(lambda self: self.prize == 2 * self.stake)
    def change_somehow(self, stake: int) -> None:
        """too weak"""
        self.stake = stake
        vars(self).pop("prize", None)


@ensure(lambda bet, result: result.serial == bet.serial and result.stake > bet.stake)
def raised(bet: Bet) -> Bet:
    """too weak"""
    higher = Bet(bet.stake + 1)
    higher.serial = bet.serial
    return higher


@ensure(lambda stake, result: result.prize == 2 * stake and result.is_placed)
def exact_bet(stake: int) -> Bet:
    """no weakness found"""
    bet = Bet(stake)
    bet.is_placed = True  # The constructor cannot make this object, so its near misses are copies.
    return bet


class Pile:
    """Each result is pinned down, and no clause speaks of the change."""

    def __init__(self) -> None:
        self._items = [1, 2, 3]
        self._number = 0
        self.looks = 0

    @ensure(lambda result: result is None)
    def push(self, item: int) -> None:
        """too weak"""
        self._items.append(item)

    @ensure(lambda self, result: result is self)
    def pushed(self, item: int) -> "Pile":
        """too weak"""
        self._items[:1] = [item]
        return self

    @ensure(lambda result: result is True)
    def add_in_turn(self, item: int) -> bool:
        """too weak"""
        with vars(self).setdefault("_lock", threading.Lock()):
            self._items.append(item)
        return True

    @require(lambda self: len(self._items) > 0)
    @snapshot(lambda self: self._items[-1], name="top")
    @ensure(lambda result, OLD: result == OLD.top)
    def pop(self) -> int:
        """too weak"""
        return self._items.pop()

    @snapshot(lambda self: self._number, name="number")
    @ensure(lambda result, OLD: result == OLD.number + 1)
    def take_a_number(self) -> int:
        """too weak"""
        self._number += 1
        return self._number

    @ensure(lambda self, result: result == len(self._items))
    def peek(self) -> int:
        """too weak"""
        self.looks += 1
        return len(self._items)


@require(lambda grid: grid.shape == (2, 3))
@ensure(lambda result: result.shape == (2,))
def row_sums(grid: np.ndarray) -> np.ndarray:
    """too weak"""
    return grid.sum(axis=1)


@require(lambda grid: grid.shape == (2, 3))
@ensure(lambda grid, result: result.shape == (2,) and np.allclose(result, grid @ np.ones(3)))
def exact_row_sums(grid: np.ndarray) -> np.ndarray:
    """no weakness found"""
    return grid.sum(axis=1)


@require(lambda counts: counts.shape == (3,))
@ensure(lambda counts: (counts >= 0).all())
def clip_in_place(counts: NDArray[np.int8]) -> None:
    """too weak"""
    counts[counts < 0] = 0


@require(lambda counts: counts.shape == (3,))
@ensure(lambda counts, result: (result >= counts).all())
def highest_count(counts: NDArray[np.int8]) -> np.int8:
    """too weak"""
    return counts.max()
