"""With the solver: the prover proves only Python's own result, and says why it proves no more."""

import textwrap

import pytest

from tests.evidence.prover import language, paths, solvers
from tests.evidence.prover.paths import Verdict
from tests.evidence.prover.trials.compare import loaded
from tests.evidence.prover.verify import failures_of
from tests.support import python

HEAD = """
from collections import deque
from dataclasses import dataclass
from itertools import accumulate, count, islice
from icontract import SLOW, ensure, require, snapshot
from crabcards import RoundLimitError, compute_score
from tests.evidence.prover.language import *
from tests.evidence.prover.trials.fixtures import Box, Cards, Hand, Refusal
TABLE = [1]
QUICK = not SLOW
Odd = type("Meta", (type,), {})("Odd", (), {})
"""


def failures(source):
    """Check the last proof in the source, or else its last definition or lemma."""
    known = len(language.PROOFS)
    with loaded(HEAD + textwrap.dedent(source)):
        goals = language.PROOFS if len(language.PROOFS) > known else language.GHOSTS
        return failures_of(list(goals.values())[-1])


def function(body, parameters="a: Cards, n: int"):
    lines = textwrap.indent(body.replace("; ", "\n"), "    ")
    return f"def f({parameters}) -> int:\n{lines}\n"


@pytest.mark.parametrize(
    "body",
    [
        "return a[n]",
        "return len(a[n:]) + 10 * len(a[:n]) + 100 * len(a[n : 1 - n])",
        "return (n - 3) // 2 + 10 * ((n - 3) % 2) + abs(n) * -n",
        "b = list(a); c = b; c.append(n); c += (5,); del b[:1]; return len(c) + b.pop()",
        "b = deque(a); c = b.copy(); b.extend((n, 4)); return b.popleft() + len(c)",
    ],
)
def test_only_pythons_own_result_is_proved(body):
    for a, n in ((2, 2), 1), ((0, -1, 2), -2):
        cards = "".join(f" and a[{place}] == {card}" for place, card in enumerate(a))
        domain = f"assumes(lambda a, n: n == {n} and len(a) == {len(a)}{cards})"
        with loaded(HEAD + function(body)) as module:
            right = module.f(a, n)
        proof = f"{function(body)}Proof(f, {domain}, gives(lambda result: result SIGN {right}))"
        assert failures(proof.replace("SIGN", "==")) == []
        assert [failure.verdict for failure in failures(proof.replace("SIGN", "!="))] == [
            Verdict.FALSE
        ]


REFUSED_BODIES = {
    "return sorted(a)[0]": "a call of sorted",
    "return len([card for card in a])": "ListComp",
    "return len(a[::-1])": "the form `tuple[::-1]`",
    "return 1 // n": "// by anything but a positive constant",
    "return n**2": "** on anything but two literals",
    "return n == 1.0": "a constant that is a float",
    "return n is len(a)": "the form `int is int`",
    "return max(n, 1, default=2)": "the form `max(int, int, default=int)`",
    "return TABLE[0]": "a constant that is a list",
    "return f(a, n)": "whose proof comes later",
    "return 1 if SLOW else 0": "the flag SLOW",
    "return 1 if __debug__ else 0": "the flag __debug__",
    "return 1 if QUICK else 0": "the flag QUICK",
    "assert n == n": "Assert",
    "return 0; yield": "Yield",
    "b = iter(a); return len(tuple(b)) + len(tuple(b))": "a second use of an iterator",
    "b = list(a); return n and b.pop()": "a change inside a condition",
    "return next(k for k in count() if k > n)": "a generator anywhere but in all() or any()",
    "while n: n = 0": "a loop with no variant",
    "for card in a: n = 0; for card in a: n = 0": "a second loop",
    "b = 0; for card in a: b = a; return 0": "b, which changes its type",
    "b = list(a); c = list(a); for card in a: b = c; return 0": "or what it shares",
    "if n: b = 1; return b": "the name b, which may be unbound",
    "b = Box(0, list(a)); b.items = a": "tuple where list[int] is expected",
    "return __hidden": "the name __hidden",
    "return Hand(a).__cards": "which Python renames",
    "return 1 if isinstance(n, Odd) else 0": "a constant that is a Meta",
    "turn = 0; for card in a: n = 0": "a variable called turn",
}


@pytest.mark.parametrize("body", REFUSED_BODIES)
def test_a_body_is_refused_by_name(body):
    (failure,) = failures(f"{function(body)}Proof(f)")
    assert failure.verdict is Verdict.REFUSED
    assert REFUSED_BODIES[body] in failure.label


