"""The generated cases for each specified name, and their shrinking. Only this needs Hypothesis."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random

from icontract import ensure, require

from crabcards import format_split
from crabcards.checker.python.calls import Case, Operation, length, single
from crabcards.checker.python.cases import deck_cases, ends
from crabcards.checker.python.stack_cases import sequence
from crabcards.combat.lines import filled
from crabcards.generation.strategies import decks, splits, stacks

# isort: split
from hypothesis import Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample


@ensure(lambda result: result[0] == "Player 1:", "The heading stays first")
def _lines(draw: st.DrawFn) -> list[str]:
    lines = filled(format_split(draw(splits())).splitlines())
    for place in draw(st.lists(st.integers(1, len(lines)), max_size=3)):
        lines.insert(place, "")
    return lines


#: Lines for ``parse_lines``, with blank ones anywhere below the first.
INPUT_LINES = st.composite(_lines)()
_SPLITS = splits() | splits(min_size=50)
_CHANGES = [Operation.DRAW, Operation.DEAL, Operation.STACK_ADD]
_STEPS = st.tuples(
    st.sampled_from([*_CHANGES, *_CHANGES, Operation.STACK_LEN, Operation.STACK_REPR]),
    st.integers(0, 5),
    st.integers(0, 54),
)
# For each name, its strategy and the number of examples.
_GENERATED: dict[str, tuple[st.SearchStrategy[Case], int]] = {
    "Deck": (decks().flatmap(lambda deck: st.sampled_from(list(deck_cases(deck)))), 40),
    "Split": (
        splits(allow_empty=True).map(lambda s: single(Operation.NEW_SPLIT, s.deck1, s.deck2)),
        40,
    ),
    "play_a_round": (_SPLITS.map(partial(single, Operation.PLAY_A_ROUND)), 60),
    "play": (_SPLITS.filter(ends).map(partial(single, Operation.PLAY)), 25),
    "compute_score": (
        (decks() | decks(min_size=50)).map(partial(single, Operation.COMPUTE_SCORE)),
        40,
    ),
    "parse_lines": (INPUT_LINES.map(partial(single, Operation.PARSE_LINES)), 40),
    "Stack": (
        st.builds(
            sequence,
            (stacks() | stacks(min_size=52)).map(lambda stack: [list(stack)]),
            st.lists(_STEPS, min_size=1, max_size=8),
        ),
        60,
    ),
}


@require(lambda name: name in _GENERATED, "A name with generated cases", enabled=True)
def _find(name: str, seed: int, wanted: Callable[[Case], bool], effort: int = 1) -> None:
    strategy, examples = _GENERATED[name]
    options = settings(
        max_examples=examples * effort,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink],
        verbosity=Verbosity.quiet,
    )
    # Code whose fault comes and goes is flaky to Hypothesis, but the breach that we saw stands.
    with suppress(NoSuchExample, Flaky):
        find(strategy, wanted, settings=options, random=Random(seed))


@ensure(lambda name, result: bool(result) == (name in _GENERATED), "Some, if the name has any")
def generated(name: str, seed: int) -> list[Case]:
    """Give the generated cases for a name, the shorter first."""
    cases: list[Case] = []
    if name in _GENERATED:
        _find(name, seed, lambda case: bool(cases.append(case)))  # type: ignore[func-returns-value]
    return sorted(cases, key=length)


@require(lambda seconds: seconds > 0, "Some time", enabled=True)
def shrink(name: str, seed: int, breaks: Callable[[Case], bool], seconds: float) -> None:
    """Call ``breaks`` on ever smaller cases that it holds for, until the time is up."""
    deadline = time.monotonic() + seconds

    @require(lambda case: len(case) > 0, "A case", enabled=True)
    def in_time(case: Case) -> bool:
        if time.monotonic() > deadline:
            raise KeyboardInterrupt  # The one exception that Hypothesis lets out.
        return breaks(case)

    with suppress(KeyboardInterrupt):
        _find(name, seed, in_time, effort=3)
