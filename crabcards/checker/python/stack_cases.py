"""Sequences of operations on stacks, since the faults of a stack hide in its state."""

from collections.abc import Iterable
from itertools import product
from string import ascii_lowercase

from icontract import ensure

from crabcards import Stack
from crabcards.cards.names import CARDS
from crabcards.checker.python.calls import LOOKS, Call, Case, Operation, Written, single

# An operation, the index of its stack, and the count to draw or the index of the other stack.
Step = tuple[Operation, int, int]

_RED, _BLACK = ["2D", "10H", "AD", "3H", "10D", "KH"], ["2C", "10S", "AC", "3S", "10C", "KS"]
_BAD_CARDS = [
    "1S",
    "11H",
    "0C",
    "AX",
    "as",
    "TH",
    "S",
    "",
    "2CC",
    "10",
    " 2C",
    "2C\n",
    "23C",
    "2CD",
    2,
    ["2C"],
]
_INVALID = [
    *([card] for card in _BAD_CARDS),
    ["2C", "2C"],
    ("2C", "2C"),
    ["2C", "3C", "2C"],
    ["2C", "1S"],
    ["1S", "2C"],
    "2C",
    "",
    {"2C"},
    None,
]


@ensure(lambda result: result[-1].operation in LOOKS, "It ends with a look")
def sequence(starts: Iterable[list[str] | tuple[str, ...]], steps: Iterable[Step]) -> Case:
    """Build the stacks, take the steps, and then look at each stack in every way.

    Our own stacks play along, to tell which calls give new stacks and which are refused.
    """
    live: dict[str, Stack] = {}
    case = []
    for cards in starts:
        case.append(Call(Operation.NEW_STACK, (cards,), (ascii_lowercase[len(live)],)))
        live[ascii_lowercase[len(live)]] = Stack(cards)
    for operation, index, number in steps:
        names = list(live)
        stack = names[index % len(names)]
        arguments: tuple[object, ...] = (Written(stack),)
        if operation is Operation.DRAW:
            arguments += (number % (len(live[stack]) + 3),)
        elif operation is Operation.STACK_ADD:
            arguments += (Written(names[number % len(names)]),)
        try:
            result = operation.ours(
                *(live[a.source] if isinstance(a, Written) else a for a in arguments)
            )
        except AssertionError:
            case.append(Call(operation, arguments, refused=True))
            continue
        given = result if isinstance(result, tuple) else [result] * isinstance(result, Stack)
        new = dict(zip(ascii_lowercase[len(live) :], given, strict=False))
        case.append(Call(operation, arguments, tuple(new)))
        live |= new
    return (*case, *(Call(look, (Written(name),)) for name in live for look in LOOKS))


@ensure(lambda result: len({call.item for case in result for call in case}) == 10, "Every item")
def fixed() -> list[Case]:
    """Give every colour pattern of up to 6 cards, and every two steps from two short stacks."""
    steps = [
        *product([Operation.DRAW], range(3), range(3)),
        *product([Operation.DEAL], range(3), [0]),
        *product([Operation.STACK_ADD], range(3), range(3)),
    ]
    patterns = (
        [colour[place] for place, colour in enumerate(colours)]
        for size in range(7)
        for colours in product([_RED, _BLACK], repeat=size)
    )
    deal = [(Operation.DEAL, 0, 0)]
    return [
        *(sequence([cards], []) for cards in ([], (), ["2C"], ("2D",), ["2D", "2C"], ["2C", "2D"])),
        *(sequence([[card]], []) for card in CARDS),
        *(single(Operation.NEW_STACK, cards) for cards in _INVALID),
        *(
            sequence([_RED[:size]], [(Operation.DRAW, 0, n)])
            for size in range(4)
            for n in range(size + 3)
        ),
        *(sequence([cards], deal) for cards in patterns),
        *(sequence([("2C",), ["2D"], []], [step]) for step in steps),
        *(
            sequence([_RED[:2], tuple(_BLACK[:2])], two)
            for two in product(steps, repeat=2)
            if two[0][1] == 0
        ),
        # A full deck, so that no rank or suit and no size is missed.
        sequence(
            [list(CARDS)],
            [
                (Operation.DRAW, 0, 53),
                (Operation.DRAW, 0, 52),
                (Operation.DEAL, 1, 0),
                (Operation.STACK_ADD, 2, 3),
            ],
        ),
    ]
