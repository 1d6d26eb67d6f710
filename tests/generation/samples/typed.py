"""Functions whose types say more than a class. Each ``wrong_`` one breaks its postcondition."""

from __future__ import annotations

from collections import abc
from functools import singledispatch
from typing import Annotated, Literal, NotRequired, Optional, TypedDict, TypeVar, overload

import numpy as np
from annotated_types import GroupedMetadata, Gt, Interval, Len, MultipleOf, Predicate
from hypothesis import strategies as st
from icontract import ensure, require
from numpy.typing import NDArray
from pydantic import AfterValidator, BaseModel, Field, PastDate, field_validator

T = TypeVar("T")
Real = TypeVar("Real", bound=np.floating)
Tree = dict[str, Optional["Tree"]]


@ensure(lambda result: result > 0)
def annotated(
    stake: Annotated[int, Gt(0), MultipleOf(5)],
    odds: Annotated[float, Interval(ge=1, le=9)] | None,
    cards: Annotated[list[Annotated[int, Gt(0)]], Len(1, 3)],
    seat: Annotated[int, st.integers(1, 6)],
    name: Annotated[str, Predicate(str.isascii), "a remark"],
) -> float:
    assert stake % 5 == 0 and len(cards) <= 3 and name.isascii()
    return min(stake, odds or 1, *cards, seat)


class Positive(GroupedMetadata):
    def __iter__(self):
        yield Gt(0)


@ensure(lambda result: result > 0)
def grouped_or_raising(
    stake: Annotated[int, Positive()],
    bets: Annotated[list[int], Predicate(lambda bets: bets[0] > 0)],
) -> int:
    return min(stake, bets[0])


@ensure(lambda result: result is not None)
def wrong_optional(stake: Annotated[int | None, Gt(0)]) -> int:
    return stake


@ensure(lambda result: result > 1)
def wrong_annotated(stake: Annotated[int, Gt(0)]) -> int:
    return stake


class Bid(BaseModel):
    level: int = Field(ge=1, le=7)
    suit: str = Field(pattern="^[CDHS]$")
    chips: int = 0

    @field_validator("chips")
    @classmethod
    def _is_even(cls, chips):
        if chips % 2:
            raise ValueError("odd")
        return chips


@ensure(lambda result: 7 <= result <= 13)
def model(bid: Bid) -> int:
    assert bid.suit[0] in "CDHS" and bid.chips % 2 == 0
    return bid.level + 6


@ensure(lambda result: result < 13)
def wrong_model(bid: Bid) -> int:
    return bid.level + 6


@ensure(lambda result: result)
def validated(
    name: Annotated[str, Field(pattern="^[a-c]$")], seat: Annotated[int, AfterValidator(abs)]
) -> bool:
    return name.isalpha() and seat >= 0


@ensure(lambda result: result > 0)
def marker(born: PastDate) -> int:
    return born.year


class Cards(abc.Collection[T]):
    def __init__(self, items: list[T]) -> None:
        self.items = items

    def __contains__(self, item):
        return item in self.items

    def __iter__(self):
        return iter(self.items)

    def __len__(self):
        return len(self.items)


@ensure(lambda result: result)
def generic(cards: Cards[bytes]) -> bool:
    return all(isinstance(card, bytes) for card in cards)


class Player(TypedDict):
    chips: Annotated[int, Gt(0)]
    debt: NotRequired[int]


@ensure(lambda result: result > 0)
def typed_dict(player: Player) -> int:
    return player["chips"]


@ensure(lambda result: result is not None)
def wrong_typed_dict(player: Player) -> int:
    return player.get("debt")


def _depth(tree):
    return 0 if tree is None else 1 + max(map(_depth, tree.values()), default=0)


@ensure(lambda result: result < 3)
def wrong_recursive(tree: Tree) -> int:
    return _depth(tree)


@require(lambda bets: min(bets, default=0) >= 0)
@ensure(lambda result: result <= 0)
def wrong_drained(bets: abc.Iterator[int]) -> int:
    return sum(bets)


@singledispatch
def wrong_dispatched(card): ...


@wrong_dispatched.register
@ensure(lambda result: result)
def _(card: str) -> str:
    return card


@wrong_dispatched.register
@ensure(lambda result: result)
def _(card: int) -> str:
    return str(card)


@overload
def overloaded(left: int, right: int) -> int: ...
@overload
def overloaded(left: str, right: str) -> str: ...
@ensure(lambda left, result: type(result) is type(left))
def overloaded(left, right):
    return left + right


@require(lambda grid: grid.min() >= 100)
@require(lambda rows, grid: grid.shape == (rows, 7) and rows > 0)
@require(lambda grid, weights: weights.ndim == 1 and len(weights) == grid.shape[1])
@require(lambda weights: ((weights > 0) & (weights <= 0.1)).all())
@ensure(lambda rows, result: result.shape == (rows,) and np.all(result > 0))
def arrays(rows: int, grid: NDArray[np.uint8], weights: NDArray[np.float32]) -> np.ndarray:
    return grid @ weights


@require(lambda counts: not np.any(counts < 50) and counts.size >= 9 and counts.ndim == 1)
@ensure(lambda result: result)
def array_of_integers(counts: NDArray[np.integer]) -> bool:
    return counts.dtype.kind == "i"


@ensure(lambda result: result == (3, "f", "f"))
def array_types(
    points: np.ndarray[tuple[int, Literal[3]], np.dtype[np.float32 | np.float64]],
    weights: NDArray[Real],
) -> tuple:
    return points.shape[1], points.dtype.kind, weights.dtype.kind


@ensure(lambda result: result)
def bare_array(values: np.ndarray) -> bool:
    return bool(np.isfinite(values).all())


@require(lambda grid: grid.shape[0] == grid.shape[1])
@ensure(lambda grid, result: np.array_equal(result, grid.swapaxes(0, 1)))
def wrong_array(grid: NDArray[np.int8]) -> NDArray[np.int8]:
    return grid
