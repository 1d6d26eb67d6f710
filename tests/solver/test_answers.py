"""The rules by which a solver's answers are read."""

from itertools import count

import pytest

from crabcards.solver.answers import answers_at, find_answers, trial_of
from crabcards.solver.mistakes import Deviation
from crabcards.solver.scores import right_score
from crabcards.solver.simulation import play_as
from tests.solver.runs import ONE, TRIAL_DEALS, TWO, printed

_CLOCK = count(30_000, 7)
SMALL_DEAL = (1, 3, 5), (4, 6, 2)
RIGHT_1, RIGHT_2, FROM_THE_TOP = 84, 78, 69


def run_of(template, deal):
    one, two = right_score(deal, ONE), right_score(deal, TWO)
    stdout, _, stderr = template.partition("STDERR")
    values = {
        "one": one,
        "two": two,
        "one_off": one + 1,
        "two_off": two + 1,
        "from_top": play_as(frozenset({Deviation.SCORES_FROM_TOP}), deal, TWO).score,
        "deck1": play_as(frozenset({Deviation.SCORES_1}), deal, TWO).score,
        "first_deck1": play_as(frozenset({Deviation.SCORES_1}), deal, ONE).score,
        "deck2": play_as(frozenset({Deviation.SCORES_2}), deal, TWO).score,
        "pile1": list(play_as(frozenset(), deal, TWO).last_decks[0]),
        "pile2": list(play_as(frozenset(), deal, TWO).last_decks[1]),
        "small": two // 5,
        "winner": ["Crab", "I"][deal[0][0] % 2],
        "cards": list(deal[0]),
        "debug": "".join(f"round {card}: {deal[1]}\n" for card in deal[0][: deal[1][0] % 5]),
        "totals": "".join(f"total {one - less}\n" for less in (9, 5, 0)),
        "time": next(_CLOCK),
    }
    return printed(stdout.format(**values), stderr.format(**values))


def trials_of(template):
    return [trial_of(deal, run_of(template, deal), run_of(template, deal)) for deal in TRIAL_DEALS]


def reading(answers, template):
    """Return for each part what is read on a small deal, "?" if it is in doubt, or else None."""
    run = run_of(template, SMALL_DEAL)
    found = {part: location.read(run)[0] for part, location in answers.locations.items()}
    found |= dict.fromkeys(answers.doubts, "?")
    return found.get(ONE), found.get(TWO)


@pytest.mark.parametrize(
    "template",
    [
        "Part 1: {one}\nPart 2: {two}",
        "PART_2 = {two}\nPART_1 = {one}",
        "Day 22, part one: {one}, part two: {two}",
        "First part: {one}\nSecond part: {two}",
        "--- Part 1 ---\n{one}\n\n--- Part 2 ---\n{two}",
        "--- Part 1 ---\n{debug}Score: {one}\n--- Part 2 ---\n{debug}Score: {two}",
        "Part 1: {winner} won with {one} points\nPart 2: {winner} won with {two} points",
        "Part 1: {one:,} in {time} ns\nPart 2: {two:,} in {time}\n{time}",
        "Part 1: {one} (expected 31314)\nPart 2: {two} (expected 32760)",
        "Part 1: 306\nPart 2: 291\nPart 1: {one}\nPart 2: {two}",
        "Part 1: {one}\nPart 2: {two}\nPart 1: 306\nPart 2: 291",
        "\x1b[1mPart 1:\x1b[0m \x1b[32m{one}\x1b[0m\nPart 2: {two}.0",
        "{one}\nPart 1 took 0 ms\n{two}\nPart 2 took 0.25",
        "{one} (part 1) {two} (part 2)",
        "{one} for part 1 and {two} for part 2",
        "STDERRPart 1: {one}\nPart 2: {two}",
        "{one}\n{two}",
        "{one},{two}",
        "({one}, {two})",
        "{two}\n{one}",
        "{debug}{one}\n{debug}{two}\n{time}",
        "{cards} {one}\n{winner} {cards} {two}",
        "Part 1\nStarting score: {one_off}\nFinal: {one}\nPart 2\nMe {deck1}\nCrab {deck2}",
        "P1 wins {one}\nP2 {two}",
    ],
)
def test_both_right_answers_are_found(template):
    assert reading(find_answers(trials_of(template), None), template) == (RIGHT_1, RIGHT_2)


