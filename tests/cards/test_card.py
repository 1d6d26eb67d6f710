import copy
import json
import pickle

import pytest
from hypothesis import find, given
from hypothesis import strategies as st

from crabcards import Card, Rank, Stack, Suit
from crabcards.testing import cards, ranks, stacks


@pytest.mark.parametrize(
    ("name", "rank", "suit", "is_red"),
    [
        ("2C", Rank.TWO, Suit.CLUBS, False),
        ("10D", Rank.TEN, Suit.DIAMONDS, True),
        ("JH", Rank.JACK, Suit.HEARTS, True),
        ("QS", Rank.QUEEN, Suit.SPADES, False),
        ("KD", Rank.KING, Suit.DIAMONDS, True),
        ("AS", Rank.ACE, Suit.SPADES, False),
    ],
)
def test_what_a_card_tells(name, rank, suit, is_red):
    card = Card(name)
    assert (card.rank, card.suit, card.is_red) == (rank, suit, is_red)


def test_the_52_cards_are_each_rank_in_each_suit():
    assert [(card.suit, card.rank) for card in Stack.full()] == [
        (suit, rank) for suit in Suit for rank in sorted(Rank)
    ]
    assert sum(card.is_red for card in Stack.full()) == 26
    assert (min(Rank), max(Rank)) == (Rank.TWO, Rank.ACE)


@given(cards())
def test_a_card_stands_for_its_name(card):
    name = str(card)
    assert type(name) is str
    assert (card, hash(card), repr(card)) == (name, hash(name), repr(name))
    assert json.loads(json.dumps({card: card})) == {name: name}
    for twin in pickle.loads(pickle.dumps(card)), copy.deepcopy(card):
        assert (type(twin), twin) == (Card, card)


@pytest.mark.raising
def test_a_card_cannot_be_changed():
    with pytest.raises(AttributeError):
        Card("AS").rank = Rank.TWO
    with pytest.raises(AttributeError):
        Card("AS").owner = "me"


def test_a_stack_takes_cards_and_names_alike():
    stack = Stack([Card("AS"), "10H"])
    assert repr(stack) == "Stack(['AS', '10H'])"
    assert Card("10H") in stack
    assert pickle.dumps(stack) == pickle.dumps(Stack(["AS", "10H"]))
    with pytest.raises(AssertionError, match=r"^invalid stack$"):
        Stack([Card("AS"), "AS"])


@given(stacks(min_size=1))
def test_a_stack_gives_cards_from_either_end(stack):
    assert {type(card) for card in [*stack, *reversed(stack), stack[0], stack[-1]]} == {Card}
    assert list(reversed(stack)) == list(stack[::-1]) == list(stack)[::-1]


def test_drawing_from_a_slice_leaves_the_stack_alone():
    stack = Stack(["AS", "10H"])
    stack[:].draw(2)
    assert stack == Stack(["AS", "10H"])


@pytest.mark.raising
@pytest.mark.parametrize(("index", "error"), [(1, IndexError), (-2, IndexError), ("0", TypeError)])
def test_a_bad_index_raises_as_in_a_list(index, error):
    with pytest.raises(error):
        Stack(["AS"])[index]


def test_the_strategies_reach_the_highest_and_shrink_to_the_lowest():
    assert find(st.from_type(Card), lambda card: card.rank is Rank.ACE) == "AC"
    assert find(ranks(), lambda rank: rank > Rank.TEN) is Rank.JACK
