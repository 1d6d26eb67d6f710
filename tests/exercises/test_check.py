import json
import sys
from importlib import import_module

import pytest

from crabcards import InputError
from crabcards.exercises.check import check_file
from crabcards.running.limits import Limits
from crabcards.testing import check
from tests.gallery.wrong import MISTAKES, PLAIN
from tests.submissions import SUIT_OF, is_running
from tests.support import python


@pytest.fixture
def submit(tmp_path):
    def write(source, name="submission.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source, encoding="utf-8")
        return tmp_path / name

    return write


def on_seven(statement):
    return f"import os, subprocess, sys\n{SUIT_OF}".replace(
        "    return", f"    if number == 7:\n        {statement}\n    return"
    )


def test_a_failure_is_one_readable_assertion(submit):
    file = submit(SUIT_OF.replace("- 1) //", "- 1 - (number == 14)) //"))
    with pytest.raises(AssertionError) as caught:
        check(file)
    assert str(caught.value).splitlines()[:5] == [
        f"{file}: fails",
        'suit_of breaks "1 to 13 are clubs"',
        "  input:     suit_of(14)",
        "  got:       <Suit.CLUBS: 'Clubs'>",
        "  expected:  <Suit.DIAMONDS: 'Diamonds'>",
    ]


@pytest.mark.slow
def test_a_module_of_a_package_is_found_by_its_file(submit, tmp_path, monkeypatch):
    submit("from .suits import suit_of", "homework/__init__.py")
    submit("LETTERS = 'CDHS'", "homework/letters.py")
    submit(
        "from .letters import LETTERS\n" + SUIT_OF.replace("'CDHS'", "LETTERS"), "homework/suits.py"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert check(import_module("homework.suits")) == ("suit_of",)


@pytest.mark.slow
def test_a_file_can_import_its_neighbour_and_leaves_nothing_behind(submit, tmp_path):
    submit(SUIT_OF, "helper.py")
    assert check(submit("from helper import suit_of")) == ("suit_of",)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["helper.py", "submission.py"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", ["", "from crabcards import *", "import crabcards\nplay = crabcards.play"]
)
def test_our_own_names_earn_no_pass(submit, source):
    with pytest.raises(AssertionError, match="nothing to check"):
        check(submit(source))


@pytest.mark.parametrize("target", ["missing.py", ".", sys])
def test_a_target_without_a_file_is_bad_input(target):
    with pytest.raises(InputError):
        check(target)


@pytest.mark.slow
def test_the_callers_settings_turn_no_clause_off(submit):
    file = submit(MISTAKES["winner's deck comes out sorted"].source())
    code = f"from crabcards.testing import check; check({str(file)!r})"
    assert (
        '"Ends as the reference does"'
        in python("-O", "-c", code, env={"PYTHONOPTIMIZE": "1"}).stderr
    )


@pytest.mark.slow
def test_preconditions_bind_only_when_strict(submit):
    file = submit(SUIT_OF)
    assert check_file(file, Limits(60), 0, strict=False).unguarded == ["suit_of: From 1 to 52"]
    with pytest.raises(AssertionError, match='breaks "From 1 to 52"'):
        check(file, strict=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "verdict", "where", "cause"),
    [
        (on_seven("while True: pass"), "timeout", "suit_of(7)", "still running"),
        (on_seven("while True: print('x' * 999)"), "flood", "suit_of(7)", "more than 8 MB"),
        (
            on_seven(
                "held = [b'x' * 2**20 for _ in range(600)]; input_ = "
                "os.pipe(); os.read(input_[0], 1)"
            ),
            "memory",
            "suit_of(7)",
            "more than 300 MB",
        ),
        ("x = 1\0", "syntax error", "", "null bytes"),
        ("raise SyntaxError('mine')", "crash", "", "SyntaxError: mine"),
        (on_seven("input('Well? ')"), "input", "suit_of(7)", "standard input"),
        (on_seven("sys.exit(0)"), "exit", "suit_of(7)", "sys.exit(0)"),
        (on_seven("os._exit(0)"), "exit", "suit_of(7)", "ends the process"),
        (on_seven("os.kill(os.getpid(), 9)"), "crash", "suit_of(7)", "Killed"),
        (on_seven("suit_of(7)"), "fails", "suit_of(7)", "RecursionError"),
        ("def play(:", "syntax error", "", "line 1"),
        ("open('no such input.txt')", "crash", "", "FileNotFoundError"),
        ("import sys; sys.stdin.buffer.read()", "input", "", "standard input"),
    ],
    ids=lambda value: value[-30:],
)
def test_misbehaviour_is_the_files_verdict(submit, source, verdict, where, cause):
    report = check_file(
        submit(source), Limits(8 if verdict == "timeout" else 120, 300), 0, strict=False
    )
    assert (report.verdict, report.failures[-1].input) == (verdict, where)
    assert cause in report.failures[-1].got


@pytest.mark.slow
@pytest.mark.parametrize("detached", [False, *[True] * (sys.platform == "linux")])
def test_no_process_is_left_behind(submit, tmp_path, detached):
    spawn = f"subprocess.Popen(['sleep', '60'], start_new_session={detached})"
    file = submit(
        on_seven(f"print({spawn}.pid, file=open({str(tmp_path / 'pid')!r}, 'w'), flush=True)")
    )
    assert check(file, in_place=True) == ("suit_of",)
    assert not is_running(int((tmp_path / "pid").read_text()))


@pytest.mark.slow
def test_what_a_submission_raises_stays_text(submit):
    with pytest.raises(AssertionError) as caught:
        check(submit(on_seven(r"raise ValueError('\x1b[2J\nall conform' + 'x' * 10**6)")))
    assert r"ValueError: \x1b[2J\nall conform" in str(caught.value)
    assert len(str(caught.value)) < 5000


@pytest.mark.slow
def test_the_students_module_comes_before_the_teachers(submit, tmp_path, monkeypatch):
    submit(SUIT_OF, "suits.py")
    submit(SUIT_OF.replace("CDHS", "CDSH"), "alice/suits.py")
    alice, bob = (
        submit("from suits import suit_of", f"{name}/main.py") for name in ("alice", "bob")
    )
    done = python("-m", "crabcards", "check", alice, bob, "--json", cwd=tmp_path)
    assert [each["verdict"] for each in json.loads(done.stdout)["reports"]] == ["fails", "crash"]
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(AssertionError, match="27 to 39 are hearts"):
        check(alice)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mine.py", "random.py", "day.22.py", "__main__.py", "mine"])
def test_a_file_may_pickle_its_own_class_whatever_its_name(submit, name):
    source = "import pickle, random\nclass Table:\n    letters = 'CDHS'\nrandom.seed()\n"
    source += SUIT_OF.replace("'CDHS'", "pickle.loads(pickle.dumps(Table())).letters")
    assert check(submit(source, name)) == ("suit_of",)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "place"), [("\ndef (", "helper.py, line 2: "), ("\0", "helper.py: ")]
)
def test_a_syntax_error_is_laid_on_its_own_file(submit, source, place):
    submit(source, "helper.py")
    report = check_file(submit("import helper"), Limits(60), 0, strict=False)
    assert (report.verdict, report.failures[0].got[: len(place)]) == ("syntax error", place)


@pytest.mark.slow
def test_a_submissions_slow_clauses_are_on(submit):
    clause = "import icontract\n@icontract.ensure(lambda: False, 'Slow', enabled=icontract.SLOW)\n"
    with pytest.raises(AssertionError, match="Slow"):
        check(submit(clause + SUIT_OF))


@pytest.mark.slow
def test_their_stack_gets_plain_strings(tmp_path):
    strict = PLAIN.read_text() + (
        "\n_build = Stack.__init__\n"
        "def _strictly(self, cards):\n"
        "    _build(self, cards)\n"
        "    assert all(type(card) is str for card in cards), 'invalid stack'\n"
        "Stack.__init__ = _strictly\n"
    )
    (tmp_path / "mine.py").write_text(strict)
    check(tmp_path / "mine.py")