@pytest.mark.parametrize(
    ("template", "asked", "expected"),
    [
        # A label wins.
        ("{totals}Part 1: {one_off}", None, (RIGHT_1 + 1, None)),
        ("{totals}Part 1: {one}", None, (RIGHT_1, None)),
        ("{two}\nPart 1:\n{one_off}\nPart 2:\n{two_off}", None, (RIGHT_1 + 1, RIGHT_2 + 1)),
        ("Part 1: {one}\nPart 2: {one}", None, (RIGHT_1, RIGHT_1)),
        ("Part 1: {one}\nPart 2: 0", None, (RIGHT_1, 0)),
        ("Part 1: {one}\nRecursive: {one}", None, (RIGHT_1, "?")),
        ("Combat: {one}\nRecursive: {two}0", None, ("?", "?")),
        ("[part1] initial value {two_off}\n{one}", None, ("?", "?")),
        ("Part 1: {one}\nPart 1, checked: {one_off}", None, ("?", None)),
        ("{one}\nPart 1 gave 7 points", None, ("?", "?")),
        ("Part 1: {one}\nPart 2: TODO", None, (RIGHT_1, "?")),
        ("Part 1: {one}\nPart 2: TODO", ONE, (RIGHT_1, None)),
        # A position must be the only one that fits.
        ("{two}", None, (None, RIGHT_2)),
        ("sub-game {small}\n{two}", None, (None, RIGHT_2)),
        ("P1\n{pile1}\nScore: {deck1}\nP2\n{pile2}\nScore: {deck2}", None, (None, RIGHT_2)),
        ("{two}\n{two}", None, (None, RIGHT_2)),
        ("{one}\n{from_top}", None, (RIGHT_1, FROM_THE_TOP)),
        ("Me {deck1}\nCrab {deck2}", None, (None, RIGHT_2)),
        ("{from_top}\n{deck1}", None, ("?", "?")),
        ("{first_deck1}\n{deck1}", None, (0, 0)),
        ("{one}\n{one}", None, (RIGHT_1, "?")),
        # A score that nothing explains is never judged, and never overlooked.
        ("{one}\n{two_off}", None, ("?", "?")),
        ("total {one}\nAnswer: {one_off}", ONE, ("?", None)),
        ("Answer: {one}0STDERRtotal {one}", None, ("?", "?")),
        ("{two_off}\n{one}", None, (RIGHT_1, "?")),
        ("{one}\n{two_off}", TWO, (None, "?")),
        ("Part 1: {one}\n{two_off}", None, (RIGHT_1, "?")),
        ("{two_off}", None, ("?", "?")),
        ("done in {time}", None, (None, None)),
        # If it prints one score, the user may say whose it is.
        ("{two_off}", TWO, (None, RIGHT_2 + 1)),
        ("{one}", TWO, (None, RIGHT_1)),
        ("Part 1: {one}", TWO, (None, "?")),
    ],
)
def test_the_rules(template, asked, expected):
    assert reading(find_answers(trials_of(template), asked), template) == expected


@pytest.mark.parametrize(
    ("patterns", "asked", "expected"),
    [
        ([r"a=(\d+)", r"b=(\d+)"], None, (RIGHT_1, RIGHT_2 + 1)),
        ([r"a=(\d+)", r"b=(\d+)"], TWO, (None, RIGHT_2 + 1)),
        ([r"b=(\d+)"], TWO, (None, RIGHT_2 + 1)),
        ([r"a=(\d+)"], None, (RIGHT_1, None)),
        ([r"Part 2: (.*)"], None, (None, RIGHT_1)),
        ([r"b=(\d+)"], None, ("?", "?")),
        ([r"c=(\d+)"], ONE, ("?", None)),
    ],
)
def test_the_users_pattern_settles_it(patterns, asked, expected):
    template = "a=0\na={one} b={two_off}\nPart 2: {one:,}"
    assert reading(answers_at(patterns, trials_of(template), asked), template) == expected
