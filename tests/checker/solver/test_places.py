"""Finding a solver's answers in its output, and reading them there."""

from itertools import count

import pytest

from crabcards.checker.solver.locating import locate
from crabcards.checker.solver.missing_parts import with_overlooked_parts, with_unreached_part
from crabcards.checker.solver.output import Stream, possible_scores
from crabcards.checker.solver.places import LAST_INTEGER, Address, answers_in
from crabcards.checker.solver.sightings import sightings_in
from tests.checker.solver.runs import CRASH, ONE, PLACES, TWO, printed, probed

CLOCK = count(10_000, 7)


def found(run_of):
    """Locate the answers, and read them for a deal that scores 11111 and 22222."""
    run = run_of(11111, 22222)
    run = printed(run) if isinstance(run, str) else run
    return {part: place.read(run)[0] for part, place in locate(*probed(run_of)).items()}


@pytest.mark.parametrize(
    "run_of",
    [
        lambda one, two: f"{one}\n{two}\n",
        lambda one, two: f"{two} {one}",
        lambda one, two: f"Part 1: {one:,}\nPart 2: \x1b[1m{two:,}\x1b[0m\n",
        lambda one, two: printed(stderr=f"a={one}, b={two}"),
        lambda one, two: f"{one} in {next(CLOCK)} ns\n{two}\n{next(CLOCK)}\n",
        lambda one, two: f"[{next(CLOCK)}] first {one}\n[{next(CLOCK)}] second {two}\n",
        lambda one, two: "round 1\n" * (one % 7) + f"x {one}\ny {two}\n" + "3\n" * (two % 5),
    ],
    ids=["bare", "swapped", "decorated", "stderr", "timings", "time stamps", "debug lines"],
)
def test_right_answers_are_found(run_of):
    assert found(run_of) == {ONE: 11111, TWO: 22222}


@pytest.mark.parametrize(
    ("run_of", "expected"),
    [
        (lambda one, two: f"Part 2: {two + 1}\nPart 1: {one + 1}\n", {ONE: 11112, TWO: 22223}),
        (lambda one, two: f"{one + 1}\n{two + 1}\n", {ONE: 11112, TWO: 22223}),
        (lambda one, two: f"{two + 1}\n", {TWO: 22223}),
        (lambda one, two: f"Part 1\n{one + 1}\n", {ONE: 11112}),
        (lambda one, two: f"Part 1: {one}\nPart 2: 0\n", {ONE: 11111, TWO: 0}),
        (lambda one, two: f"Part 1: {one}\nPart 2: {one}\n", {ONE: 11111, TWO: 11111}),
        (lambda one, two: f"{one}\n{one}\n", {ONE: 11111}),
        (lambda one, two: f"{one + 1} {one + 2} {one + 3}\n", {}),
        (lambda one, two: f"2020\n{next(CLOCK)}\n", {}),
    ],
    ids=[
        "by label",
        "by order",
        "a lone one is part 2",
        "a label above",
        "a placeholder",
        "one answer under both labels",
        "one answer twice",
        "too many to tell",
        "a constant and a clock",
    ],
)
def test_wrong_answers_are_found_if_something_marks_them(run_of, expected):
    assert found(run_of) == expected


def test_the_score_of_a_known_mistake_is_found_among_other_numbers():
    # With weights that start at 0, the score of 50 cards is less by their sum, 1275.
    places = found(lambda one, two: f"{two + 1} {two - 1275} {two + 2} {two + 3}")
    assert places == {TWO: 22222 - 1275}


def test_numbers_that_fit_both_parts_alike_go_to_one_of_them():
    # Only the first two probes, which have no sub-game, get a known score.
    def run_of(one, two):
        return f"{one if one == two else one + 1}"

    assert set(locate(*probed(run_of))) == {TWO}


def test_an_answer_that_is_worded_after_the_winner_is_found():
    probes, again = probed(lambda one, two: f"Me {two * (two % 2)}\nCrab {two * (1 - two % 2)}\n")
    assert set(locate(probes, again)[TWO].read(printed("Me 0\nCrab 5\n"))) == {0, 5}


