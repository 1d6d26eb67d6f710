import copy
import pickle
import re
from fractions import Fraction
from random import Random, SystemRandom

import numpy
import pytest

from crabcards import InputError, Stack
from crabcards.cards.odds import patterns_by_pile_size
from tests.evidence.exhaustive.checks import colour_patterns


def test_a_stack_copies_its_cards():
    cards = ["AS", "KH"]
    stack = Stack(cards)
    cards.pop()
    assert stack.draw(1) + stack == Stack(("AS", "KH"))
    assert cards == ["AS"]


def test_numpy_values_are_plain_afterwards():
    stack = Stack(list(numpy.array(["AS", "KH"])))
    assert repr(stack.draw(numpy.int64(1))) == "Stack(['AS'])"


def test_equality_iteration_and_membership():
    stack = Stack(["AS", "KH"])
    assert stack != Stack(["KH", "AS"]) and stack != ["AS", "KH"]
    assert list(stack) == ["AS", "KH"]
    assert "KH" in stack and "K" not in stack
    with pytest.raises(TypeError, match="unhashable"):
        hash(stack)


def test_copies_are_independent():
    stack = Stack(["AS", "KH"])
    for twin in copy.copy(stack), pickle.loads(pickle.dumps(stack)):
        assert (twin.draw(1), len(stack)) == (Stack(["AS"]), 2)


def test_a_ten_has_its_colour():
    assert Stack(["2D", "10H"]).deal() == (Stack(["2D", "10H"]), Stack([]))


def test_a_seed_repeats_a_shuffle():
    deck = Stack.full()
    assert deck.shuffled(Random(7)) == deck.shuffled(Random(7)) != deck.shuffled(Random(8))
    assert set(deck.shuffled(SystemRandom())) == set(deck)


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("as Th,10d\n2c", "AS 10H 10D 2C"),
        ("A♠ K♥\ufe0f, 10♢", "AS KH 10D"),
        ("Ace of Spades, ten  OF\nhearts 2 of clubs", "AS 10H 2C"),
        ("\ufeff AS ,\r\n", "AS"),
        ("", ""),
        ("7h4c9d 10sAS", "7H 4C 9D 10S AS"),
        ("C7 H10 ♠A ♡2♣3", "7C 10H AS 2H 3C"),
        ("7-H, Q-S d-4", "7H QS 4D"),
        ("\U0001f0a1 \U0001f0ba\U0001f0dd", "AS 10H QC"),
        ("[ 9 ❤ ] , [ 4 ♠ ] T❤\ufe0f", "9H 4S 10H"),
        ("[ 7d, 2c ]", "7D 2C"),
        ("['2D', '10H']", "2D 10H"),
        ('[Card("As"), Card("Ace of Hearts")]', "AS AH"),
        (repr(Stack(["2D", "10H"])), "2D 10H"),
    ],
)
def test_cards_as_people_type_them(text, cards):
    assert str(Stack.parse(text)) == cards


@pytest.mark.raising
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AS Eleven of Bananas", "'Eleven of Bananas' is not a card"),
        ("Ace of Bananas", "'Ace of Bananas' is not a card"),
        ("1S", "'1S' is not a card"),
        ("AS KH Ace", "'Ace' is not a card"),
        ("Ace of", "'Ace' is not a card"),
        ("ASKX", "'ASKX' is not a card"),
        ("♠ A K", "'K' is not a card"),
        ("\U0001f0ac", "is the knight of spades, which is not one of the 52"),
        ("AS\U0001f0cf", "is the black joker, which is not one of the 52"),
        ("Th KS 10♥", "10H is given twice, as 'Th' and '10♥'"),
    ],
)
def test_parse_names_the_card_at_fault(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        Stack.parse(text)


def test_a_whole_deck_may_run_together():
    assert Stack.parse("".join(f"{card[:-1]}-{card[-1]}" for card in Stack.full())) == Stack.full()


def test_the_exact_odds_match_the_real_deal_and_the_known_mean():
    piles = [Stack(cards).deal() for cards in colour_patterns(8) if len(cards) == 8]
    sizes = [len(red) for red, black in piles if len(red) == len(black)]
    assert patterns_by_pile_size(4) == {size: sizes.count(size) for size in (0, 2, 4)}
    full = patterns_by_pile_size(26)
    assert Fraction(sum(size * n for size, n in full.items()), sum(full.values())) == Fraction(
        650, 51
    )
