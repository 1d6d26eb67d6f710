"""Contracts that get no call, or too few, or whose calls cost too much."""

import functools
import itertools
import time
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from icontract import DBC, ensure, require

if TYPE_CHECKING:
    from pathlib import Path


def _opaque(function):
    return lambda *args: function(*args)


@ensure(lambda result: result == 0)
def outer() -> int:
    @ensure(lambda result: result == 0)
    def inner() -> int:
        return 0

    return inner()


@_opaque
@ensure(lambda result: result == 0)
def hidden() -> int:
    return 1


@ensure(lambda result: result == 0, enabled=False)
def switched_off() -> int:
    return 1


@require(lambda path: path)
def unresolved(path: "Path") -> None: ...


@require(lambda text: text.lower() == "player 1:")
def one_text(text: str) -> None: ...


@require(lambda left, right: left[::-1] == right + "abc")
def two_texts(left: str, right: str) -> None: ...


@require(lambda number: number > 0)
def always_raises(number: int) -> None:
    raise KeyError(number)


@ensure(lambda result: result > 0, error=KeyError)
def custom_error() -> int:
    return 0


class Unimplemented(DBC):
    @abstractmethod
    @ensure(lambda result: result > 0)
    def size(self) -> int: ...


class Plain(ABC):
    @abstractmethod
    @ensure(lambda result: result > 0)
    def size(self) -> int: ...


class PlainChild(Plain):
    def size(self) -> int:
        return -1


class Locked:
    def __init__(self) -> None:
        self.items = []

    def put(self, item) -> None:
        self.items.append(item)

    @ensure(lambda self, result: result == len(self.items))
    def size(self) -> int:
        return 0

    @require(lambda self: self.items)
    def take(self) -> None: ...


class Secret:
    def __init__(self, word: str) -> None:
        if word != "open sesame":
            raise ValueError(word)


@require(lambda secret: secret)
def tell(secret: Secret) -> None: ...


class Door:
    def wait(self) -> None:
        time.sleep(1000)

    @ensure(lambda result: result)
    def is_there(self) -> bool:
        return True


@require(lambda number: number >= 0)
def counts_in_python(number: int) -> None:
    for _ in range(number):
        pass


@require(lambda number: number >= 0)
@ensure(lambda number, result: result == sum(range(number + 1)))
def counts_in_c(number: int) -> int:
    return number * (number + 1) // 2


@require(lambda size: size >= 0)
def allocates(size: int) -> int:
    return len(bytes(size * 10**6))


@require(lambda depth: depth >= 0)
def recurses(depth: int) -> int:
    return depth and recurses(depth - 1)


@require(lambda number: 0 <= number <= 3)
def hangs(number: int) -> None:
    while number == 2:
        try:
            time.sleep(1000)
        except Exception:
            continue


@require(lambda start: start >= 0)
def endless(start: int):
    while True:
        time.sleep(0.001)
        yield start


@require(lambda number: 0 <= number <= 3)
def swallows(number: int) -> None:
    while number == 2:
        try:  # noqa: SIM105
            time.sleep(1000)
        except BaseException:
            pass


@require(lambda number: number >= 0 and sum(range(number)) >= 0)
def counts_in_its_guard(number: int) -> None: ...


@require(lambda items: len(items) >= 0)
def permutes(items: list[bool]) -> None:
    if len(items) > 10:
        max(itertools.permutations(items * 2))


WORKERS = ThreadPoolExecutor(1)


@require(lambda number: 100 <= number <= 200)
@ensure(lambda result: result < 190)
def in_a_thread(number: int) -> int:
    return WORKERS.submit(abs, number).result()


def _closed(function):
    return functools.wraps(function)(lambda *args: None)


@_closed
@ensure(lambda result: False)
def gated() -> None: ...


class Even:
    @require(lambda number: number % 2 == 0)
    def __init__(self, number: int) -> None:
        self.number = number

    def following(self) -> "Even":
        return Even(self.number + 1)

    @ensure(lambda self, result: 2 * result == self.number)
    def half(self) -> int:
        return self.number // 2
