import shlex
import subprocess
import sys

import pytest

from crabcards import InputError, parse_split, play_recursive
from crabcards.checker.python.cases import ends
from crabcards.checker.solver.deals import Deals
from crabcards.checker.solver.judge import check_solver
from crabcards.combat.words import pool, sizes
from tests.gallery.wrong import SOLVER, SOLVER_MISTAKES, changed

pytestmark = pytest.mark.usefixtures("without_replay")
PYTHON = f"{shlex.quote(sys.executable)} -IS"


def verdict(command, part=2, any_deal=False, timeout=60):
    return check_solver(command, Deals(part, any_deal, seed=0), timeout, lambda done: None)


def solver_with(folder, old, new):
    (folder / "solver.py").write_text(changed(SOLVER, old, new))
    return f"{PYTHON} {shlex.quote(str(folder / 'solver.py'))}"


@pytest.mark.parametrize(("part", "argument", "any_deal"), [(1, "", False), (2, "{}", True)])
def test_a_right_solver_conforms(part, argument, any_deal):
    command = f"{PYTHON} {shlex.quote(str(SOLVER))} {part} {argument} && printf '\\033[0m'"
    assert verdict(command, part, any_deal).verdict == "conforms"


@pytest.mark.parametrize("mistake", SOLVER_MISTAKES)
def test_each_known_mistake_shows_on_a_small_deal(mistake, tmp_path):
    (failure,) = verdict(solver_with(tmp_path, *SOLVER_MISTAKES[mistake]) + " 2").failures
    deal = parse_split(failure.input)
    assert len(pool(deal)) <= 12
    assert failure.expected == str(play_recursive(deal).score) != failure.got
    pasted = subprocess.run(failure.reproduce, shell=True, capture_output=True, text=True)
    assert pasted.stdout == f"Part 2: {failure.got}\n"


def test_a_mistake_on_large_deals_is_shrunk(tmp_path):
    command = solver_with(tmp_path, "sum(i * card", "sum(min(i, 21) * card") + " 1 {}"
    (failure,) = verdict(command, part=1).failures
    assert sizes(parse_split(failure.input)) == (11, 11)


def test_default_deals_look_like_real_ones():
    deals = list(Deals(2, False, seed=1))
    for deal in deals:
        half, other_half = sizes(deal)
        assert half == other_half and pool(deal) == set(range(1, 2 * half + 1))
        assert ends(deal) and not play_recursive(deal).by_repetition
    assert sizes(deals[0]) == (1, 1) and sizes(deals[-1]) == (25, 25)


def test_only_any_deal_blames_a_solver_for_card_0(tmp_path):
    command = solver_with(tmp_path, "part.split()[2:]]", "part.split()[2:] if int(card)]") + " 1"
    assert 0 in pool(parse_split(verdict(command, 1, any_deal=True).failures[0].input))


@pytest.mark.parametrize(
    ("command", "expected", "cause"),
    [
        ("sleep 60", "timeout", "after 1 seconds"),
        ("yes", "flood", "64 MB"),
        ("echo broken >&2; exit 3", "crash", "exit status 3: broken"),
        ("echo done", "fails", "no integer"),
    ],
)
def test_a_misbehaving_solver_is_shown_its_deal(command, expected, cause):
    report = verdict(command, timeout=1 if expected == "timeout" else 60)
    assert (report.verdict, report.failures[0].input) == (
        expected,
        "Player 1:\n1\n\nPlayer 2:\n2\n",
    )
    assert cause in report.failures[0].got


def test_a_command_that_does_not_exist_is_bad_usage():
    with pytest.raises(InputError, match="cannot be run"):
        verdict("./no-such-solver")
