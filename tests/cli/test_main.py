import signal
import subprocess
import sys

import pytest

from crabcards import __version__, format_split
from crabcards.cli import arguments as grammar
from crabcards.cli.checking import limits_of, seed_of, status_of
from crabcards.reports.verdicts import Verdict
from crabcards.running.limits import Limits
from tests.support import ENDLESS, EXAMPLE, USER_ENVIRONMENT, python, seeded_deal


def test_flags_may_stand_between_the_files():
    options = grammar.parse_arguments(["check", "a.py", "--json", "b.py", "--", "--c.py"])
    assert options.json and options.files == ["a.py", "b.py", "--c.py"]


def test_each_flag_sets_its_own_limit():
    given = grammar.parse_arguments(["audit", "a.py", "--timeout", "2.5", "--memory", "64"])
    assert limits_of(given) == Limits(2.5, 64)
    assert limits_of(grammar.parse_arguments(["audit", "a.py"])) == Limits(30)


def test_the_seed_may_be_0_and_is_otherwise_random():
    assert seed_of(grammar.parse_arguments(["check", "--seed", "0"])) == 0
    assert len({seed_of(grammar.parse_arguments(["check"])) for _ in range(5)}) > 1


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        ([Verdict.CONFORMS, Verdict.CONFORMS], 0),
        ([Verdict.CONFORMS, Verdict.FAILS], 1),
        ([Verdict.NOT_JUDGED], 1),
        ([Verdict.CONFORMS, Verdict.NOTHING], 1),
        ([Verdict.NOTHING, Verdict.NOTHING], 2),
    ],
)
def test_a_check_succeeds_only_if_every_file_conforms(verdicts, status):
    assert status_of(verdicts, [Verdict.CONFORMS]) == status


def test_version_and_help():
    assert python("-m", "crabcards", "--version").stdout == f"crabcards {__version__}\n"
    assert "--max-rounds" in python("-m", "crabcards", "combat", "--help").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "required: COMMAND"),
        (["combat", "missing\x1b[2J\n"], r"missing\x1b[2J\n: No such file"),
        (["combat", "a", "b"], "unrecognized arguments: b"),
        (["check", "a.py", "--js"], "unrecognized arguments: --js"),
        (["combat", "."], "Is a directory"),
        (["combat", "-"], "standard input: line 1: the input is empty"),
        (["combat", EXAMPLE, "--part", "3"], "invalid choice"),
        (["combat", EXAMPLE, "--max-rounds", "-1"], "not a whole number from 0 up"),
        (["combat", ENDLESS, "--plot", "game.txt"], "must end in"),
        (["combat", ENDLESS, "--plot", "nowhere/game.png"], "no folder"),
        (["deal", "AS"], "odd number of cards"),
        (["deal", "AS", "as"], "AS is given twice"),
        (["deal", "Eleven", "of", "Bananas"], "'Eleven of Bananas' is not a card"),
        (["deal", "-"], "no cards"),
        (["deal", "AS", "KS", "--trials", "2"], "takes no cards"),
        (["suits", "--deals", "many"], "'many' is not a whole number"),
        (["check"], "either Python files or --command"),
        (["check", "missing.py"], "missing.py: no such file"),
        (["check", "--command", "true", "--strict"], "takes no --strict"),
        (["check", "--command", "true", "--input-file", "."], "a folder, not a file"),
        (["audit", "missing.py"], "missing.py: no such file"),
        (["grade", "stack", "missing"], "missing: no such file or folder"),
        (["grade", "stack", EXAMPLE, "--csv", "nowhere/marks.csv"], "no file can be written"),
        (["grade", "stack", EXAMPLE, "--csv", EXAMPLE], "may be a submission"),
        (["check", "a.py", "--part", "1"], "go with --command"),
        (["check", "a.py", "--timeout", "nan"], "not a number"),
        (["check", "a.py", "--timeout", "inf"], "not a number"),
        (["check", "a.py", "--memory", "1.5"], "not a whole number from 1 up"),
    ],
)
def test_bad_input_is_one_line_and_status_2(cli, arguments, cause):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("crabcards: ") and cause in err


@pytest.mark.parametrize(("stop", "status"), [("pipe", 141), ("interrupt", 130)])
def test_a_closed_pipe_and_ctrl_c_are_quiet(tmp_path, stop, status):
    (tmp_path / "long").write_text(format_split(seeded_deal(500, 0)))
    with subprocess.Popen(
        [sys.executable, "-m", "crabcards", "combat", "--trace", tmp_path / "long"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=USER_ENVIRONMENT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        assert child.stdout.readline() == b"-- Round 1 --\n"
        if stop == "pipe":
            child.stdout.close()
        else:
            child.send_signal(signal.SIGINT)
            child.stdout.read()
        assert (child.stderr.read(), child.wait()) == (b"", status)


def test_closed_streams_give_no_traceback(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert cli("suits", "--test")[::2] == (0, "")


@pytest.mark.parametrize(
    ("library", "arguments", "extra"),
    [
        ("matplotlib", ["combat", "--plot", "a.png"], "plot"),
        ("hypothesis", ["check", "a.py"], "testing"),
    ],
)
def test_a_missing_extra_says_what_to_install(library, arguments, extra):
    code = (
        f"import sys; sys.modules[{library!r}] = None; from crabcards.cli import main; exit(main())"
    )
    done = python("-c", code, *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"install crabcards[{extra}]" in done.stderr


@pytest.mark.parametrize("slip", ["import crabcards.gone", "from crabcards.words import gone"])
def test_a_wrong_import_of_our_own_is_our_fault(cli, monkeypatch, slip):
    monkeypatch.setattr("crabcards.cli.suits.run", lambda options: exec(slip))
    status, _, err = cli("suits")
    assert status == 1 and "a fault in crabcards" in err


@pytest.mark.parametrize("arguments", [["combat", EXAMPLE], ["deal"], ["suits"]])
def test_plain_output_loads_no_large_library(arguments):
    code = (
        "import sys; from crabcards.cli import main; main(); print(*sys.modules, file=sys.stderr)"
    )
    loaded = set(python("-c", code, *arguments).stderr.split())
    assert "crabcards.cli" in loaded and not loaded & {"rich", "matplotlib", "hypothesis"}
    assert "crabcards.running" not in loaded