@pytest.mark.parametrize("mark", [",", ".", "_", "'", "\u202f"])
def test_a_score_of_any_length_may_have_its_thousands_set_apart(mark):
    places = locate(*probed(lambda one, two: f"Part 2: {two:,}.".replace(",", mark)))
    for score in 303, 1303, 11303:
        assert places[TWO].read(printed(f"Part 2: {score:,}.".replace(",", mark))) == (score,)


def if_odd(score):
    return score if score % 2 else "none"


@pytest.mark.parametrize(
    ("run_of", "expected"),
    [
        (lambda one, two: f"a {if_odd(one)}\nb {two}", {ONE: 11111, TWO: 22222}),
        (lambda one, two: f"{one + 1}\n{two}", {ONE: 11112, TWO: 22222}),
        (lambda one, two: f"{two}" if one == two else "", {TWO: None}),
        (lambda one, two: f"won {two // 9}\n" * (one != two) + f"won {two}", {TWO: 22222}),
        (lambda one, two: f"{two}\nagain: {two}", {TWO: 22222}),
        (lambda one, two: f"{one // 10} moves\n{two}", {TWO: 22222}),
    ],
    ids=[
        "with gaps",
        "wrong and bare",
        "never after a sub-game",
        "a sub-game's",
        "an echo",
        "no score",
    ],
)
def test_a_part_that_goes_wrong_is_not_taken_for_an_absent_one(run_of, expected):
    probes, again = probed(run_of)
    places = with_overlooked_parts(locate(probes, again), probes, again)
    run = printed(run_of(11111, 22222))
    assert {part: next(iter(places[part].read(run)), None) for part in places} == expected


def test_a_solver_that_crashes_on_some_probes_is_read_on_the_others():
    def run_of(one, two):
        return f"Part 1: {one}\nPart 2: {two}" if one % 2 else printed(trouble=CRASH)

    places = with_overlooked_parts({}, *probed(run_of))
    assert [place.read(printed(run_of(11111, 22222))) for place in places.values()] == [
        (11111,),
        (22222,),
    ]


def test_a_crash_after_part_1_gives_part_2_a_place():
    probes, again = probed(lambda one, two: printed(f"{one}\n", trouble=CRASH))
    places = locate(probes, again)
    assert with_unreached_part(places, probes) == {ONE: places[ONE], TWO: LAST_INTEGER}


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("12345 ms, 1.12345, 1234 rounds, 123, 123456", []),
        ("star two: 12345", [(12345, TWO)]),
        ("Part 1 and part 2: 12345", [(12345, TWO)]),
        ("1) 12345\n23456", [(12345, ONE), (23456, None)]),
        ("part 12: 12345", [(12345, None)]),
        ("p2 = -1", [(-1, TWO)]),
        ("Part One:\n\nThe score is 12345\nPart Two\n23456", [(12345, ONE), (23456, TWO)]),
    ],
)
def test_what_is_sighted_and_how_it_is_labelled(text, seen):
    assert [(sighting.number, sighting.label) for sighting in sightings_in(printed(text))] == seen


def test_the_middle_of_a_long_output_is_passed_over():
    sightings = sightings_in(printed("\n".join(map(str, range(1000, 2000)))))
    assert [sighting.number for sighting in sightings] == [*range(1000, 1020), *range(1980, 2000)]


@pytest.mark.parametrize(
    ("text", "number"),
    [("7\ndone\n", 7), ("a -7", -7), ("2020-22", 22), ("none", None), ("9" * 5000, 10**200 - 1)],
    ids=["above words", "negative", "a hyphen", "no number", "too long to convert"],
)
def test_the_last_integer(text, number):
    assert Address(Stream.STDOUT, None, -1, -1).read(printed(text)) == number


def test_possible_scores():
    assert possible_scores("123 \x1b[31m12\x1b[0m34 32,033 123456 1,234,567") == {1234, 32033}


def test_a_crash_counts_against_part_1_only_if_that_has_no_answer():
    assert answers_in(PLACES, ONE, printed("Part 1: 5\n", trouble=CRASH)) == (5,)
    assert answers_in(PLACES, ONE, printed("", trouble=CRASH)) is None
    assert answers_in(PLACES, TWO, printed("Part 2: 5\n", trouble=CRASH)) is None
    assert answers_in(PLACES, TWO, printed("")) == ()
