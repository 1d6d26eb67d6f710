"""The arguments of the functions that decide about a solver."""

import inspect

from hypothesis import strategies as st

from crabcards.checker.solver import (
    command,
    deals,
    diagnosis,
    exhaustion,
    explanations,
    feeds,
    inputs,
    layouts,
    locating,
    missing_parts,
    mistakes,
    observations,
    output,
    pacing,
    parts,
    places,
    probing,
    reporting,
    reproducing,
    results,
    scores,
    sightings,
    simulation,
    standing,
)
from crabcards.generation.discovery import targets_of
from crabcards.generation.targets import TargetKind
from tests.checker.solver import arguments
from tests.checker.solver.runs import PLACES, PROBES, TWO, WITH_SUB_GAME
from tests.core.subject import Subject


def _given(**strategies):
    return st.fixed_dictionaries(strategies)


_BOTH_PLACES = _given(places=st.just(PLACES))
_ON_A_PROBE = arguments.deal_and_run(st.sampled_from(PROBES))
_ON_A_SMALL_DEAL = arguments.deal_and_run(st.sampled_from(arguments.SMALL_DEALS))
_FILE_TEXT = _given(text=arguments.file_texts)
_PART_2_IS_WRONG = standing.Standing(PLACES, {TWO: WITH_SUB_GAME})
_ONE_SOLVER = arguments.solver_on_probes()

# Arguments that must fit together, or that differ from others of their name.
SPECIAL = {
    "_deals_of_size": _given(count=st.integers(1, 2)),
    "_most_eventful": _given(
        deals=st.lists(arguments.deals, min_size=5, max_size=6), count=st.integers(1, 5)
    ),
    **dict.fromkeys(["has_shape", "is_fair"], _given(deal=arguments.unusual_deals)),
    "right_score": _given(deal=st.just(arguments.STORED) | arguments.unusual_deals),
    "_meaning": arguments.braces_in_command(),
    "is_worth_running": _given(deal=arguments.unusual_deals)
    | _given(deal=arguments.unusual_deals, standing=st.just(_PART_2_IS_WRONG)),
    "is_worth_asking": arguments.question_on_a_hang() | _given(),
    "numbers_after": _given()
    | _given(words=st.just("Part 1:"), text=arguments.outputs.map("Part 1: 7\n{}".format)),
    "_listed": _given(cards=st.lists(st.integers(0, 99)).map(tuple)),
    "_label_of": arguments.spot_in_text(),
    "_addresses": arguments.spot_in_text(),
    "deal_in": _FILE_TEXT,
    "deck_in": _FILE_TEXT | _given(text=st.just("Player 2:\n5, 8")),
    "layout_of": _FILE_TEXT,
    "_layout_that_writes": arguments.text_of_deal(),
    "Feed.narrowed_to": arguments.feed_and_kept(),
    "_through_files": _given(feed=arguments.file_feeds),
    "probe_of": _ON_A_PROBE,
    "shows_an_answer": _ON_A_PROBE,
    "is_right": arguments.deal_and_run(),
    "copes_with": _ON_A_SMALL_DEAL,
    "after_run": _ON_A_SMALL_DEAL,
    "fails_alike": _ON_A_SMALL_DEAL | arguments.failure_with_a_mistake(),
    "_failure": _BOTH_PLACES,
    "forecast": _given(
        runs=st.lists(st.tuples(st.integers(1, 10**6), arguments.runs), min_size=1, max_size=3),
        rounds=st.integers(1, 10**7),
    ),
    **dict.fromkeys(
        targets_of(observations), _given(places=st.just(PLACES), runs=arguments.runs_by_deal())
    ),
    "fails_only_by_overflow": _given(
        places=st.just(PLACES), runs=arguments.runs_with_an_overflow()
    ),
    **dict.fromkeys(targets_of(exhaustion), _given(run=arguments.ended_runs | arguments.runs)),
    **dict.fromkeys(targets_of(locating), _ONE_SOLVER),
    **dict.fromkeys(targets_of(missing_parts), _ONE_SOLVER),
    "_divided_by_label": _ONE_SOLVER | arguments.one_answer_under_both_labels(),
}


def _arguments_for(name, function):
    parameters = inspect.signature(function).parameters
    usual = arguments.BY_NAME | {"self": arguments.BY_CLASS.get(name.partition(".")[0])}

    @st.composite
    def all_arguments(draw):
        special = draw(SPECIAL.get(name, st.just({})))
        values = {}
        for key, parameter in parameters.items():
            if key in special:
                values[key] = special[key]
            elif key in usual:
                values[key] = draw(usual[key])
            else:
                values[key] = draw(st.from_type(parameter.annotation))
        return values

    return all_arguments()


def _subject(module, skip=()):
    """Test the functions. The invariants are checked whenever a strategy or a function builds."""
    targets = targets_of(module)
    skip = [*skip, *(name for name in targets if targets[name].kind is TargetKind.CONSTRUCTOR)]
    strategies = {
        name: _arguments_for(name, target.function)
        for name, target in targets.items()
        if name not in skip
    }
    return Subject(module, strategies, skip=skip, testing={"examples": 10})


SUBJECTS = [
    _subject(parts),
    _subject(mistakes),
    # A simulation is used once, by ``play_as`` or ``steps_of``.
    _subject(simulation, skip=["_Simulation.play", "_Simulation._game"]),
    _subject(scores),
    # One call of ``draw_deals`` plays thousands of games, so it has example tests.
    _subject(deals, skip=["draw_deals"]),
    _subject(diagnosis),
    _subject(explanations),
    _subject(output),
    _subject(places),
    _subject(sightings),
    _subject(locating),
    _subject(missing_parts),
    _subject(command),
    _subject(layouts),
    _subject(feeds),
    _subject(inputs),
    _subject(probing),
    _subject(standing),
    _subject(exhaustion),
    _subject(pacing),
    _subject(observations),
    _subject(results),
    _subject(reproducing),
    _subject(reporting),
]
