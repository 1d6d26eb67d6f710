"""A part of ``make bench``: what a passing generated test costs, beside one written by hand.

Both make as many calls of the same contracted code, under the default settings. The time is that of
the processor, the forked child's included, and the median of several runs.
"""

import resource
import statistics
import sys
from dataclasses import dataclass

from hypothesis import given, settings
from hypothesis import strategies as st
from icontract import ensure, invariant, require

from crabcards.testing import generated_tests

_RUNS = 9
calls = []


def is_counted():
    """Stand in each postcondition, to count the calls. The child's copy of the list is lost."""
    calls.append(None)
    return True


@ensure(lambda result: result >= 0 and is_counted())
def distance(a: int, b: int) -> int:
    return abs(a - b)


@require(lambda cents: cents >= 0)
@ensure(lambda cents, result: result <= cents and is_counted())
def fee(cents: int) -> int:
    return cents // 100


@require(lambda cards: len(cards) > 0)
@ensure(lambda cards, result: result in cards and is_counted())
def highest(cards: list[int]) -> int:
    return max(cards)


@ensure(lambda text, result: len(result) <= len(text) and is_counted())
def trimmed(text: str) -> str:
    return text.strip()


@dataclass
class Pot:
    chips: int

    @ensure(lambda self, other, result: result.chips - other.chips == self.chips and is_counted())
    def join(self, other: "Pot") -> "Pot":
        return Pot(self.chips + other.chips)


@invariant(lambda self: self.total >= 0)
class Till:
    def __init__(self) -> None:
        self.total = 0

    @require(lambda cents: cents >= 0)
    def add(self, cents: int) -> None:
        self.total += cents

    @ensure(lambda result: result >= 0 and is_counted())
    def _euros(self) -> int:
        return self.total // 100


def _use_a_till(amounts):
    till = Till()
    for cents in amounts:
        till.add(cents)
    till._euros()


_POTS = st.builds(Pot, st.integers())
BY_HAND = {
    "distance": (distance, st.integers(), st.integers()),
    "fee": (fee, st.integers(min_value=0)),
    "highest": (highest, st.lists(st.integers(), min_size=1)),
    "trimmed": (trimmed, st.text()),
    "Pot.join": (Pot.join, _POTS, _POTS),
    "Till._euros": (_use_a_till, st.lists(st.integers(min_value=0), max_size=16)),
}


def _processor_time():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def _time_of(test, *arguments):
    calls.clear()
    start = _processor_time()
    test(*arguments)
    return _processor_time() - start


def _written_by_hand(name, examples):
    function, *strategies = BY_HAND[name]

    @settings(max_examples=examples)
    @given(st.tuples(*strategies))
    def test(arguments):
        function(*arguments)

    return test


def ratio_for(name, generated):
    ratios = []
    for _ in range(_RUNS):
        ours = _time_of(generated, name)
        ratios.append(ours / _time_of(_written_by_hand(name, len(calls))))
    return statistics.median(ratios)


if __name__ == "__main__":
    generated = settings(database=None)(generated_tests(sys.modules[__name__]))
    print("A generated test, as a multiple of a hand-written one with as many calls")
    for name in BY_HAND:
        print(f"  {name:12} {ratio_for(name, generated):.1f}")
