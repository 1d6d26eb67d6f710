"""Each ``wrong_`` function fails on so few inputs that a random draw would miss them."""

import datetime
import os
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, Flag
from functools import wraps
from typing import Literal

from icontract import ensure, invariant, require

JACKPOT = 8_675_309
SECRET = os.environ.get("CRABCARDS_NO_SUCH_VARIABLE", "s3c" + "r3t".upper())
seen = []


class House:
    LIMIT = 250_000


def _is_high_roller(chips):
    return chips == 91_827


@ensure(lambda chips, result: result == (chips >= 43_210))
def wrong_in_clause(chips: int) -> bool:
    return chips // 10 > 4320 and chips % 43_210 != 0


@ensure(lambda result: result)
def wrong_global(chips: int, name: str) -> bool:
    return chips != JACKPOT


@ensure(lambda result: result)
def wrong_neighbour(chips: int | None) -> bool:
    return chips is None or chips - House.LIMIT != 1


@ensure(lambda result: result)
def wrong_in_helper(bets: list[int]) -> bool:
    return not any(map(_is_high_roller, bets))


@ensure(lambda result: result)
def wrong_text(name: str) -> bool:
    return name != "the dealer"


@ensure(lambda result: result)
def wrong_price(price: Decimal) -> bool:
    return price.is_nan() or price != Decimal("4999.95")


@ensure(lambda result: result)
def wrong_length(cards: list[bool]) -> bool:
    return len(cards) != 52


@ensure(lambda result: result)
def wrong_on_new_years_eve(moment: datetime.datetime) -> bool:
    return moment.strftime("%m-%d %H:%M") != "12-31 23:59"


@ensure(lambda winners, losers: not set(winners) & set(losers))
def wrong_on_one_object(winners: list[int], losers: list[int]) -> None:
    losers[:] = [player for player in losers if player not in winners]
    winners.append(max([0, *winners, *losers]) + 1)


class Seats:
    def __init__(self) -> None:
        self._taken = set()

    @require(lambda ticket: ticket > 10**12)
    @ensure(lambda result: result)
    def wrong_twice(self, ticket: int) -> bool:
        is_new = ticket not in self._taken
        self._taken.add(ticket)
        return is_new


@ensure(lambda result: result)
def secret(word: str) -> bool:
    return word != SECRET


@require(lambda low, high: -20 <= low < high <= 40)
@ensure(lambda result: result)
def wrong_pair(low: int, high: int) -> bool:
    return (low * 61 + high) % 3671 != 2500 + 98


class Suit(Enum):
    CLUBS = 1
    HEARTS = 2


@invariant(lambda self: 2 <= self.rank <= 14)
@dataclass(frozen=True)
class Card:
    rank: int
    suit: Suit


@dataclass
class Purse:
    is_open: bool


@require(lambda low, high: -2 <= low < high <= 3 and low != 0)
def dependent(low: int, high: int) -> None:
    seen.append((low, high))


@require(lambda name: name in "ab")
def mixed(card: Card, name: str, mode: tuple[bool, Literal[1, 2]] | None) -> None:
    seen.append((card, name, mode))


@require(lambda seat: seat in (1, 2.0))
def not_all_of_one_type(seat: int) -> None: ...


@require(lambda seat: 0 <= seat <= 3 or seat > 99)
def open_ended(seat: int) -> None: ...


@require(lambda seat: 0 <= seat <= 3)
def not_annotated(seat: int, name="") -> None: ...


@require(lambda seat: 0 <= seat <= 3)
def mutable(seat: int, purse: Purse) -> None: ...


@require(lambda seat: 0 <= seat <= 10**4)
def too_many(seat: int) -> None: ...


@require(lambda version: version <= (3, 11))
@ensure(lambda result: result)
def wrong_version(version: tuple[int, int]) -> bool:
    return version[0] >= 3


@invariant(lambda self: 0 <= self.row < 4 and 0 <= self.column < 4)
@dataclass(frozen=True)
class Cell:
    row: int
    column: int


@require(lambda cell, row: 0 <= row < 4 and cell.column <= row)
@ensure(lambda result: result)
def wrong_namesake(cell: Cell, row: int) -> bool:
    return cell.column <= cell.row


@require(lambda seat: 0 <= seat <= 1)
def cut_off(seat: int):
    yield from range(seat * 10**6)
    assert seat == 0


@require(lambda row, column: 0 <= row <= 9 and 0 <= column <= 9)
def hangs_once(row: int, column: int) -> None:
    while (row, column) == (7, 5):
        pass


@require(lambda seat: 0 <= seat <= 3)
def mostly_raises(seat: int) -> None:
    if seat:
        raise LookupError


class Diary:
    def __init__(self) -> None:
        self.name = ""

    def rename(self, name: str) -> None:
        self.name = name

    def save(self) -> None:
        seen.append(self.name)

    @ensure(lambda result: result)
    def wrong_is_public(self) -> bool:
        return self.name != "private.txt"


class Turnstile:
    def __init__(self) -> None:
        self.turns = 0

    @ensure(lambda self: self.turns != 3)
    def wrong_turn(self) -> None:
        self.turns += 1
        seen.append(self.turns)


@ensure(lambda result: "<" not in result)
def wrong_escape(text: str) -> str:
    return text.replace("<", "&lt;", 1)


class Rights(Flag):
    READ = 1
    WRITE = 2


@ensure(lambda result: result)
def wrong_flags(rights: Rights) -> bool:
    return rights.value != 3


@require(lambda seat: 0 <= seat <= 3)
@ensure(lambda result: result > 0, enabled=False)
def partly_off(seat: int) -> int:
    return -1


def _forgiving(function):
    @wraps(function)
    def forgiving(*arguments):
        with suppress(Exception):
            return function(*arguments)

    return forgiving


@_forgiving
@ensure(lambda result: result != 2)
def wrong_and_caught(seat: int) -> int:
    return seat


@invariant(lambda self: len(self.chips) <= 3)
class SharedTray:
    chips: list[int] = []

    def add(self, chip: int) -> None:
        self.chips.append(chip)


@invariant(lambda self: self.left >= 0)
class Shoe:
    def __init__(self) -> None:
        self.left = 1

    def __next__(self) -> int:
        if self.left == 0:
            raise StopIteration
        self.left -= 1
        return self.left

    def __getitem__(self, place: int) -> int:
        return range(self.left)[place]

    def __eq__(self, other):
        return self.left == other.left
