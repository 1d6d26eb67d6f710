"""The arguments of the command line's functions that decide, and neither read nor print."""

from argparse import ArgumentTypeError

import pytest
from hypothesis import strategies as st

from crabcards import rounds
from crabcards.cli import arguments, combat, deal, trace
from crabcards.cli.combat import Answer, Ending
from crabcards.combat.text import read_deal
from crabcards.testing import card_names, splits, stacks
from tests.contracts.generation import same_examples
from tests.subject import Subject, calls_of

_DEALS = splits(max_size=7)
_GAMES = {"split": _DEALS, "max_rounds": st.just(10**6)}
_ANSWERS = st.sampled_from(
    [
        Answer("", Ending.ROUND_LIMIT),
        Answer("", Ending.ENDLESS),
        Answer("", Ending.EMPTY_DECK, winner=1, score=2, deck1=(1, 0), deck2=()),
    ]
)
_ROUNDS = _DEALS.map(lambda deal: next(rounds(deal)))


def _as_read(text):
    split, reading = read_deal(text)
    return {"split": split, "reading": reading}


@st.composite
def _dealt(draw):
    stack = draw(stacks(max_size=12))
    if len(stack) % 2 == 1:
        stack.draw(1)
    cards = tuple(stack)
    red, black = stack.deal()
    return {"cards": cards, "piled": (*red, *black)}


SUBJECTS = [
    Subject(
        arguments,
        {
            "parse_number": {
                "text": st.sampled_from(
                    ["0", "1", "1.5", "-1", "1_000", "nan", "inf", "1e18", "x"]
                ),
                "kind": st.sampled_from([int, float]),
                "least": st.integers(0, 1),
            },
            "positional_words": {"words": st.lists(st.sampled_from(["a", "-b", "--"]), max_size=4)},
        },
        raises={"parse_number": ArgumentTypeError},
        skip=["_add_command", "_Parser.__init__", "_Parser.error"],
        testing={"examples": 40},
    ),
    Subject(
        deal,
        {"discarded_pairs": _dealt(), "with_symbol": {"card": card_names()}},
        skip=["_given_stack", "_show_deal", "_count_pile_sizes", "_show_trials"],
        testing={"examples": 25},
    ),
    Subject(
        combat,
        {
            "classic_answer": _GAMES,
            "recursive_answer": _GAMES,
            "how_it_was_read": st.sampled_from(["4 1\n2", "[3], [1, 2]"]).map(_as_read),
            "exit_status": {"answers": st.lists(_ANSWERS, min_size=1, max_size=2)},
        },
        skip=["_play_part", "Answer.__init__"],
        testing={"examples": 25},
    ),
    Subject(
        trace,
        {"opening_lines": {"event": _ROUNDS}, "round_as_json": {"played": _ROUNDS}},
        skip=["print_trace"],
        testing={"examples": 10},
    ),
]


@pytest.mark.parametrize(("subject", "name"), calls_of(SUBJECTS))
def test_the_contracts_hold(subject, name):
    with same_examples():
        subject.generated_tests()(name)
