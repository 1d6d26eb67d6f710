"""Each wrong implementation is caught by the expected clause, and no right one is accused."""

import subprocess

import pytest

from crabcards.exercises.check import check_file
from crabcards.running.limits import Limits
from crabcards.testing import check
from tests.gallery.wrong import HERE, MISTAKES, NAMES
from tests.support import USER_ENVIRONMENT

pytestmark = pytest.mark.slow

RIGHT = {
    "plain": NAMES,
    "contracted": ("Deck", "Split", "play_a_round", "compute_score", "parse_lines"),
    "borrowed": ("play", "suit_of"),
    "bottom_first": ("Stack", "suit_of"),
    "tuples": ("Deck", "Split", "play_a_round", "play"),
}


@pytest.mark.parametrize("file", sorted(HERE.glob("right/*.py")), ids=lambda file: file.stem)
def test_a_right_implementation_passes(file):
    assert check(file, timeout=300, strict=file.stem == "contracted") == RIGHT[file.stem]


def failure_of(mistake, folder):
    file = folder / "it's mine.py"
    file.write_text(MISTAKES[mistake].source(), encoding="utf-8")
    report = check_file(file, Limits(300), seed=0, strict=False)
    assert report.verdict == "fails"
    (failure,) = report.failures
    return failure


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_wrong_implementation_is_caught_by_its_clause(mistake, tmp_path):
    failure = failure_of(mistake, tmp_path)
    assert (failure.name, failure.clause) == MISTAKES[mistake][:2]


@pytest.mark.parametrize(
    ("mistake", "smallest", "expected", "printed"),
    [
        (
            "cards compared as text",
            "play_a_round(Split(Deck([9]), Deck([10])))",
            "Split(Deck([]), Deck([10, 9]))",
            "[9, 10] []",
        ),
        (
            "score has only ten weights",
            "compute_score(Deck([1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10]))",
            "221",
            "220",
        ),
        (
            "length is remembered",
            "a = Stack(['2D']); b = a.draw(1); len(a)",
            "0, leaving a = Stack([]), b = Stack(['2D'])",
            "1 |  | 2D",
        ),
        ("decks add upside down", "Deck([1]) + Deck([2])", "Deck([1, 2])", "[2, 1]"),
        (
            "score remembers earlier decks",
            "compute_score(Deck([1])); compute_score(Deck([2]))",
            "2",
            "3",
        ),
        (
            "equality by identity",
            "Deck(list(range(5000, 5002))) == Deck([5000, 5001])",
            "True",
            "False",
        ),
        ("14 is a club", "suit_of(14)", "<Suit.DIAMONDS: 'Diamonds'>", "clubs"),
    ],
)
def test_the_input_is_smallest_and_the_line_reproduces_it(
    mistake, smallest, expected, printed, tmp_path
):
    failure = failure_of(mistake, tmp_path)
    assert (failure.input, failure.expected) == (smallest, expected)
    pasted = subprocess.run(
        failure.reproduce, shell=True, env=USER_ENVIRONMENT, capture_output=True, text=True
    )
    assert pasted.stdout == printed + "\n"
