import pickle
from dataclasses import FrozenInstanceError

import numpy
import pytest

from crabcards import Deck, Split
from tests.support import split


@pytest.mark.parametrize(
    "cards",
    [[0, 1, 2], (0, 1, 2), range(3), numpy.arange(3), list(numpy.arange(3)), Deck([0, 1, 2])],
)
def test_any_sequence_gives_the_same_deck(cards):
    deck = Deck(cards)
    assert deck == Deck([0, 1, 2]) == [0, 1, 2]
    assert repr(deck) == "Deck([0, 1, 2])"
    assert hash(deck) == hash(Deck([0, 1, 2]))


def test_a_deck_equals_no_tuple_and_no_other_order():
    assert Deck([1, 2]) != (1, 2)
    assert Deck([1, 2]) != [2, 1]


def test_a_deck_copies_its_cards():
    cards = [1, 2, 3]
    deck = Deck(cards)
    cards[0] = 2
    assert deck == [1, 2, 3]


@pytest.mark.raising
def test_values_are_immutable():
    deal = split([1], [2])
    for value, field in (deal, "deck1"), (deal.deck1, "cards"):
        with pytest.raises(FrozenInstanceError):
            setattr(value, field, ())
        with pytest.raises(FrozenInstanceError):
            delattr(value, field)


@pytest.mark.raising
def test_an_index_past_the_end():
    with pytest.raises(IndexError):
        Deck([1])[1]


def test_a_split_survives_pickle_repr_and_hash():
    deal = split([1, 10], [])
    twins = {
        deal,
        pickle.loads(pickle.dumps(deal)),
        eval(repr(deal), {"Split": Split, "Deck": Deck}),
    }
    assert twins == {split([1, 10], [])}
    assert deal != split([], [1, 10])
