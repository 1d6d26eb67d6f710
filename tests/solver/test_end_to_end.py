"""Checks real solvers from end to end. The other files test each decision without a process."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from crabcards import InputError, parse_split, play_recursive, rounds
from crabcards.combat.words import pool, sizes
from crabcards.reports.outcomes import OUR_FAULT
from crabcards.running import folders
from crabcards.running.limits import Limits
from crabcards.running.processes.confinement import can_confine
from crabcards.samples.chosen import chosen
from crabcards.solver import connecting, deals, examination, reporting, scores
from crabcards.solver.check import Request, check_solver
from crabcards.solver.mistakes import CATALOGUE, GIVES_UP, Part
from tests.gallery.habits import BARE, BOTH, HABITS, NEEDING_A_FLAG, REAL, STDIN, Habit
from tests.gallery.wrong import SOLVER, SOLVER_MISTAKES, changed
from tests.support import contents_of, python

pytestmark = pytest.mark.usefixtures("without_replay")
PYTHON = f"{shlex.quote(sys.executable)} -IS"
COMMAND = f"{PYTHON} solver.py"


@pytest.fixture
def verdict(tmp_path, monkeypatch):
    """Lay a solver out, and check it from its folder."""
    folder = tmp_path / "aoc" / "2020"

    def run(habit, command=COMMAND, mistake=(), seconds=120, part=None, **options):
        monkeypatch.chdir(habit.lay_out(folder, mistake and changed(SOLVER, *mistake)))
        before = contents_of(tmp_path)
        request = Request(command, part=part and Part(part), **options)
        report = check_solver(request, Limits(seconds, 300))
        assert contents_of(tmp_path) == before
        return report

    return run


def keep_long_deals(monkeypatch, count):
    def fewer(group):
        return chosen(group)[:count] if group == "realistic" else chosen(group)

    monkeypatch.setattr(examination, "chosen", fewer)


@pytest.fixture
def few_deals(monkeypatch):
    """For tests of connecting, which neither the random deals nor the long ones touch."""
    keep_long_deals(monkeypatch, 0)
    monkeypatch.setattr(deals, "SAMPLES", {2: 2, 6: 14, 50: 1})


PLAIN = Habit(STDIN, BOTH, "")


def pasted(failure):
    return subprocess.run(failure.reproduce, shell=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize(("part", "argument", "any_deal"), [(1, "", False), (2, "{}", True)])
@pytest.mark.slow
def test_a_right_solver_conforms(verdict, monkeypatch, part, argument, any_deal):
    keep_long_deals(monkeypatch, 4)
    command = f"{PYTHON} {shlex.quote(str(SOLVER))} {part} {argument} && printf '\\033[0m'"
    report = verdict(PLAIN, command, seconds=900, part=part, any_deal=any_deal)
    assert (report.verdict, report.checked) == ("conforms", {f"part {part}": "passed"})
    assert report.longest_game[f"part {part}"] > (2_000 if part == 1 else 1_000_000)


@pytest.mark.usefixtures("few_deals")
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name == "a fixed file" else pytest.mark.slow)
        for name in HABITS
    ],
)
def test_a_habit_needs_no_edit_and_no_flag(verdict, name):
    report = verdict(HABITS[name])
    assert report.verdict == "conforms", report
    assert HABITS[name].found in " ".join(report.notes)
    assert report.checked == {"part 1": "passed", "part 2": "passed"}


@pytest.mark.usefixtures("few_deals")
@pytest.mark.parametrize("name", NEEDING_A_FLAG)
@pytest.mark.slow
def test_where_no_rule_applies_the_report_names_the_flag_that_settles_it(verdict, name):
    habit, (flag, value) = NEEDING_A_FLAG[name]
    report = verdict(habit)
    assert report.verdict in ("not connected", "not judged") and flag in str(report)
    assert set(report.checked.values()) == {"not checked"}
    options = {"answers": [value]} if flag == "--answer" else {"input_file": Path(value).absolute()}
    report = verdict(habit, **options)
    assert report.verdict == "conforms" and habit.found in str(report)


@pytest.mark.usefixtures("few_deals")
@pytest.mark.parametrize("title", [title for title in SOLVER_MISTAKES if title != GIVES_UP.title])
@pytest.mark.slow
def test_each_known_mistake_is_found_among_bare_numbers_and_named(verdict, title):
    # These two make games endless, in part 1 too, and so cost their time limit.
    slow = "under first" in title and "higher" not in title
    only_part_2 = slow or title.startswith("No sub-game")
    habit = Habit(STDIN, "print(solve(*decks, 2))" if only_part_2 else BARE, "")
    if title == "Cards are compared as text":  # We cannot foretell its part 2 on 50 cards.
        habit = PLAIN
    hangs = title == "Repetition is not checked"
    report = verdict(
        habit,
        mistake=SOLVER_MISTAKES[title],
        seconds=5 if hangs else 120,
        part=2 if only_part_2 else None,
    )
    assert report.checked["part 2"] == "failed"
    assert f"Part 2 behaves like this mistake: {title}." in report.diagnosis
    assert "it first goes wrong" in report.diagnosis
    in_part_1 = any(mistake.title == title and 1 in mistake.parts for mistake in CATALOGUE)
    assert report.checked.get("part 1") == (
        None if only_part_2 else "failed" if in_part_1 else "passed"
    )
    failure, deal = report.failures[-1], parse_split(report.failures[-1].input)
    assert len(pool(deal)) <= 12
    if not hangs:
        assert failure.expected == str(play_recursive(deal).score) != failure.got
        assert pasted(failure).split()[-1] == failure.got


@pytest.mark.slow
def test_a_cap_on_rounds_is_found_on_a_long_deal_and_named(verdict, few_deals, monkeypatch):
    keep_long_deals(monkeypatch, 3)
    report = verdict(PLAIN, mistake=SOLVER_MISTAKES[GIVES_UP.title])
    assert report.checked == {"part 1": "passed", "part 2": "failed"}
    assert GIVES_UP.title in report.diagnosis and "after 201 rounds" in report.diagnosis


@pytest.mark.parametrize(
    ("in_a_long_game", "expected", "words"),
    [
        ("(again := lambda: again())()", "crash", "The call stack overflows in a long game"),
        ("[][0]", "crash", "look for a limit on the rounds"),
        ("raise MemoryError", "not judged", "rounds or more were not judged"),
        ("while True: print('.' * 10**6)", "not judged", "prints more than 2000 MB"),
    ],
)
@pytest.mark.slow
def test_a_solver_that_gives_way_in_a_long_game(
    verdict, few_deals, monkeypatch, in_a_long_game, expected, words
):
    keep_long_deals(monkeypatch, 3)
    step = "seen.add(state)"
    mistake = (
        step,
        f"{step}\n        if recursive and len(seen) > 2500:\n            {in_a_long_game}",
    )
    report = verdict(PLAIN, mistake=mistake, part=2)
    assert report.verdict == expected and words in str(report)


@pytest.mark.slow
def test_the_diagnosis_shows_the_first_wrong_round(verdict):
    title = "The sub-game gets the whole remaining deck"
    report = verdict(HABITS["a fixed file"], mistake=SOLVER_MISTAKES[title])
    # With this mistake a long game does not end, and part 1's answer is never flushed.
    assert report.checked == {"part 1": "unfinished", "part 2": "failed"}
    deal = parse_split(report.failures[0].input)
    first = next(
        played for played in rounds(deal, recursive=True) if played.by_sub_game and played.game == 1
    )
    one, two = (" ".join(map(str, deck)) for deck in (first.split.deck1, first.split.deck2))
    assert (
        f"in round {first.round}, where player 1 has {one} and player 2 has {two}:"
        in report.diagnosis
    )
    assert pasted(report.failures[0]).split()[-1] == report.failures[0].got
    assert Path("inputs/22.in").read_text() == REAL


@pytest.mark.parametrize(
    "title",
    ["A sub-game needs more cards than the value drawn", "A repetition wins only the round"],
)
@pytest.mark.slow
def test_the_real_bug_of_a_solver_for_25_cards_is_reached(verdict, title):
    report = verdict(HABITS["25 cards each"], mistake=SOLVER_MISTAKES[title])
    assert sizes(parse_split(report.failures[0].input)) == (25, 25)
    assert title in report.diagnosis


@pytest.mark.parametrize(
    ("mistake", "without_labels"),
    [
        (("start=1))", "start=1)) + (part == 2)"), "not judged"),
        # This one is right on the trials, so its position is known.
        (("one[:a], two[:b]", "one[:a][::-1], two[:b]"), "fails"),
    ],
)
@pytest.mark.slow
def test_an_unknown_mistake_is_not_guessed_at(verdict, few_deals, mistake, without_labels):
    assert verdict(Habit(STDIN, BARE, ""), mistake=mistake).verdict == without_labels
    report = verdict(PLAIN, mistake=mistake)
    assert (report.checked, report.diagnosis) == ({"part 1": "passed", "part 2": "failed"}, None)
    assert "Part 2 matches none of the known mistakes." in report.notes


@pytest.mark.usefixtures("few_deals")
@pytest.mark.parametrize(
    ("second", "expected", "states"),
    [
        ("print('Part 2:', solve(*decks, 1))", "fails", ["passed", "failed"]),
        ("print('Part 2: 0')", "fails", ["passed", "failed"]),
        ("1 / 0", "crash", ["not checked", "not checked"]),
    ],
)
@pytest.mark.slow
def test_a_right_part_1_does_not_hide_part_2(verdict, second, expected, states):
    report = verdict(Habit(STDIN, f"print('Part 1:', solve(*decks, 1)); {second}", ""))
    assert (report.verdict, list(report.checked.values())) == (expected, states)


@pytest.mark.slow
def test_a_crash_in_a_wrong_part_2_is_not_blamed_on_part_1(verdict, few_deals):
    both = "a, b = solve(*decks, 1), solve(*decks, 2); assert a == b or len(decks[0]) != 5"
    habit = Habit(STDIN, both + "; print('Part 1:', a); print('Part 2:', b + 1)", "")
    assert verdict(habit).checked == {"part 1": "passed", "part 2": "failed"}


@pytest.mark.slow
def test_a_mistake_on_large_deals_is_shrunk(verdict):
    (failure,) = verdict(PLAIN, mistake=("sum(i * card", "sum(min(i, 21) * card"), part=1).failures
    assert sizes(parse_split(failure.input)) == (11, 11)


@pytest.mark.slow
def test_only_any_deal_blames_a_solver_for_card_0(verdict):
    mistake = "part.split()[2:]]", "part.split()[2:] if int(card)]"
    assert 0 in pool(
        parse_split(verdict(PLAIN, mistake=mistake, part=1, any_deal=True).failures[0].input)
    )


@pytest.mark.parametrize(
    ("command", "expected", "cause"),
    [
        ("while :; do :; done", "timeout", "after 1 seconds"),
        ("yes", "flood", "64 MB"),
        (
            f"{PYTHON} -c 'import os; held = b\"x\" * 2**29; os.read(os.pipe()[0], 1)'",
            "memory",
            "300 MB",
        ),
        ("echo broken >&2; exit 3", "crash", "exit status 3: broken"),
        (
            r"printf 'TypeError: no deck\n    at a\n    at b\n\nNode.js v20\n' >&2; exit 1",
            "crash",
            "status 1: TypeError: no deck",
        ),
    ],
)
@pytest.mark.slow
def test_a_misbehaving_solver_is_shown_its_deal(verdict, command, expected, cause):
    report = verdict(PLAIN, f"read line; {command}", seconds=1 if expected == "timeout" else 120)
    assert report.verdict == expected
    assert sizes(parse_split(report.failures[0].input)) == (25, 25)
    assert report.failures[0].got.endswith(cause)


@pytest.mark.parametrize("command", ["echo 33206; date +%N", "echo done"])
@pytest.mark.slow
def test_a_solver_that_ignores_the_deal_is_told_so(verdict, command):
    report = verdict(PLAIN, command)
    assert (report.verdict, set(report.checked.values())) == ("not connected", {"not checked"})
    assert "does not depend on the deal" in str(report) and "--input-file" in str(report)
    assert command.split()[1].rstrip(";") in report.failures[0].got


def test_a_solver_that_crashes_before_it_reads_is_told_to_mend_that(verdict):
    report = verdict(PLAIN, f"{PYTHON} -c 'import no_such_module'")
    assert report.verdict == "not connected" and "no_such_module" in report.failures[0].got
    assert "stops before it answers" in str(report) and "does not depend" not in str(report)


@pytest.mark.usefixtures("few_deals")
@pytest.mark.slow
def test_a_named_file_is_replaced_behind_a_link_and_an_absolute_path(verdict, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/x").write_text("mine")
    habit = Habit("decks = parse(open(__file__[:-9] + 'link/x').read())", BOTH, "")
    folder = habit.lay_out(tmp_path / "aoc/2020")
    (folder / "link").symlink_to(tmp_path / "elsewhere")
    report = verdict(habit, f"{PYTHON} {folder}/solver.py", input_file=folder / "link/x")
    assert (report.verdict, (tmp_path / "elsewhere/x").read_text()) == ("conforms", "mine")


@pytest.mark.slow
def test_a_folder_too_large_to_copy_is_refused_unless_it_may_run_in_place(
    verdict, few_deals, monkeypatch
):
    monkeypatch.setattr(folders, "MAX_FILES", 1)
    with pytest.raises(InputError, match="too large to copy.*--in-place"):
        verdict(PLAIN, "touch ran")
    assert not Path("ran").exists()
    assert verdict(PLAIN, in_place=True).verdict == "conforms"
    assert verdict(HABITS["a fixed file"], in_place=True).verdict == "not connected"


@pytest.mark.slow
def test_what_a_solver_writes_stays_in_the_copy(verdict, few_deals):
    names = ["input.txt", "../.answers.json", "../.cache/22", "../../answers/22.txt"]
    writes = f"import os\nfor name in {[*names, '~/22']}: open(os.path.expanduser(name), 'w')"
    files = dict.fromkeys(names, "mine") | {"input.txt": REAL}
    habit = Habit("decks = parse(open('input.txt').read())", f"{BOTH}\n{writes}", "", files)
    assert verdict(habit).verdict == "conforms"


@pytest.mark.skipif(not can_confine(), reason="this system has no Landlock")
@pytest.mark.slow
def test_a_solver_that_writes_to_an_absolute_path_is_not_judged(verdict, tmp_path):
    report = verdict(Habit(STDIN, f"{BOTH}\nopen('{tmp_path}/answer', 'w')", ""))
    assert report.verdict == "not judged" and "--in-place" in str(report)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"answers": ["("]}, "no regular expression"),
        ({"answers": ["Score"]}, "needs one group"),
        ({"answers": ["(1)"] * 3}, "once for each part"),
        ({"input_file": Path("/x"), "in_place": True}, "only in a copy"),
    ],
)
def test_bad_usage_is_refused(verdict, options, words):
    with pytest.raises(InputError, match=words):
        verdict(PLAIN, **options)


def test_a_wrong_solver_is_shown_a_small_deal_and_its_mistake(verdict, few_deals):
    title = "The sub-game gets the whole remaining deck"
    report = verdict(PLAIN, mistake=SOLVER_MISTAKES[title], part=2)
    (failure,) = report.failures
    assert report.verdict == "fails" and title in report.diagnosis
    assert len(pool(parse_split(failure.input))) <= 12
    assert pasted(failure).split()[-1] == failure.got != failure.expected


@pytest.mark.parametrize(
    ("module", "name", "fault", "error"),
    [
        (connecting, "_methods_to_try", lambda *_: [][0], "IndexError"),
        # A wrong score of our own breaks our contract, and must not count against the solver.
        (scores, "compute_score", lambda deck: 1234, "ViolationError"),
        pytest.param(examination, "right_score", None, "TypeError", marks=pytest.mark.slow),
        pytest.param(reporting, "_verdict_on", None, "TypeError", marks=pytest.mark.slow),
    ],
    ids=["before any run", "a clause of ours", "between runs", "in the report"],
)
def test_a_fault_of_ours_is_not_blamed_on_the_solver(
    verdict, few_deals, monkeypatch, module, name, fault, error
):
    scores.right_score.cache_clear()
    monkeypatch.setattr(module, name, fault)
    report = verdict(PLAIN)
    assert (report.verdict, report.failures, report.diagnosis) == ("not judged", [], None)
    assert report.checked == {"part 1": "not checked", "part 2": "not checked"}
    (note,) = report.notes
    assert note.startswith(OUR_FAULT) and error in note


@pytest.mark.slow
def test_a_fault_of_ours_does_not_exit_with_0(tmp_path):
    code = (
        "from crabcards.solver import connecting; connecting._methods_to_try = None;"
        "from crabcards.cli import main; exit(main())"
    )
    done = python("-c", code, "check", "--command", "echo 7", cwd=tmp_path)
    assert done.returncode != 0 and "Traceback" not in done.stderr
    assert "echo 7: not judged" in done.stdout and OUR_FAULT in done.stdout


def test_a_command_that_does_not_exist_is_bad_usage(verdict):
    with pytest.raises(InputError, match="cannot be run"):
        verdict(PLAIN, "./no-such-solver")


@pytest.mark.slow
def test_checking_a_solver_needs_no_hypothesis(tmp_path):
    code = (
        "import sys; sys.modules['hypothesis'] = None; from crabcards.cli import main; exit(main())"
    )
    done = python("-c", code, "check", "--command", "echo 7", "--part", 1, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
