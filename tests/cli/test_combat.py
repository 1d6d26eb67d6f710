import json
import re
import sys

import pytest
from matplotlib.figure import Figure

from crabcards import game_length, read_split, rounds
from crabcards.cli import main
from crabcards.cli.plot import MAX_POINTS, draw_game
from crabcards.combat.words import sizes
from tests.support import ENDLESS, EXAMPLE, seeded_deal


@pytest.mark.parametrize(
    ("text", "is_terminal", "said"),
    [
        (
            "4 1\n2",
            True,
            "two lines: player 1 has 2 cards with 4 on top, and player 2 has 1 card with",
        ),
        ("4 1\n2", False, ""),
        ("Player 1: 4 1\nPlayer 2: 2", True, ""),
    ],
)
def test_a_terminal_is_told_how_a_file_without_headings_was_read(
    tmp_path, capsys, monkeypatch, text, is_terminal, said
):
    (tmp_path / "deal").write_text(text)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert main(["combat", "--part", "1", str(tmp_path / "deal")]) == 0
    printed = capsys.readouterr()
    assert printed.out.strip().isdecimal()
    assert said in printed.err and bool(printed.err) == bool(said)


def test_both_parts(cli):
    assert cli("combat", stdin=EXAMPLE.read_text().encode("utf-16")) == (
        0,
        "Part 1: player 2 wins after 29 rounds with a score of 306.\n"
        "Part 2: player 2 wins with a score of 291.\n",
        "",
    )


@pytest.mark.parametrize(("part", "score"), [(1, 306), (2, 291)])
def test_one_part_is_the_score_alone(cli, part, score):
    assert cli("combat", EXAMPLE, "--part", part) == (0, f"{score}\n", "")


def test_an_endless_part_1_has_no_score_but_part_2_has(cli):
    status, out, err = cli("combat", ENDLESS, "--part", 1)
    assert (status, out) == (1, "") and "never ends" in err
    status, out, _ = cli("combat", ENDLESS, "--json")
    shared = {"deck1": [5, 2], "deck2": [1, 4, 3]}
    assert status == 0
    assert json.loads(out) == {
        "part1": shared
        | {"ending": "endless", "winner": None, "score": None, "rounds": 3, "period": 6},
        "part2": shared
        | {"ending": "repetition", "winner": 1, "score": 12, "rounds": None, "period": None},
    }


@pytest.mark.parametrize("more", [[], ["--trace"], ["--json"]])
def test_the_round_limit_names_its_flag(cli, more):
    assert cli("combat", EXAMPLE, "--max-rounds", 29, *more)[0] == 0
    status, _, err = cli("combat", EXAMPLE, "--max-rounds", 28, *more)
    assert (status, err.count("--max-rounds")) == (1, 2)


def test_a_score_in_one_part_does_not_make_up_for_the_limit_in_the_other(cli):
    deal = b"Player 1: 1 3 6\nPlayer 2: 2 4 5"
    status, out, err = cli("combat", "--max-rounds", 11, "--trace", stdin=deal)
    assert (status, out.count("with a score of"), err.count("--max-rounds")) == (1, 1, 1)


def test_the_classic_trace(cli):
    lines = cli("combat", EXAMPLE, "--part", 1, "--trace")[1].splitlines()
    assert lines[:7] == [
        "-- Round 1 --",
        "Player 1's deck: 9, 2, 6, 3, 1",
        "Player 2's deck: 5, 8, 4, 7, 10",
        "Player 1 plays: 9",
        "Player 2 plays: 5",
        "Player 1 wins the round!",
        "",
    ]
    assert lines[29 * 7 :] == ["306"]


def test_a_sub_game_is_traced_inside_its_round(cli):
    out = cli("combat", "--part", 2, "--trace", stdin=b"Player 1: 1 3\nPlayer 2: 2 4 5")[1]
    assert [line for line in out.splitlines() if "ound" in line][:5] == [
        "-- Round 1 (Game 1) --",
        "-- Round 1 (Game 2) --",
        "Player 2 wins round 1 of game 2!",
        "Player 2 wins round 1 of game 1!",
        "-- Round 2 (Game 1) --",
    ]


def test_the_json_trace_is_one_object_a_line(cli):
    *played, answers = map(json.loads, cli("combat", ENDLESS, "--trace", "--json")[1].splitlines())
    assert [record["part"] for record in played] == [1] * 9 + [2] * 9
    assert played[0] == {
        "part": 1,
        "game": 1,
        "round": 1,
        "depth": 0,
        "deck1": [1, 3, 5],
        "deck2": [2, 4],
        "cards": [1, 2],
        "winner": 2,
        "by_sub_game": False,
    }
    assert list(answers) == ["part1", "part2"]


def test_progress_shows_on_a_terminal(on_terminal):
    assert re.search(r"\d+ rounds of part 1", on_terminal("combat", EXAMPLE))


def drawn(deal, recursive):
    axes = Figure().add_subplot()
    draw_game(axes, deal, recursive=recursive)
    return axes, list(zip(*(line.get_ydata() for line in axes.lines), strict=True))


@pytest.mark.parametrize("recursive", [False, True])
def test_the_plot_shows_the_sizes_of_the_outermost_game(recursive):
    deal = read_split(EXAMPLE)
    axes, points = drawn(deal, recursive)
    all_rounds = rounds(deal, recursive=recursive)
    outermost = [sizes(played.split) for played in all_rounds if played.game == 1]
    assert points == [*outermost, (0, 10)]
    assert not axes.patches


def test_the_plot_marks_the_cycle():
    (cycle,) = drawn(read_split(ENDLESS), False)[0].patches
    assert (cycle.get_x(), cycle.get_width()) == (3, 6)


def test_a_sampled_plot_keeps_its_first_and_last_round(monkeypatch):
    monkeypatch.setattr("crabcards.cli.plot.MAX_POINTS", 4)
    axes, points = drawn(read_split(EXAMPLE), False)
    assert list(axes.lines[0].get_xdata()) == [0, 8, 16, 24, 29]
    assert (points[0], points[-1]) == ((5, 5), (0, 10))


@pytest.mark.slow
def test_a_long_plot_is_sampled_to_its_end():
    deal = seeded_deal(100, 0)
    assert game_length(deal) > MAX_POINTS
    _, points = drawn(deal, False)
    assert len(points) <= MAX_POINTS + 1 and 0 in points[-1]


def test_the_plot_is_saved_but_never_over_the_input(cli, tmp_path):
    picture = tmp_path / "game.png"
    picture.write_text(EXAMPLE.read_text())
    assert cli("combat", picture, "--plot", picture)[0] == 2
    assert picture.read_text() == EXAMPLE.read_text()
    assert cli("combat", EXAMPLE, "--plot", picture)[0] == 0
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_a_plot_is_not_saved_to_a_folder(cli, tmp_path):
    (tmp_path / "folder.svg").mkdir()
    for target in f"{tmp_path}/out.svg/", f"{tmp_path}/out.svg/.", tmp_path / "folder.svg":
        status, shown, complaint = cli("combat", EXAMPLE, "--plot", target)
        assert (status, shown) == (2, "")
        assert "names a folder" in complaint