_LEMMA = "@lemma\n@ensure(lambda a: len(a) > 0)\ndef g(a: list[int]):\n    "
_NOTHING = function("return 0")
#: Each source would prove something false. Beside it is a part of the failure.
UNSOUND = {
    "a contradictory domain": (_NOTHING + "Proof(f, assumes(lambda n: n < n))", "vacuous"),
    "a domain beyond the preconditions": (
        _NOTHING + "Proof(f, given(lambda n: n > 0, 'Positive'))",
        "false: The preconditions are enough for: Positive",
    ),
    "arguments that are one object": (
        "@require(lambda b: len(b) == 0)\n@ensure(lambda b: len(b) == 0, 'Empty')\n"
        "def f(a: list[int], b: list[int]): a.append(1)\n"
        "Proof(f, given(lambda b: len(b) == 0), changes=['a', 'b'])",
        "false: f: Empty",
    ),
    "an unlisted change": (
        "def f(a: list[int]): a.append(1)\nProof(f)",
        "false: In the call: a stays the same",
    ),
    "an unlisted change before an error": (
        "def f(a: list[int]):\n    if a:\n        a.append(1)\n        raise Refusal(0)\n"
        "Proof(f, raises(Refusal, lambda: True, ''))",
        "a stays the same",
    ),
    "a list that is replaced by its copy": (
        "def f(box: Box): box.items = box.items[0:]\nProof(f)",
        "box.items, which is replaced",
    ),
    "an error from a callee": (
        "def g(n: int):\n    if n: raise Refusal(n)\n"
        "Proof(g, gives(lambda: True), raises(Refusal, lambda: True, ''))\n"
        "def f(n: int): g(n)\nProof(f)",
        "No Refusal is raised",
    ),
    "a loop without an invariant": (
        function("b = 0; for card in a: b += 1; return b")
        + "Proof(f, gives(lambda result: result == 0, 'Zero'))",
        "Zero",
    ),
    "a call that may never end": (
        "def g(n: int):\n    while n: n = n\n"
        "Proof(g, gives(lambda: True), progress(lambda: True))\n"
        "def f(n: int): g(n)\nProof(f)",
        "a call of g, which may not end",
    ),
    "a default clause that may never end": (
        "def g(n: int):\n    while n: n = n\n"
        "Proof(g, gives(lambda: True), progress(lambda: True))\n"
        "@ensure(lambda n: g(n) is None, 'Ends')\ndef f(n: int): return 0\nProof(f)",
        "a call of g, which may not end",
    ),
    "a snapshot that is no copy": (
        "@snapshot(lambda a: a, name='a')\n@ensure(lambda: True)\n"
        "def f(a: list[int]): return 0\nProof(f)",
        "the snapshot a, which could change later",
    ),
    "a clause that changes a list": (
        "@ensure(lambda a: a.append(1) is None)\ndef f(a: list[int]): return 0\nProof(f)",
        "a change inside a condition, a clause or ghost code",
    ),
    "a clause that uses up the result": (
        "@ensure(lambda a, result: tuple(result) == a)\ndef f(a: Cards): return iter(a)\nProof(f)",
        "a change inside a condition, a clause or ghost code",
    ),
    "leaving out a default clause": (
        "@ensure(lambda: False, 'Never')\ndef f(): return 0\nProof(f, unproved=['Never'])",
        "runs by default",
    ),
    "leaving out two clauses of one label": (
        "@ensure(lambda: True, 'Same', enabled=SLOW)\n@ensure(lambda: False, 'Same')\n"
        "def f(): return 0\nProof(f, unproved=['Same'])",
        "runs by default",
    ),
    "a clause that icontract cannot call": (
        "@ensure(lambda n, /: True)\ndef f(n: int): return 0\nProof(f)",
        "or / among the parameters",
    ),
    "a result of another type": (
        "def f(n: int) -> tuple[int, int]: return n, n, n\nProof(f, shows(lambda: True))",
        "where tuple[int, int] is expected",
    ),
    "leaving out a clause that changes a list": (
        "@ensure(lambda a: a.pop(), 'Pops', enabled=SLOW)\ndef f(a: list[int]): return 0\n"
        "Proof(f, unproved=['Pops'])",
        "may change something",
    ),
    "a lemma that changes its argument": (_LEMMA + "a.append(1)", "a change inside"),
    "a lemma that raises": (_LEMMA + "raise Refusal(0)", "Raise"),
    "a hint that changes a list": (
        "def f(a: list[int]): return 0\nProof(f, at_start(lambda a: a.append(1)))",
        "a change inside",
    ),
    "ghost code that calls shipped code": (
        "def f(a: Hand): return 0\nProof(f, at_start(lambda a: compute_score(a)))",
        "a call of compute_score from ghost code",
    ),
    "a circular lemma": ("@lemma\n@ensure(lambda n: n > 0)\ndef f(n: int): f(n)", "in turn"),
    "an induction with no base": (
        "@lemma(measure=lambda n: n)\n@ensure(lambda n: n > 0)\ndef f(n: int): f(n - 1)",
        "Its claim",
    ),
    "a lemma with contradictory premises": (
        "@lemma\n@require(lambda n: n < n)\n@ensure(lambda: False)\ndef f(n: int): pass",
        "vacuous",
    ),
    "a circular definition": (
        "@definition(measure=lambda n: n)\ndef f(n: int) -> int: return f(n) + 1",
        "lower measure",
    ),
    "a definition that chooses through a helper": (
        "def g(n): return next(k for k in count() if k < n)\n"
        "@definition\ndef f(n: int) -> int: return g(n)",
        "a choice",
    ),
    **{
        f"a class with {member}": (
            f"class C:\n    n: int\n    {member}\ndef f(c: C): return 0\nProof(f)",
            " of C",
        )
        for member in [
            "def __ne__(self, other): return False",
            "def __bool__(self): return False",
            "def __getattribute__(self, name): return 0",
            "def size(this): return 0",
            "size = staticmethod(lambda self: 0)",
            "__len__ = None",
            "__eq__ = staticmethod(max)",
            "__slots__ = ()",
            "n = 0",
        ]
    },
}


