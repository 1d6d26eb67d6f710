"""The prover agrees with Python where it proves anything, and refuses what it does not model."""

import importlib.util
import itertools
import re
import textwrap

import pytest

from tests.evidence.prover import language, paths
from tests.evidence.prover.verify import VACUOUS, failures_of

HEAD = """
from collections import deque
from itertools import accumulate, count, islice
from icontract import ensure, require
from tests.evidence.prover.language import *
Cards = tuple[int, ...]
TABLE = [1]
"""
_names = itertools.count()


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import source as a module. Its proofs are forgotten afterwards."""
    saved = [(registry, dict(registry)) for registry in (language.PROOFS, language.GHOSTS)]
    monkeypatch.setattr(paths, "SEEDS", 1)

    def run(source):
        file = tmp_path / f"snippet{next(_names)}.py"
        file.write_text(HEAD + textwrap.dedent(source))
        spec = importlib.util.spec_from_file_location(f"tests.{file.stem}", file)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    yield run
    for registry, before in saved:
        registry.clear()
        registry.update(before)


def function(body):
    lines = textwrap.indent(body.replace("; ", "\n"), "    ")
    return f"def f(a: Cards, n: int) -> int:\n{lines}\n"


AGREES = [
    "return a[n]",
    "return len(a[n:]) + 10 * len(a[:n]) + 100 * len(a[n : 1 - n])",
    "return ((n,) + a + (n, 3))[2] + len(a[1::2]) + (4, 5, 6)[n]",
    "return (n - 3) // 2 + 10 * ((n - 3) % 2) + abs(n) * -n",
    "return int((n < 1 and 2) or (n <= 1 and 3) or 0 < n != 2 or 7)",
    "return int(a == (2, 2)) + 2 * (a != list(a)) + 4 * ((len(a), n) in [(0, -1), (2, 1)])",
    "return min(len(a), n) + max((n, 1)) + sum((n, True))",
    "return (not a) + 2 * bool(n) + 4 * (n is None) + 8 * isinstance(a, list | int)",
    "b = list(a); c = b; c.append(n); c += (5,); del b[:1]; return len(c) + b.pop()",
    "b = a; c = b; c += (n,); return len(b)",
    "b = deque(a); c = b.copy(); b.extend((n, 4)); return b.popleft() + len(c)",
    "d: dict[int, int] = {}; d[n] = 3; d[1] = 4; return len(d) + d[n] + (0 in d)",
    "a, n = a[1:], len(a); return n - len(a) if (m := n) else m - 1",
    "return int(all(k != n for k in (0, 1)))",
    "return len(tuple(islice(zip(a, range(5)), n)))",
]


@pytest.mark.parametrize("body", AGREES)
def test_only_pythons_own_result_is_proved(load, body):
    for a, n in ((), -1), ((2, 2), 1), ((0, -1, 2), -2), ((0, -1, 2), 3):
        inputs = " and ".join([f"len(a) == {len(a)}", *(f"a[{i}] == {x}" for i, x in enumerate(a))])
        try:
            right = load(function(body)).f(a, n)
        except (IndexError, ValueError):
            right = None
        for claim in (
            [f"result == {right}", f"result != {right}"] if right is not None else ["True"]
        ):
            proof = (
                f"Proof(f, given(lambda a, n: {inputs} and n == {n}), "
                f"gives(lambda result: {claim}))"
            )
            failures = failures_of(load(f"{function(body)}proof = {proof}").proof)
            assert (not failures) == ("==" in claim), (a, n, claim, failures)


@pytest.mark.parametrize(
    "body",
    [
        "return sorted(a)[0]",
        "return len([card for card in a])",
        "return len(a[::-1])",
        "return 1 // n",
        "return n == 1.0",
        "return n is len(a)",
        "return len(f'{n}')",
        "return TABLE[0]",
        "return f(a, n)",
        "return (lambda: 0)()",
        "global TABLE",
        "b = iter(a); return len(tuple(b)) + len(tuple(b))",
        "b = list(a); return n and b.pop()",
        "b = list(a); return int(all(b.pop() for card in a))",
        "return next(k for k in count() if k > n)",
        "while n: pass",
        "for card in a: pass; for card in a: pass",
        "b = 0; for card in a: b = a; return 0",
        "b = [1]; c = [2]; for card in a: b = c; return 0",
        "if n: b = 1; return b",
    ],
)
def test_it_is_refused(load, body):
    (failure,) = failures_of(load(f"{function(body)}proof = Proof(f)").proof)
    assert failure.startswith("Not in the subset")


@pytest.mark.parametrize(
    ("source", "label"),
    [
        (function("return 0") + "goal = Proof(f, given(lambda n: n < n))", VACUOUS),
        (function("return max(a)") + "goal = Proof(f)", "something to choose"),
        (
            function("return 0")
            + "goal = Proof(f, at_start(lambda n: f((), n)), gives(lambda n: n == 0, 'Z'))",
            "Z",
        ),
        (
            function("b = 0; for card in a: b += 1; return b")
            + "goal = Proof(f, gives(lambda result: result == 0, 'Zero'))",
            "Zero",
        ),
        (
            "def f(a: list[int]) -> None: a.append(1)\ngoal = Proof(f, gives(lambda: True))",
            "stays the same",
        ),
        (
            "@ensure(lambda a, b: len(b) == 0, 'Empty')\n"
            "def f(a: list[int], b: list[int]): a.append(1)\n"
            "goal = Proof(f, given(lambda b: len(b) == 0))",
            "Empty",
        ),
        (
            "@ensure(lambda: False, 'Never')\ndef f(): pass\ngoal = Proof(f, leaves=['Never'])",
            "by default",
        ),
        ("@lemma\n@ensure(lambda n: n > 0)\ndef f(n: int): f(n)", "no measure|in turn"),
        (
            "@lemma(measure=lambda n: n)\n@ensure(lambda n: n > 0)\ndef f(n: int): f(n - 1)",
            "Its claim",
        ),
        ("@lemma\n@require(lambda n: n < n)\n@ensure(lambda: False)\ndef f(n: int): pass", VACUOUS),
        (
            "@definition(measure=lambda n: n)\ndef f(n: int) -> int: return f(n) + 1",
            "lower measure",
        ),
        ("@definition\ndef f(n: int) -> int: return next(k for k in count() if k < n)", "a choice"),
    ],
)
def test_it_is_not_proved(load, source, label):
    goal = getattr(load(source), "goal", None) or list(language.GHOSTS.values())[-1]
    assert re.search(label, " ".join(failures_of(goal)))


def test_unknown_is_a_failure(load, monkeypatch):
    proof = load(
        function("return n + len(a)") + "p = Proof(f, gives(lambda n, result: result >= n, 'Up'))"
    ).p
    assert failures_of(proof) == []
    monkeypatch.setattr(paths, "RLIMIT", 1)
    assert failures_of(proof) == ["Up"]
