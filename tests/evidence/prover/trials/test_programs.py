"""On generated programs, the prover and CPython agree in results, changes and errors."""

from types import SimpleNamespace

import pytest

from tests.evidence.prover import built_ins, heap, loops, operations, subset
from tests.evidence.prover.trials.compare import Disagreement, Fate, fates
from tests.evidence.prover.trials.programs import OUTSIDE

SEEDS = range(300)


def test_they_agree_on_every_form(monkeypatch):
    monkeypatch.setattr(subset, "USED", set())
    counts = fates(SEEDS)
    assert subset.FORMS - {form for form, _ in subset.USED} == set()
    # A prover that refused or failed everything would never disagree.
    assert counts[Fate.RETURNS] > 0.4 * counts.total()
    assert counts[Fate.RAISES] > 0.1 * counts.total()
    assert counts[Fate.REFUSED] + counts[Fate.CAUTIOUS] < 0.1 * counts.total()


@pytest.mark.parametrize("name", OUTSIDE)
def test_what_lies_outside_is_refused(name):
    assert fates(range(5), planted=OUTSIDE[name])[Fate.REFUSED] > 0


def _roots_without_what_the_loop_walks(frame, roots=loops.Loops.roots):
    return {name: value for name, value in roots(frame).items() if "walks" not in name}


_HEAP_THAT_FORGETS_NOTHING = SimpleNamespace(
    **vars(heap) | {"forget": lambda *_, in_place: None, "prove_unchanged": lambda *_: None}
)
#: The owner, the name and the faulty replacement.
HOLES = {
    "islice takes any count": (built_ins, "is_size", lambda number: number >= 0),
    "a length may be negative": (operations, "is_size", lambda number: True),
    "the loop's list is no root": (loops.Loops, "roots", _roots_without_what_the_loop_walks),
    "a loop forgets nothing": (loops, "heap", _HEAP_THAT_FORGETS_NOTHING),
    "a negative index is plain": (operations.Operations, "_from_the_start", lambda _, i, n: i + 0),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", HOLES)
def test_a_planted_hole_is_found(name, monkeypatch):
    monkeypatch.setattr(*HOLES[name])
    with pytest.raises(Disagreement):
        fates(SEEDS)
