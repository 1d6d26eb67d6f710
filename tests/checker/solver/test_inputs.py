"""Deciding how a solver may take its deal: the command, the files and their layouts."""

from pathlib import Path

import pytest

from crabcards.checker.solver.command import DEAL_PATH, readings, words_of
from crabcards.checker.solver.feeds import DealFile, Feed, FixedFile, direct_feeds
from crabcards.checker.solver.inputs import (
    NearbyFile,
    candidate_groups,
    feed_through_files,
    names_in_error,
    names_in_sources,
)
from crabcards.checker.solver.layouts import EXAMPLE, STANDARD, Layout, layout_of
from tests.checker.solver.runs import PROBES

DAY = Path("/aoc/day22")
REAL = STANDARD.write(PROBES[0])
SMALL = (1, 4), (3, 2)


@pytest.mark.parametrize(
    ("command", "likeliest"),
    [
        ("./solve {} --input={} <{}", "./solve P --input=P <P"),
        ("python -c 'seen = {}; print(\"{}\".format(f({})))'", None),
        ("python -c \"seen = {}; open('{}')\"", "python -c \"seen = {}; open('P')\""),
        ("sh -c 'solve {}' '{}'", "sh -c 'solve P' 'P'"),
        ("sh -c 'solve --input={}'", "sh -c 'solve --input=P'"),
    ],
)
def test_braces_are_the_path_only_where_they_stand_for_it(command, likeliest):
    assert readings(command)[0].replace(DEAL_PATH, "P") == (likeliest or command)


def test_standard_input_is_tried_before_an_added_argument():
    assert [feed.line for feed in direct_feeds("./solve ")] == ["./solve ", f"./solve {DEAL_PATH}"]
    assert [feed.line for feed in direct_feeds("./solve {}")] == [f"./solve {DEAL_PATH}"]


def test_the_words_of_a_command():
    assert words_of("a 'b c'|d --in=e 'open") == ["a", "b c", "|", "d", "e"]


@pytest.mark.parametrize(
    ("name", "text", "written"),
    [
        ("input", REAL, "Player 1:\n1\n4\n\nPlayer 2:\n3\n2\n"),
        ("input", "Player 1: 9, 2\r\nPlayer 2: 5, 8", "Player 1: 1, 4\r\nPlayer 2: 3, 2"),
        ("input", "9 2 6 3 1\n5 8 4 7 10\n", "1 4\n3 2\n"),
        ("p2.txt", "5,8,4", "3,2"),
        ("deck1.txt", "", "1\n4\n"),
        ("mine", "Player 2:\n5\n8\n", "Player 2:\n3\n2\n"),
        ("input", "1721\n979\n", STANDARD.write(SMALL)),
        ("input", "Player 1:\n5\n\nPlayer 2:\n1\n2\n", STANDARD.write(SMALL)),
    ],
    ids=["real", "edited", "bare", "one deck", "missing", "one heading", "no deal", "a lone card"],
)
def test_a_new_deal_takes_the_layout_of_the_old(name, text, written):
    assert layout_of(name, text).write(SMALL) == written


def test_file_names_in_source_code():
    source = """open("../inputs/22"); read('day22.in'); print("hello"); open("../inputs/22")"""
    assert names_in_sources([source]) == ["../inputs/22", "day22.in", "input.txt"]


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("FileNotFoundError: [Errno 2] No such file or directory: 'my deal'", ["my deal"]),
        ("java.io.FileNotFoundException: data/22 (No such file) in java.base", ["data/22"]),
        ("cannot open day22.txt.", ["day22.txt"]),
        ("File 'solve.py', line 3\nIndexError", []),
    ],
)
def test_file_names_in_an_error(message, names):
    assert names_in_error(message) == names


def names_of(files):
    return [[path.name for path in group] for group in candidate_groups(files)]


def test_real_and_missing_inputs_go_first_and_together_and_examples_last():
    files = [
        NearbyFile(DAY / "input.txt", "", is_named_in_source=True),
        NearbyFile(DAY / "day1.txt", "1721\n979\n", is_named_in_source=True),
        NearbyFile(DAY / "test.txt", REAL, is_own=True),
        NearbyFile(DAY / "puzzle", STANDARD.write(EXAMPLE), is_own=True),
        NearbyFile(DAY / "22.in", REAL, is_own=True),
        NearbyFile(DAY / "__init__.py", "", is_own=True),
        NearbyFile(DAY / "video", None, is_own=True),
        NearbyFile(DAY.parent / "sample", REAL),
    ]
    assert names_of(files) == [["22.in", "input.txt"], ["day1.txt"], ["test.txt"], ["puzzle"]]


def test_two_decks_in_one_folder_make_a_pair():
    one, two = (" ".join(map(str, deck)) for deck in PROBES[0])
    first = NearbyFile(DAY / "p1", one)
    assert names_of([NearbyFile(DAY / "p2", two), first]) == [["p1", "p2"]]
    assert names_of([NearbyFile(DAY.parent / "p2", two), first]) == []
    assert names_of([NearbyFile(DAY / "p2", one), first]) == []


def test_a_missing_example_gets_the_example_and_an_earlier_guess_is_put_back():
    mine, data, test, old = (DAY / name for name in ("mine", "data", "test", "old"))
    feed = feed_through_files(
        "./solve", [mine], [data, test], {mine: REAL[:-1]}, {old: "as it was"}
    )
    assert feed.files == (DealFile(data, STANDARD), DealFile(mine, STANDARD.trimmed()))
    assert feed.fixed == (FixedFile(old, "as it was"), FixedFile(test, STANDARD.write(EXAMPLE)))


def test_the_files_that_a_feed_drops_get_the_decoy():
    kept, dropped = DealFile(DAY / "a", STANDARD), DealFile(DAY / "b", Layout((2,), ("", ""), ","))
    feed = Feed("./solve", files=(kept, dropped)).narrowed_to([kept], SMALL)
    assert (feed.files, feed.fixed) == ((kept,), (FixedFile(dropped.path, "3,2"),))
