import json

import pytest
from icontract import ensure

import crabcards
from crabcards import InputError
from crabcards.checker.process import Limits
from crabcards.checker.python.files import audit_file
from crabcards.testing import audit
from tests.gallery.wrong import HERE, changed
from tests.support import python

COMPLETE = HERE / "contracts/complete.py"
_DECK_2 = "result.deck2 == after_a_round(split.deck1, split.deck2)[1]"
_SCORE = "result == sum((len(deck) - at)"
_LEFT = "self.cards == OLD.cards[n:]"
_WEAK, _STRONG = "too weak", "too strong"

#: A change to the complete contracts: the function, its verdict, and what the finding shows.
CHANGES = {
    "only when player 1 wins": (
        "play_a_round",
        _DECK_2,
        f"split.deck1[0] < split.deck2[0] or {_DECK_2}",
        _WEAK,
        "wrong:     Split(Deck([]), Deck([1, 2]))",
    ),
    "no guard": (
        "play_a_round",
        " and len(split.deck2) > 0",
        "",
        _WEAK,
        "forbidden call\n  input:     play_a_round(Split(Deck([1]), Deck([])))",
    ),
    "no card 0": (
        "play_a_round",
        "len(split.deck1) > 0 and",
        "split.deck1[0] > 0 and",
        _STRONG,
        "clause:    Not over",
    ),
    "short games only": (
        "play",
        "    while one and two:",
        "    for _ in range(30):\n        if not (one and two): break",
        _STRONG,
        "a postcondition is false",
    ),
    "at least the score": (
        "compute_score",
        _SCORE,
        _SCORE.replace("==", ">="),
        _WEAK,
        "wrong:     1\n  right:     0",
    ),
    "a clause that raises": (
        "compute_score",
        _SCORE,
        f"deck[0] >= 0 and {_SCORE}",
        _STRONG,
        "raises IndexError",
    ),
    "14 is a club": (
        "suit_of",
        "(n - 1) // 13]",
        "(n - 1) // 13 - (n == 14)]",
        _STRONG,
        "suit_of(14)",
    ),
    "an invented card": (
        "Stack.draw",
        _LEFT,
        "self.cards[: len(OLD.cards) - n] == OLD.cards[n:]",
        _WEAK,
        "leaving self = Stack(['QD'])",
    ),
    "a lost card": (
        "Stack.draw",
        _LEFT,
        "self.cards == OLD.cards[n:][: len(self)]",
        _WEAK,
        "Stack(['2C']).draw(0)",
    ),
    "a snapshot that is no copy": (
        "Stack.deal",
        '@snapshot(lambda self: self.cards[:], name="cards")\n'
        "    @ensure(lambda self: len(self) == 0",
        '@snapshot(lambda self: self, name="cards")\n    @ensure(lambda self: len(self) == 0',
        _STRONG,
        "a postcondition is false",
    ),
    "a changed operand": (
        "Stack.__add__",
        "(self.cards, other.cards) == OLD.both",
        "self.cards == OLD.both[0]",
        _WEAK,
        "other = Stack(['QD'])",
    ),
    "small stacks only": (
        "Stack.__add__",
        "len(set(self.cards)) == len(self.cards)",
        "len(self.cards) < 6",
        _STRONG,
        "an invariant",
    ),
}


def finding_for(name, source, tmp_path):
    """Audit one function in this process."""
    (tmp_path / "mine.py").write_text(source)
    names = {"__name__": "mine"}
    exec(compile(source, str(tmp_path / "mine.py"), "exec"), names)
    with pytest.raises(AssertionError) as caught:
        audit(eval(name, names))
    return str(caught.value)


def test_complete_contracts_are_called_so_with_their_bounds():
    done = python("-m", "crabcards", "audit", COMPLETE, "--json", "--timeout", 300)
    (report,) = json.loads(done.stdout)["reports"]
    assert (done.returncode, report["verdict"], len(report["functions"])) == (0, "complete", 7)
    assert all(each["bound"] for each in report["functions"])
    assert [label for each in report["functions"] for label in each["redundant"]] == ["Same"]


@pytest.mark.parametrize("change", CHANGES)
def test_a_flaw_is_shown_on_its_smallest_input(change, tmp_path):
    name, old, new, verdict, shown = CHANGES[change]
    told = finding_for(name, changed(COMPLETE, old, new), tmp_path)
    assert f"{name} is {verdict}: " in told and shown in told, told


def test_a_repeated_card_is_tried_unless_the_constructor_refuses_it(tmp_path):
    source = changed(COMPLETE, _LEFT, "list(dict.fromkeys(self.cards)) == OLD.cards[n:]")
    with pytest.raises(pytest.fail.Exception, match="DID NOT RAISE"):
        finding_for("Stack.draw", source, tmp_path)
    unguarded = source.replace("len(set(self.cards)) == len(self.cards)", "True")
    assert "self = Stack(['2C', '2C'])" in finding_for("Stack.draw", unguarded, tmp_path)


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
    assert audit_file(tmp_path / "mine.py", Limits(120)).verdict == verdict


def test_a_function_is_known_by_its_name():
    @ensure(lambda result: True)
    def play_a_round(split): ...

    with pytest.raises(AssertionError, match="too weak"):
        audit(play_a_round)
    with pytest.raises(InputError, match="is none of"):
        audit(crabcards.format_split)
    assert list(audit(crabcards.combat.steps, timeout=300)) == ["play_a_round", "compute_score"]
