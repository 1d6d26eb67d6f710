import json

import pytest
from icontract import ensure

import crabcards
from crabcards import InputError
from crabcards.audit.dispatch import AuditOptions
from crabcards.audit.files import audit_files
from crabcards.running.limits import Limits
from crabcards.testing import audit
from tests.gallery.flawed_contracts import CHANGES, COMPLETE, LEFT
from tests.gallery.wrong import changed
from tests.support import python


def report_for(name, source, tmp_path):
    """Audit one function in this process."""
    (tmp_path / "mine.py").write_text(source)
    names = {"__name__": "mine"}
    exec(compile(source, str(tmp_path / "mine.py"), "exec"), names)
    with pytest.raises(AssertionError) as caught:
        audit(eval(name, names))
    return str(caught.value)


@pytest.mark.slow
def test_complete_contracts_are_called_so_with_their_bounds():
    done = python("-m", "crabcards", "audit", COMPLETE, "--json", "--timeout", 300)
    (report,) = json.loads(done.stdout)["reports"]
    assert (done.returncode, report["verdict"], len(report["functions"])) == (0, "complete", 7)
    assert all(function["bound"] for function in report["functions"])
    assert [label for function in report["functions"] for label in function["redundant"]] == [
        "Same"
    ]


@pytest.mark.slow
@pytest.mark.parametrize("change", CHANGES)
def test_a_flaw_is_shown_on_its_smallest_input(change, tmp_path):
    name, old, new, verdict, shown = CHANGES[change]
    told = report_for(name, changed(COMPLETE, old, new), tmp_path)
    assert f"{name} is {verdict}: " in told and shown in told, told


def test_a_repeated_card_is_tried_unless_the_constructor_refuses_it(tmp_path):
    source = changed(COMPLETE, LEFT, "list(dict.fromkeys(self.cards)) == OLD.cards[n:]")
    with pytest.raises(pytest.fail.Exception, match="DID NOT RAISE"):
        report_for("Stack.draw", source, tmp_path)
    unguarded = source.replace("len(set(self.cards)) == len(self.cards)", "True")
    assert "self = Stack(['2C', '2C'])" in report_for("Stack.draw", unguarded, tmp_path)


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("def compute_score(deck): ...", "too weak"),
        ("from crabcards import *", "nothing to check"),
        (
            "import icontract\n@icontract.ensure(lambda: __import__('os')._exit(0))\n"
            "def play(split): ...",
            "exit",
        ),
        (
            "import enum, icontract\nS = enum.Enum('S', 'SPADES HEARTS DIAMONDS CLUBS')\n"
            "@icontract.require(lambda n: n in range(1, 53))\n"
            "@icontract.ensure(lambda n, result: result is S(4 - (n - 1) // "
            "13), enabled=icontract.SLOW)\n"
            "def suit_of(n): ...",
            "complete",
        ),
    ],
)
def test_the_verdict_on_a_file(tmp_path, source, verdict):
    (tmp_path / "mine.py").write_text(source)
    (report,) = audit_files([tmp_path / "mine.py"], Limits(120), AuditOptions())
    assert report.verdict == verdict


@pytest.mark.slow
def test_a_function_is_known_by_its_name():
    @ensure(lambda result: True)
    def play_a_round(split): ...

    with pytest.raises(AssertionError, match="too weak"):
        audit(play_a_round)
    with pytest.raises(InputError, match="is none of"):
        audit(crabcards.format_split)
    assert list(audit(crabcards.combat.steps, timeout=300)) == ["play_a_round", "compute_score"]


_SLOW_CLAUSE = """
from itertools import accumulate, cycle
from icontract import ensure
from crabcards.testing import audit

@ensure(lambda deck, result: {work} and result == sum(accumulate(deck)))
def compute_score(deck): ...

print(*audit(compute_score, timeout=0.3))
"""


@pytest.mark.slow
def test_only_one_endless_check_ends_the_callers_process():
    slow = python("-c", _SLOW_CLAUSE.format(work="sum(range(8000))"))
    assert (slow.returncode, slow.stdout) == (0, "compute_score\n")
    endless = python("-c", _SLOW_CLAUSE.format(work="0 in cycle([1])"))
    assert "this call goes on and on: a clause of compute_score" in endless.stderr
