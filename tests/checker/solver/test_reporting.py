"""What the report on a solver says."""

from dataclasses import asdict
from pathlib import Path

import pytest

from crabcards.checker.solver.command import DEAL_PATH
from crabcards.checker.solver.deals import Shape
from crabcards.checker.solver.feeds import DealFile, Feed
from crabcards.checker.solver.layouts import STANDARD
from crabcards.checker.solver.locating import locate
from crabcards.checker.solver.pacing import Shortfall
from crabcards.checker.solver.probing import Connection
from crabcards.checker.solver.reporting import Request, report_of, report_without_answers
from crabcards.checker.solver.reproducing import reproduction
from crabcards.checker.solver.results import Counterexample, Results
from crabcards.checker.solver.standing import Standing
from tests.checker.solver.runs import (
    CRASH,
    HANG,
    ONE,
    PLACES,
    TWO,
    WITH_SUB_GAME,
    answered,
    printed,
    probed,
)

DAY = Path("/aoc/day22")
REQUEST = Request("./solve", None, DAY)
STDIN = Feed("./solve")
TRIVIAL = (1,), (2,)
WRITE = r"printf 'Player 1:\n1\n\nPlayer 2:\n2\n'"


def through(path, line="./solve"):
    return Feed(line, files=(DealFile(Path(path), STANDARD),))


def reported(*examples, places=PLACES, shortfall=None):
    wrong = {example.part: example.deal for example in examples}
    standing = Standing(places, wrong, may_hang=bool(shortfall and shortfall.may_hang))
    longest = {part: 1500 * part for part in places}
    connection = Connection(STDIN, printed(), True, places)
    return report_of(
        REQUEST, connection, Results(standing, Shape.REGULAR, examples, longest, shortfall)
    )


@pytest.mark.parametrize(
    ("feed", "line"),
    [
        (STDIN, f"{WRITE} | ./solve"),
        (Feed("make && ./solve"), f"{WRITE} | (make && ./solve)"),
        (Feed(f"./solve {DEAL_PATH}"), f"{WRITE} > crabcards-deal.txt; ./solve crabcards-deal.txt"),
        (
            through(DAY / "my data/22"),
            '(copy="$(mktemp -d)" && cp -RL . "$copy" && cd "$copy"'
            f" && mkdir -p -- 'my data' && {WRITE} > 'my data/22' && (./solve))",
        ),
        (through("/aoc/22"), f"{WRITE}  # goes into a copy of '../22'"),
        (through(DAY / "22", "perl /aoc/day22/a.pl"), f"{WRITE}  # goes into a copy of '22'"),
    ],
)
def test_the_line_that_reproduces_a_failure(feed, line):
    assert reproduction(feed, TRIVIAL, DAY) == line


@pytest.mark.parametrize(
    ("output", "where"),
    [
        ("{two}\n", "on the last line of stdout"),
        ("{two}\n1\n", "on line 2 from the end of stdout"),
        ("Part 2: {two}\n", "after 'Part 2:' on stdout"),
        ("{one} rounds, score {two}\n", "after 'N rounds, score' on stdout"),
    ],
)
def test_the_report_says_where_the_answer_stands(output, where):
    places = locate(*probed(lambda one, two: output.format(one=one % 97, two=two)))
    report = reported(places=places)
    assert report.notes == [
        f"It reads standard input; part 2 stands {where}.",
        "No answer to part 1 was found in its output, so that is not checked.",
        "The longest game that it got right had 3,000 rounds in part 2, sub-games included.",
    ]
    assert report.checked == {"part 1": "not checked", "part 2": "passed"}


@pytest.mark.parametrize(
    ("may_hang", "verdict", "state"),
    [(False, "conforms", "passed"), (True, "not judged", "unfinished")],
)
def test_a_long_deal_that_was_not_got_through_is_told_and_not_blamed(may_hang, verdict, state):
    report = reported(shortfall=Shortfall(30_000, "it is slow", may_hang))
    assert (report.verdict, report.failures) == (verdict, [])
    assert report.checked == {"part 1": "passed", "part 2": state}
    assert asdict(report)["longest_game"] == {"part 1": 1500, "part 2": 3000}
    assert "Games of 30,000 rounds or more were not judged: it is slow." in report.notes[-1]


def test_the_first_wrong_part_gives_the_verdict():
    wrong = Counterexample(ONE, TRIVIAL, answered(TRIVIAL, one=1, trouble=HANG))
    hung = Counterexample(TWO, WITH_SUB_GAME, printed(trouble=HANG))
    report = reported(wrong, hung)
    assert (report.verdict, reported(hung).verdict) == ("fails", "timeout")
    shown = [(failure.got, failure.expected) for failure in report.failures]
    assert shown == [("6", "5"), (HANG.cause, "")]
    assert report.notes[1:-1] == [
        "Part 1 is wrong only with one card each, which no real input has.",
        "Part 2 matches none of the known mistakes.",
    ]


@pytest.mark.parametrize(
    ("run", "is_connected", "verdict", "words"),
    [
        (printed(), False, "not connected", "prints nothing, whatever the deal"),
        (printed("1\n2\n3\n4\n5\n"), True, "not judged", "prints 2 | 3 | 4 | 5"),
        (printed(trouble=CRASH), False, "crash", "To connect it"),
        (printed("", "No such file: '/aoc/22'", CRASH), False, "crash", "Make it relative"),
        (printed("", "Error: /aoc/22 (No such file)", CRASH), False, "crash", "Make it relative"),
        (printed("", "Error: ./aoc/22 (No such file)", CRASH), False, "crash", "To connect it"),
    ],
)
def test_a_solver_without_answers_is_told_why(run, is_connected, verdict, words):
    report = report_without_answers(REQUEST, Connection(STDIN, run, is_connected, {}))
    assert report.verdict == verdict and words in str(report)
