"""The arguments of the functions that decide in ``check``, ``audit`` and ``grade``."""

from importlib import import_module

import pytest
from hypothesis import strategies as st

from crabcards import Stack, Suit, contracts
from crabcards.exercises.scripts.experiment import experiment_on
from crabcards.exercises.scripts.steering import FRACTIONS
from crabcards.exercises.table import SCRIPT_ITEMS
from crabcards.testing import splits, stacks
from tests.contracts.generation import same_examples
from tests.exercises import facts
from tests.exercises.facts import EXPERIMENTS, TEXTS
from tests.subject import Subject, calls_of

_SMALL = st.integers(1, 3)
_COLOURED = st.builds("{}\x1b[31m{}\x1b[0m".format, TEXTS, TEXTS)
_CLAUSES = st.lists(st.sampled_from(contracts.preconditions(Stack.draw)), max_size=3)
_DRAWS = st.fixed_dictionaries({"self": stacks(max_size=2), "n": st.integers(-1, 3) | st.none()})
_ON_AN_EXPERIMENT = {"item": st.sampled_from(SCRIPT_ITEMS), "experiment": EXPERIMENTS}
_READ = EXPERIMENTS.filter(lambda experiment: experiment.tallies)

#: For each module of the pure core, the strategies that its functions need.
_STRATEGIES = {
    "running.colours": {
        "without_colours": {"text": TEXTS | _COLOURED, "replacement": st.just(" ")}
    },
    "samples.minimise": {
        "halvings": {"count": st.integers(0, 999)},
        "fewest": {
            "count": st.integers(0, 9),
            "suffices": st.sets(_SMALL).map(lambda needed: needed.issubset),
        },
        "minimise": {"items": st.just(range(9)), "suffices": st.just(lambda kept: sum(kept) > 9)},
    },
    "samples.small": {"ends": {"split": splits(max_size=6)}},
    "exercises.interface.suits": {"suit_named": {"word": st.sampled_from(["c", "Spade", "cups"])}},
    "exercises.conformance.breaches": {
        "stated_error": {
            "guard": _CLAUSES.filter(bool).map(lambda some: some[0]),
            "values": _DRAWS,
        },
        "wrong_refusal": {
            "stated": st.none() | st.just(ValueError("no")),
            "raised": st.none() | facts.RAISED,
        },
        "leaving": {"stacks": st.dictionaries(st.sampled_from("ab"), stacks(max_size=2))},
        "_what_we_do": {"breach": facts.BREACHES},
        "accepted": {"calls": facts.cases(), "breaches": st.lists(facts.BREACHES, max_size=1)},
        "failure_of": {"breach": facts.BREACHES, "prelude": st.just("import theirs")},
    },
    "exercises.scripts.tallies": {
        "tokens": {"text": facts.OUTPUTS | st.text("CDHS♣ 1.%")},
        "has_counts": {"text": facts.OUTPUTS | TEXTS},
        "_by_label": {"found": facts.TOKENS, "offset": st.integers(-2, 2)},
        "_by_order": {"found": facts.TOKENS, "stride": _SMALL, "skipped": _SMALL},
        "_with_a_slip": {
            "reading": st.lists(st.fixed_dictionaries(dict.fromkeys(Suit, st.integers(0, 1)))),
            "draws": _SMALL,
        },
        "read_tallies": {"outputs": st.lists(facts.OUTPUTS, max_size=4)},
    },
    "exercises.scripts.experiment": {
        "looks_like_script": {"text": st.sampled_from(["random 13", "print(random, 13)"])},
        "experiment_on": {"run": facts.SCRIPTS, "text": st.just("random"), "seed": st.just(0)},
        "uses_chance": {"text": st.sampled_from(["import random", "import secrets", "print(13)"])},
        "_each_number": facts.SCRIPTS.map(
            lambda run: {"run": run, "first": run(int), "numbers": list(run(int).domains[0])}
        ),
        "_on_mixed_draws": st.builds(
            dict,
            run=st.just(facts.RIGHT_SCRIPT),
            experiment=st.just(experiment_on(facts.RIGHT_SCRIPT, "", 0)),
            seed=_SMALL,
            has_fractions=st.booleans(),
        ),
        "_lack_in": {"run": facts.RUNS_WITHOUT_DRAWS},
        "without_draws": {
            "run": facts.RUNS_WITHOUT_DRAWS,
            "text": st.sampled_from(["", "random"]),
        },
        "numbers_in": {
            "domains": st.lists(
                st.sampled_from([range(52), range(99), FRACTIONS, "AS"]), max_size=2
            )
        },
        "suits_counted": _READ.map(
            lambda seen: {"tallies": seen.tallies, "numbers": list(seen.counted_as), "draws": 120}
        ),
    },
    "exercises.scripts.items": {
        "ScriptItem.fails": {"self": st.sampled_from(SCRIPT_ITEMS), "got": TEXTS},
        "judge_script": {
            "items": st.just(SCRIPT_ITEMS),
            "run": facts.SCRIPTS,
            "text": st.just("random"),
            "seed": st.just(0),
        },
        "is_beyond_us": {"outcomes": st.lists(facts.OUTCOMES, max_size=3)},
        **{row.judge.__name__: _ON_AN_EXPERIMENT for row in SCRIPT_ITEMS},
        "_judge_own_deck": _ON_AN_EXPERIMENT,
        "_offset": {"experiment": EXPERIMENTS},
        "_slips": {"experiment": EXPERIMENTS},
        "_shown": {"counts": st.fixed_dictionaries(dict.fromkeys(Suit, st.integers(0, 1000)))},
    },
    "running.python.syntax": {
        "defined_names": {"tree": facts.TREES},
        "imported_modules": {"tree": facts.TREES},
        "package_depth": {"tree": facts.TREES},
        "is_stub": {"function": facts.FUNCTIONS},
    },
    "exercises.scripts.interruptions": {"after": {"raised": facts.RAISED}},
    "exercises.scripts.answers": {"answer_to": {"question": st.sampled_from(["", "Go (y/n)?"])}},
}
_TESTING = {"examples": 30, "max_rejected": 0.3}
SUBJECTS = [
    Subject(import_module(f"crabcards.{name}"), strategies, testing=_TESTING)
    for name, strategies in _STRATEGIES.items()
]


@pytest.mark.parametrize(("subject", "name"), calls_of(SUBJECTS))
def test_the_contracts_hold(subject, name):
    with same_examples():
        subject.generated_tests()(name)
