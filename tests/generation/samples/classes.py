"""Right classes, built and guarded in many ways."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import InitVar, dataclass, field
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from icontract import DBC, ensure, invariant, require

from tests.generation.samples.parts import Percent, Printer

T = TypeVar("T")


class Even(DBC, int):
    @require(lambda number: number % 2 == 0)
    def __new__(cls, number: int) -> "Even":
        return int.__new__(cls, number)


class Lines(DBC, Sequence[str]):
    @require(lambda lines: all("\n" not in line for line in lines))
    def __new__(cls, lines: Sequence[str]) -> "Lines":
        return lines


@invariant(lambda self: 1000 < self < 1010)
class Year(int):
    pass


@invariant(lambda self: 1000 <= self.low < self.high <= 1010, error=ValueError)
@dataclass(frozen=True)
class Range:
    low: int
    high: int


@invariant(lambda self: self.rank in (11, 12, 13))
class Court(NamedTuple):
    rank: int


@invariant(lambda self: self.total == sum(self.bets) and len(self.bets) < 3)
@dataclass
class Stakes:
    bets: list[int]
    scale: InitVar["bool"]
    total: int = field(init=False, default=0)

    def __post_init__(self, scale: bool) -> None:
        self.total += sum(self.bets)


@require(lambda lines: len(lines) == 11)
@ensure(lambda even, share, year, result: result == even + share.number + year and even % 2 == 0)
def together(even: Even, lines: Lines, share: Percent, year: Year, printer: Printer) -> int:
    return even + share.number + year + printer.pages


class Pile(Generic[T]):
    def __init__(self) -> None:
        self.items: list[T] = []

    def push(self, item: T) -> None:
        self.items.append(item)

    def peek(self) -> T:
        return self.items[-1]

    @require(lambda self: len(self.items) > 0)
    def pop(self) -> T:
        return self.items.pop()

    @ensure(lambda result: result == sorted(result))
    def merged(self, other: Self) -> list[T]:
        return sorted(self.items + other.items)


@require(lambda pile: len(pile.items) >= 6)
@ensure(lambda result: isinstance(result, bytes))
def sixth(pile: Pile[bytes]) -> bytes:
    return pile.items[5]


class Term(DBC):
    @abstractmethod
    @ensure(lambda result: result >= 1)
    def size(self) -> int:
        raise NotImplementedError


class Sum(Term):
    def __init__(self, left: Term, right: Term) -> None:
        self.parts = left, right

    def size(self) -> int:
        return sum(part.size() for part in self.parts)


class One(Term):
    def size(self) -> int:
        return 1


class Sized(Protocol):
    def size(self) -> int: ...


@ensure(lambda result: result >= 1)
def size_of(thing: Sized) -> int:
    return thing.size()


class Shape(DBC):
    @abstractmethod
    @require(lambda factor: factor > 0)
    def scale(self, factor: int) -> None: ...


class Dot(Shape):
    def scale(self, factor): ...


@invariant(lambda self: self.is_lucky())
@dataclass
class Couples(DBC):
    people: int

    def __post_init__(self) -> None:
        self.pairs = self.people // 2

    def is_lucky(self) -> bool:
        return self.people % 10 != 3


class Reader(DBC, Generic[T]):
    @abstractmethod
    def read(self) -> T: ...


class NumberReader(Reader[int]):
    def read(self) -> int:
        return 0


class TextReader(Reader[str]):
    def read(self) -> str:
        return ""


@ensure(lambda result: isinstance(result, str))
def text_from(reader: Reader[str]) -> str:
    return reader.read()
