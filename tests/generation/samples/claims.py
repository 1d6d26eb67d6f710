"""Right functions, whose preconditions drawing by type alone would nearly always break."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from typing import TYPE_CHECKING, Any, NewType, TypedDict

from icontract import ensure, require

if TYPE_CHECKING:
    from pathlib import Path

LIMIT = 52
CARD = re.compile(r"[2-9TJQKA][CDHS]")
Seat = NewType("Seat", int)


class Colour(Enum):
    RED = 1
    BLACK = 2


@require(lambda share, price: 0 < share < 1e-3 and 1000 <= price <= 1001)
def reals(share: float, price: Decimal) -> None: ...


@require(lambda day: datetime.date(2020, 12, 1) <= day <= datetime.date(2020, 12, 25))
def dates(day: datetime.date) -> None: ...


@require(lambda number: number >= 10**6 and number <= 10**6 + LIMIT)
@require(lambda seat: seat in range(1001, 1005))
@require(lambda tiny: 500 <= tiny <= 5.01e2)
@require(lambda near: abs(near) < 2)
def integers(number: int, seat: Seat, tiny: int, near: int) -> None: ...


@require(lambda max, min: 1000 < min < max < 1010)
def names_of_built_ins(max: int, min: int) -> None: ...


@require(lambda x, y, z: x + y + z == 0 and x % 7 == 3 and abs(x) + abs(y) < 100)
def arithmetic(x: int, y: int, z: int) -> None: ...


@require(lambda suit, mode: suit in ("Clubs", "Spades") and mode == "fast")
@require(lambda colour: colour in {Colour.BLACK})
@require(lambda key, table: key in table)
def choices(key: str, table: dict[str, int], suit: str, mode: str, colour: Colour) -> None: ...


@require(lambda number: number is None or 1000 <= number <= 1001)
@require(lambda word: word == "yes" or word == "no")
def alternatives(number: int | None, word: str) -> None: ...


@require(lambda hand: len(hand) == 13 and len(set(hand)) == len(hand))
@require(lambda hand: all(1 <= card <= LIMIT for card in hand))
def bridge_hand(hand: list[int]) -> None: ...


@require(lambda numbers: len(numbers) > 5 and numbers == sorted(numbers))
def in_order(numbers: list[int]) -> None: ...


@require(lambda rows: all(len(row) == len(rows[0]) for row in rows))
@require(lambda rows: len(rows) >= 3 and all(cell in ("#", ".") for row in rows for cell in row))
def grid(rows: list[list[str]]) -> None: ...


@require(lambda place, items: 0 <= place < len(items))
@require(lambda items, twins: len(items) == len(twins))
def index(place: int, items: tuple[str, ...], twins: Sequence[bool]) -> None: ...


@require(lambda lines: lines[0] == "Player 1:" and lines[-1] == "End" and "Player 2:" in lines)
@require(lambda lines: len(lines) > 5)
def places(lines: list[str]) -> None: ...


@require(lambda prices: all(len(name) == 3 and price > 1000 for name, price in prices.items()))
@require(lambda prices: len(prices) >= 2)
@require(lambda seats: len(seats) == 4 and seats <= {1, 2, 3, 4, 5})
def keyed(prices: Mapping[str, int], seats: set[int]) -> None: ...


@require(lambda card: CARD.fullmatch(card) is not None)
@require(lambda bits: re.fullmatch("[01]+", bits) and len(bits) == 20)
@require(lambda one, two: all(re.match(r"x\d", part, flags=re.I) for part in (one, two)))
def patterns(card: str, bits: str, one: str, two: str) -> None: ...


@require(lambda line: line.startswith("Player") and line.endswith(":") and "=" in line)
@require(lambda digits: digits.isdigit() and len(digits) == 4)
@require(lambda word: len(word) > 3 and all(letter in "ab" for letter in word))
@require(lambda blob: len(blob) == 16)
def text(line: str, digits: str, word: str, blob: bytes) -> None: ...


def _is_above(number, floor=0):
    return number > floor


@require(_is_above)
@require(lambda digit, top=9: 0 <= digit <= top)
def defaults_of_conditions(number: int, digit: int) -> str:
    return "0123456789"[digit] * (number // number)


@require(lambda _ARGS: len(_ARGS) == 7)
def seven(*numbers: int) -> int:
    return numbers[6]


@ensure(lambda number, result: result == number)
def hidden_names(number: int, untyped=None, /, *, flag: bool = False) -> int | Path:
    return number


@ensure(lambda result: not isinstance(result, bytes | str))
def no_bytes(cards: Sequence[int], more: Iterator[int], anything: Any) -> Sequence[int]:
    return cards


@require(lambda price: price > 0)
@require(lambda moment: moment >= datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC))
@require(lambda other: other.tzinfo is not None)
def open_ended(price: Decimal, moment: datetime.datetime, other: datetime.datetime) -> None: ...


class Server(TypedDict):
    host: str
    port: int


@require(lambda server: 8000 <= server["port"] <= 8999 and len(server["host"]) == 7)
def typed_dictionary(server: Server) -> None: ...


@require(lambda colour: len(colour) == 7 and colour.startswith("#"))
@require(lambda colour: all(digit in "0123456789abcdef" for digit in colour[1:]))
@require(lambda strand: set(strand) <= set("ACGT") and len(strand) > 5)
def characters(colour: str, strand: str) -> None: ...


@require(lambda graph: all(end in graph for ends in graph.values() for end in ends))
@require(lambda graph: len(graph) > 2)
def graph_of(graph: dict[str, list[str]]) -> None: ...


@require(lambda left, right: all(len(row) == len(right) for row in left))
@require(lambda left, right: len(left) > 1 and len(right) > 1)
def product(left: list[list[bool]], right: list[bool]) -> None: ...


@ensure(lambda items, change, result: result == [change(item) for item in items])
def mapped(items: list[int], change: Callable[[int], int]) -> list[int]:
    return list(map(change, items))


@require(lambda rows: all(first >= 0 for first, *_ in rows))
def starred(rows: list[tuple[bool, int]]) -> None: ...
