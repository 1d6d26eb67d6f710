"""Sequences of operations on stacks, since the faults of a stack hide in its state."""

from collections.abc import Iterable, Iterator
from itertools import product
from string import ascii_lowercase

from hypothesis import strategies as st

from crabcards import Stack
from crabcards.cards.names import CARDS
from crabcards.checker.python import calls
from crabcards.checker.python.calls import Call, Case, Operation, Variable, single
from crabcards.generation.strategies import stacks

# An operation, the index of its stack, and the count to draw or the index of the other stack.
Step = tuple[Operation, int, int]

_RED, _BLACK = ["2D", "10H", "AD", "3H", "10D", "KH"], ["2C", "10S", "AC", "3S", "10C", "KS"]
_INVALID = [["1S"], ["11H"], ["AX"], ["as"], ["TH"], ["S"], [""], ["2CC"], ["10"], [2], [["2C"]]]
_INVALID_STACKS = [
    *_INVALID,
    ["2C", "2C"],
    ["2C", "3C", "2C"],
    ["2C", "1S"],
    "2C",
    "",
    {"2C"},
    None,
]


def sequence(starts: Iterable[list[str] | tuple[str, ...]], steps: Iterable[Step]) -> Case:
    """Build the stacks, take the steps, and then look at each stack in every way.

    Our own stacks play along, to tell which calls give new stacks and which are refused.
    """
    live: dict[Variable, Stack] = {}
    case = []

    def keep(*results: Stack) -> tuple[Variable, ...]:
        names = tuple(map(Variable, ascii_lowercase[len(live) :][: len(results)]))
        live.update(zip(names, results, strict=True))
        return names

    for cards in starts:
        case.append(Call(calls.NEW_STACK, (cards,), keep(Stack(cards))))
    for operation, index, number in steps:
        names = list(live)
        stack = names[index % len(names)]
        arguments: tuple[object, ...] = (stack,)
        if operation is calls.DRAW:
            arguments += (number % (len(live[stack]) + 2),)
        elif operation is calls.STACK_ADD:
            arguments += (names[number % len(names)],)
        try:
            result = operation.ours(*(live[a] if isinstance(a, Variable) else a for a in arguments))
        except AssertionError:
            result = None
        given = result if isinstance(result, tuple) else [result] * isinstance(result, Stack)
        case.append(Call(operation, arguments, keep(*given)))
    looks = calls.STACK_LEN, calls.STACK_STR, calls.STACK_REPR
    return (*case, *(Call(look, (name,)) for name in live for look in looks))


def _patterns(size: int) -> Iterator[list[str]]:
    for colours in product([_RED, _BLACK], repeat=size):
        yield [colour[place] for place, colour in enumerate(colours)]


def small() -> list[Case]:
    """Give every colour pattern of up to 6 cards, and every two steps from two short stacks."""
    steps = [
        *product([calls.DRAW], range(3), range(3)),
        *product([calls.DEAL], range(3), [0]),
        *product([calls.STACK_ADD], range(3), range(3)),
    ]
    return [
        # Stacks are observed through str, so that comes first.
        single(calls.STACK_STR, Stack([])),
        sequence([["2C"], ("2D",), [], ()], []),
        *(sequence([[card]], []) for card in CARDS),
        *(single(calls.NEW_STACK, cards) for cards in _INVALID_STACKS),
        *(
            sequence([_RED[:size]], [(calls.DRAW, 0, n)])
            for size in range(4)
            for n in range(size + 2)
        ),
        *(
            sequence([cards], [(calls.DEAL, 0, 0)])
            for size in range(7)
            for cards in _patterns(size)
        ),
        *(sequence([("2C",), ["2D"], []], [step]) for step in steps),
        *(
            sequence([_RED[:2], tuple(_BLACK[:2])], two)
            for two in product(steps, repeat=2)
            if two[0][1] == 0
        ),
    ]


@st.composite
def generated(draw: st.DrawFn) -> Case:
    """Generate up to eight steps from a stack of any size."""
    changes = [calls.DRAW, calls.DEAL, calls.STACK_ADD]
    operations = st.sampled_from([*changes, *changes, calls.STACK_LEN, calls.STACK_REPR])
    steps = st.lists(
        st.tuples(operations, st.integers(0, 5), st.integers(0, 53)), min_size=1, max_size=8
    )
    return sequence([list(draw(stacks() | stacks(min_size=52)))], draw(steps))
