import json
from random import Random

import pytest

from crabcards import Stack, count_suits
from crabcards.cli import suits
from crabcards.cli.terminal import bar

CARDS = "2d", "10h", "A♠", "King of Hearts", "3c", "4c"


def test_deal_shows_the_piles_and_the_discards(cli):
    shown = (
        "Stack (6):      2D 10H AS KH 3C 4C\n"
        "Red (2):        2D 10H\n"
        "Black (2):      3C 4C\n"
        "Discarded (2):  AS KH\n"
    )
    assert (
        cli("deal", *CARDS) == cli("deal", "-", stdin="\n".join(CARDS).encode()) == (0, shown, "")
    )


def test_a_seeded_deal_is_the_librarys(cli):
    dealt = json.loads(cli("deal", "--seed", 3, "--json")[1])
    stack = Stack.full().shuffled(Random(3))
    assert dealt["stack"] == list(stack)
    assert (Stack(dealt["red"]), Stack(dealt["black"])) == stack.deal()
    assert sorted(sum(dealt["discarded"], dealt["red"] + dealt["black"])) == sorted(dealt["stack"])


@pytest.mark.parametrize(
    ("variables", "ten", "coloured"),
    [
        ({}, "10♥", True),
        ({"NO_COLOR": "1"}, "10♥", False),
        ({"PYTHONIOENCODING": "ascii"}, "10H", True),
    ],
)
def test_symbols_and_colour_suit_the_terminal(on_terminal, variables, ten, coloured):
    shown = on_terminal("deal", "2d", "10h", **variables)
    assert ten in shown
    assert ("\x1b[31m" in shown) == coloured


def test_trials_stand_beside_the_exact_distribution(cli):
    result = json.loads(cli("deal", "--trials", 200, "--seed", 1, "--json")[1])
    assert sum(row["count"] for row in result["sizes"]) == result["trials"] == 200
    assert result["exact_mean"] == pytest.approx(650 / 51)
    assert result["mean"] == pytest.approx(650 / 51, abs=0.6)
    assert "29.48%  █" in cli("deal", "--trials", 5)[1]


@pytest.mark.parametrize(("share", "drawn"), [(0, ""), (1 / 16, "█▌"), (1, "█" * 24)])
def test_a_bar_is_in_proportion(capsys, share, drawn):
    assert bar(share) == drawn


def test_suits_prints_the_specified_form_however_it_is_batched(cli, monkeypatch):
    monkeypatch.setattr(suits, "DEALS_PER_BATCH", 300)
    form = "Count of each suit:\nClubs: {}\nDiamonds: {}\nHearts: {}\nSpades: {}\n"
    assert cli("suits", "--seed", 1) == (0, form.format(*count_suits(1000, Random(1)).values()), "")


def test_the_fairness_test(cli):
    result = json.loads(cli("suits", "--seed", 1, "--test", "--json")[1])
    assert result["counts"] == {"clubs": 230, "diamonds": 259, "hearts": 255, "spades": 256}
    assert result["test"] == pytest.approx(
        {"expected": 250, "statistic": 2.168, "p_value": 0.5383}, abs=1e-4
    )
    assert "Chi-square: 2.168" in cli("suits", "--seed", 1, "--test")[1]


@pytest.mark.parametrize("deals", [0, 19])
def test_too_few_deals_are_said_to_be(cli, deals):
    assert "Too few deals" in cli("suits", "--deals", deals, "--test")[1]


def test_bars_and_progress_on_a_plain_terminal(on_terminal):
    shown = on_terminal("suits", "--test", PYTHONIOENCODING="ascii")
    assert "1,000 of 1,000 deals" in shown and "#" * 24 in shown
