"""What a release promised stays: the public names, and values that were pickled with it."""

import doctest
import pickle

import pytest

import crabcards
import crabcards.testing
from crabcards import Stack, Suit, parse_split, play_recursive, rounds, suit_fairness
from tests.contracts.package import modules
from tests.support import ROOT, split

PUBLIC = {
    crabcards: """Deck Split play_a_round parse_lines compute_score play play_recursive rounds Round
        Outcome EndlessGameError RoundLimitError read_split parse_split format_split InputError
        Stack Suit suit_of count_suits suit_fairness Fairness game_length Card Rank""",
    crabcards.testing: (
        "decks splits stacks card_names input_texts all_splits check audit generated_tests"
        " cards ranks"
    ),
}
DEAL = split([1, 3, 5], [2, 4])
VALUES = [
    DEAL,
    next(rounds(DEAL)),
    play_recursive(DEAL),
    Stack(["AS"]),
    Suit.CLUBS,
    suit_fairness(dict.fromkeys(Suit, 5)),
]
ERRORS = [
    crabcards.EndlessGameError(DEAL, split([5, 2], [1, 4, 3]), 3, 6),
    crabcards.RoundLimitError(3),
    crabcards.InputError("line 1: no cards"),
]


@pytest.mark.parametrize("module", PUBLIC, ids=lambda module: module.__name__)
def test_the_public_names(module):
    assert sorted(module.__all__) == sorted(PUBLIC[module].split())
    assert all(hasattr(module, name) for name in module.__all__)


@pytest.mark.parametrize("release", ["1.0", "1.1", "1.2", "2.0"])
def test_what_a_release_stored_opens_whole(release):
    stored = pickle.loads((ROOT / f"tests/release/stored-{release}.pickle").read_bytes())
    assert stored["values"] == VALUES
    assert parse_split(stored["text"]) == DEAL
    for error, expected in zip(stored["errors"], ERRORS, strict=True):
        assert (type(error), str(error), vars(error)) == (
            type(expected),
            str(expected),
            vars(expected),
        )
    if release not in ("1.0", "1.1"):  # Those had no cards.
        card, rank = stored["cards"]
        assert (type(card), card, card.rank) == (crabcards.Card, "AS", rank)


def test_the_examples_in_docstrings():
    finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner()
    for module in modules():
        for docstring in finder.find(module, extraglobs=vars(crabcards)):
            if docstring.examples:  # Even an empty run would look at every source file.
                runner.run(docstring)
    assert runner.tries > 0
    assert runner.failures == 0