@pytest.mark.parametrize("name", UNSOUND)
def test_it_is_not_proved(name):
    source, words = UNSOUND[name]
    assert words in "\n".join(map(str, failures(source)))


def test_a_false_claim_shows_values_that_break_it():
    source = function("return 0 if len(a) == 2 and a[0] == a[1] + 5 and n == a[0] else 1")
    (failure,) = failures(source + "Proof(f, gives(lambda result: result == 1, 'One'))")
    values = {}
    exec("\n".join(failure.values), values)
    with loaded(HEAD + source) as module:
        assert module.f(values["a"], values["n"]) == values["result"] == 0
    assert (failure.verdict, failure.label) == (Verdict.FALSE, "One")


def test_a_true_claim_that_z3_cannot_show_is_unknown():
    claim = "gives(lambda a, result: result <= len(a), 'No more')"
    (failure,) = failures(function("return len(set(a))") + f"Proof(f, {claim})")
    assert str(failure) == "unknown: No more"


def test_two_sets_are_told_apart_and_their_members_are_known():
    source = """
    from crabcards.cards.names import BLACK, RED
    def f(name: str) -> bool: return name in RED
    Proof(f, gives(lambda name, result: CLAIM))
    """
    assert failures(source.replace("CLAIM", "not result or name not in BLACK")) == []
    (failure,) = failures(source.replace("CLAIM", "result == (name in BLACK)"))
    assert failure.verdict is Verdict.FALSE


def test_no_parameter_is_taken_for_a_constant_set():
    # Z3 names its own unknowns c!0, c!1 and so on, and counts them from the start of a process.
    source = """
    from crabcards.cards.names import BLACK, RED
    def f(c: frozenset[str], name: str) -> bool:
        if name not in RED and name in BLACK:
            return name in c
        return True
    Proof(f, gives(lambda result: result, "Always"))
    """
    done = python("-c", f"from {__name__} import failures; print(*failures({source!r}))")
    assert done.stdout.startswith("false: Always"), done.stderr


def test_running_out_of_steps_is_unknown(monkeypatch):
    proof = function("return n + len(a)") + "Proof(f, gives(lambda n, result: result >= n, 'Up'))"
    assert failures(proof) == []
    monkeypatch.setattr(solvers, "CHEAP_RLIMIT", 1)
    monkeypatch.setattr(paths, "RLIMIT", 1)
    assert list(map(str, failures(proof))) == ["unknown: Up"]


@pytest.mark.parametrize(
    ("note", "words"),
    [
        ("at_end(lambda total: 0)", "never applies, since there is no variable `total`"),
        ("at_end(lambda total: 0)", "at_end(<lambda>) at line 14 of sample"),
        ("before(compute_score, lambda: 0)", "never applies"),
        ("invariant(lambda: True)", "never applies"),
        ("gives(lambda total: True)", "names `total`, but there is no such variable"),
    ],
)
def test_a_note_that_never_applies_is_named(note, words):
    (failure,) = failures(f"{_NOTHING}Proof(f, {note})")
    assert failure.verdict is Verdict.OUT_OF_DATE
    assert words in failure.label


@pytest.mark.parametrize("never", ["n in a and len(a) == 0", "a.count(n) > len(a)"])
def test_nothing_is_used_in_a_branch_that_no_call_takes(never):
    helper = "@ensure(lambda result: result > 0)\ndef g() -> int:\n    return 1\n"
    calls = helper + function(f"if {never}: return g(); return 0") + "Proof(f, covers=[g])"
    assert [failure.label for failure in failures(calls)] == ["g is not used"]
    refusal = "raises(Refusal, lambda: False, 'Never')"
    refuses = function(f"if {never}: raise Refusal(n); return 0") + f"Proof(f, {refusal})"
    (failure,) = failures(refuses)
    assert failure.label.endswith("never applies")
